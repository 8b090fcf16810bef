#pragma once

#include "player/timeline.hpp"

namespace attacca {

// Reports the current music's passes, bars, beats and markers on their frames.
class BeatReporter {
public:
    void report(const Tick& tick, const Timeline& timeline);
    // Markers that a new score has put behind the music are not reported late.
    void settle_in(const Timeline& timeline);
    [[nodiscard]] bool is_sound(const Timeline& timeline) const;

    void fields(this auto& self, auto& visit) {
        visit("pass", self.serial_);
        visit("next_beat", self.beat_);
        visit("markers_from", self.markers_from_);
    }

private:
    void take_up(const Tick& tick, const Playhead& playhead);

    // Of the pass that is being reported.
    std::uint64_t serial_ = 0;
    Count beat_;
    double markers_from_ = 0;
};

}  // namespace attacca
