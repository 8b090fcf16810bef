#include "mixer/seam.hpp"

#include <algorithm>

namespace attacca {
namespace {

// Of the lowest rate. The blend must be slow enough for that rate to hold it.
constexpr double frames_to_each_side = 6;
constexpr double longest_reach = 0.002;

}  // namespace

bool starts_whole(const Voice& voice) {
    const Frame begin = voice.begin.frame();
    return voice.playhead && begin == voice.anchor.frame() && voice.in.at(begin) == 1;
}

bool stops_whole(const Voice& voice) { return voice.playhead && voice.out.target() == 1; }

Seam seam_at(Frame frame, std::span<const Voice> voices, Clock clock) {
    const auto rate_of = [](const Voice& voice) { return voice.recording().rate; };
    const auto stops = [&](const Voice& voice) {
        return voice.end.frame() == frame && stops_whole(voice) && voice.level.at(frame) > 0;
    };
    const auto starts = [&](const Voice& voice) {
        return voice.begin.frame() == frame && starts_whole(voice) && voice.level.at(frame) > 0;
    };
    int lowest = clock.rate;
    bool needed = false;
    for (const Voice& old : voices) {
        if (!stops(old)) continue;
        // A stem that goes on at its own rate is joined exactly, whatever the others do.
        const auto goes_on = [&](const Voice& next) {
            return starts(next) && next.score == old.score && next.stem == old.stem && rate_of(next) == rate_of(old);
        };
        if (std::ranges::any_of(voices, goes_on)) continue;
        for (const Voice& next : voices) {
            if (!starts(next) || rate_of(next) == rate_of(old)) continue;
            needed = true;
            lowest = std::min({lowest, rate_of(old), rate_of(next)});
        }
    }
    return needed ? Seam{frame, std::min(frames_to_each_side / lowest, longest_reach)} : Seam{};
}

}  // namespace attacca
