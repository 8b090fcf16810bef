#pragma once

#include "conductor/moment.hpp"
#include "score/changes.hpp"

namespace attacca {

// Turns commands into a plan of voices and a stream of events. It sees no samples, and once made it never allocates.
class Conductor {
public:
    Conductor(const Score& score, Clock clock, std::size_t voice_room, std::uint64_t seed);

    // Takes effect in the `run` of this frame, so that of several requests on one frame only the last is planned.
    void apply(const Command& command, Frame now);
    // To be called on every frame that `next_due` names.
    void run(Frame now);
    [[nodiscard]] Frame next_due() const { return show_.next_due; }

    // Goes on from a performance of the same score, which stands at `now`, and reports its state and layers.
    void restore(const Performance& saved, Frame now);
    // As `restore`, but reports nothing.
    void copy(const Performance& other);
    // Goes on from the conductor of the score that this one's ids carry on from.
    void take_over(Conductor& before, const ScoreChanges& changes, Frame now);
    // In place of the start state: has a new performance be in `state` already, so far into one of its segments.
    void begin_in(StateId state, SegmentId segment, double position, bool finished);

    // After a stop, drops what is still fading out.
    void fall_silent(Frame now);
    // When a cut must start to end on the next bar line. With no bars to count, now.
    [[nodiscard]] Frame cut_to_next_bar(Frame now);
    // Whether the score has what the command names.
    [[nodiscard]] bool knows(const Command& command) const;
    [[nodiscard]] Pace pace(Frame now) { return at(now).pace(); }

    [[nodiscard]] const Performance& performance() const { return show_; }
    Bounded<Event>& events() { return events_; }
    // True once after each change of the plan.
    bool plan_changed() { return std::exchange(plan_changed_, false); }

private:
    Moment at(Frame now) { return {*score_, show_, events_, plan_changed_, clock_, now}; }

    const Score* score_;
    Clock clock_;
    Performance show_;
    Bounded<Event> events_;
    bool plan_changed_ = true;
};

}  // namespace attacca
