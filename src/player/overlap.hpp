#pragma once

#include "player/sequencer.hpp"

namespace attacca {

// How much of a fade lies before its sync point and how much after it, in seconds.
struct FadeSpan {
    double before = 0;
    // Negative for a fade that is over before the point.
    double after = 0;

    static FadeSpan of(double seconds, bool ends_on_point) {
        return ends_on_point ? FadeSpan{seconds, 0} : FadeSpan{0, seconds};
    }

    [[nodiscard]] Fade at(const Tick& tick, Frame point, Curve curve) const;
};

// A crossfade as the transition asks for it, and what the new music has to offer.
struct Crossfade {
    double seconds = 0;
    bool ends_on_point = false;
    bool at_the_end = false;
    double audio_before_entry = 0;
    double pickup = 0;
};

// Places a crossfade where both sides have audio, since elsewhere it would leave a hole. At the end of a piece the new
// music comes in early, which moves `point`. Any other sync point stays, and the fade slides or is shortened.
FadeSpan overlap(const Timeline& timeline, const Sequencer& sequencer, const Plan& plan, const Crossfade& crossfade,
                 SyncPoint& point);

}  // namespace attacca
