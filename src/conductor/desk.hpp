#pragma once

#include <span>
#include <vector>

#include "conductor/command.hpp"
#include "plan/plan.hpp"
#include "score/score.hpp"

namespace attacca {

// The buses' gains, the player's volumes and the ducks. Each has a fader of its own, so none overwrites another.
class Desk {
public:
    Desk(const Score& score, Clock clock);

    // While `unheard`, levels jump to where they are going.
    void apply(const Command& command, Frame now, Pace pace, bool unheard);
    // `peaks` holds each bus's peak since the last call.
    void run(Frame now, Pace pace, std::span<const float> peaks);
    [[nodiscard]] Frame next_due() const { return next_due_; }
    [[nodiscard]] const Controls& controls() const { return controls_; }

    void take_over(const Desk& before, Frame now);
    // For when the music's clock jumps.
    void shift(Frames by);

private:
    struct DuckStatus {
        int count = 0;
        Frame keyed_until = long_ago;
    };

    void key(DuckId id, float level, Frame now, Pace pace);
    void move_duck(DuckId id, Frame now, Pace pace, bool unheard);
    void move(Fader& fader, float to, Frame now, double seconds, Curve curve, bool unheard) const;

    const Score* score_;
    Clock clock_;
    Controls controls_;
    std::vector<DuckStatus> ducks_;
    Frame next_due_;
};

}  // namespace attacca
