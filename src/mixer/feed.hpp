#pragma once

#include "plan/plan.hpp"
#include "time/gate.hpp"
#include "time/tape.hpp"

namespace attacca {

// What a player gives the mixer.
struct Feed {
    const char* player;
    const Plan* plan;
    const Tape* tape;
    const Gate* gate;

    // Where the player is on one of the engine's frames, counted at a file's rate.
    [[nodiscard]] Frame position(Frame frame, Clock clock, int rate) const {
        return Instant{tape->position(frame)}.converted(clock.rate, rate).whole;
    }
};

}  // namespace attacca
