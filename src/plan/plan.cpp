#include "plan/plan.hpp"

#include <cmath>

namespace attacca {

void Plan::adopt(const ScoreMap& map, Plan& room, Frame now) {
    for (Voice& voice : edit_voices()) {
        // Its level takes over from a curve that is gone.
        if (voice.curve && !map(voice.curve)) voice.level.scale(static_cast<float>(curves_[voice.curve].at(now)));
    }
    voices_.move_into(room.voices_);
    curves_.adopt(map, room.curves_);
}

void Plan::drop_incomplete_voices() {
    edit_voices().erase_if(
        [](const Voice& voice) { return !voice.clip || !voice.bus || (voice.playhead && !voice.stem); });
}

void Plan::settle_in(const Score& score, Clock clock) {
    for (Voice& voice : edit_voices()) {
        voice.curve = voice.stem ? score.gain_curves.find(voice.score->stems.name(voice.stem)) : GainCurveId{};
        // A stinger's file may have become shorter.
        const Instant last = clock.after(voice.anchor, voice.recording().seconds());
        if (!voice.playhead && last.frame() + clock.cut() < voice.end.frame()) voice.end = last;
    }
}

bool Plan::is_sound(Clock clock, Frame now) const {
    return std::ranges::all_of(voices_, [&](const Voice& voice) {
        return voice.repeats >= 1 && voice.repeats <= limits::repeats && voice.period >= 0 &&
               voice.period <= limits::longest_seconds && voice.serial <= serials_ && voice.gain >= 0 &&
               voice.gain <= 1e4 && (voice.playhead || !voice.stem) && is_near(voice.anchor, now, clock) &&
               is_near(voice.begin, now, clock) && is_near(voice.end, now, clock) &&
               voice.begin.frame() >= voice.anchor.frame() - clock.frames(1);
    });
}

std::size_t voices_needed(const Score& score) {
    constexpr double most_voices = 32768;
    double busiest = 4;
    for (const Segment& segment : score.segments.all()) {
        double voices = 0;
        for (const Part& part : segment.parts) {
            double longest = 0;
            for (const Take& take : part.takes) longest = std::max(longest, score.recordings[take.clip].seconds());
            if (segment.tail) longest = std::min(longest, segment.pickup + segment.length + *segment.tail);
            // The passes that can overlap, one that is planned, and one that is being ramped out.
            voices += std::ceil((longest + std::abs(part.offset)) / (segment.length - segment.loop_start)) + 2;
        }
        busiest = std::max(busiest, voices);
    }
    return static_cast<std::size_t>(std::min(busiest * playhead_count, most_voices)) + (2 * limits::stingers_sounding);
}

bool is_near(Instant at, Frame now, Clock clock) {
    return std::abs(clock.seconds_between({now}, at)) < 400 * limits::longest_seconds;
}

}  // namespace attacca
