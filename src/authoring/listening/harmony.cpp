#include "authoring/listening/harmony.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace attacca::authoring {
namespace {

constexpr double window = 0.5;

// With its mean taken out, so that the notes which are avoided count too.
Chroma centred(Chroma chroma) {
    for (float& each : chroma) each = std::sqrt(each);
    const float mean = std::accumulate(chroma.begin(), chroma.end(), 0.0F) / 12;
    for (float& each : chroma) each -= mean;
    return chroma;
}

}  // namespace

bool has_a_key(const Features& features) {
    const Chroma all = features.chroma_between(0, features.seconds);
    const float strongest = std::ranges::max(all);
    return features.tonality > 0.06 &&
           std::ranges::count_if(all, [&](float each) { return each > strongest / 5; }) >= 3;
}

Agreement agreement_of(const Features& one, const Features& other) {
    const double seconds = std::min(one.seconds, other.seconds);
    const auto steps = static_cast<int>(std::ceil(seconds / window));
    Agreement agreement{};
    const auto add = [&](double begin, double end, double weight) {
        Chroma ours = centred(one.chroma_between(begin, end));
        const Chroma theirs = centred(other.chroma_between(begin, end));
        for (double& each : agreement) {
            each += weight * likeness(ours, theirs);
            std::ranges::rotate(ours, ours.begin() + 1);
        }
    };
    // Half for the scale, and half for the chords from moment to moment.
    add(0, seconds, 0.5);
    for (int step = 0; step < steps; ++step) add(step * window, (step + 1) * window, 0.5 / steps);
    return agreement;
}

std::optional<Clash> clash_in(const Agreement& agreement) {
    const auto best = std::ranges::max_element(agreement);
    const auto semitones = static_cast<int>(best - agreement.begin());
    // A part may well keep to the fifth of the chords.
    if (semitones == 5 || semitones == 7 || *best < 0.25 || *best < agreement[0] + 0.2) return std::nullopt;
    return Clash{semitones <= 6 ? semitones : semitones - 12, *best - agreement[0]};
}

}  // namespace attacca::authoring
