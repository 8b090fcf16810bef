#pragma once

#include "player/change.hpp"

namespace attacca {

// A change that has just reached its sync point.
struct Landing {
    StateRef from;
    // The playhead that is no longer current, if one is not.
    PlayheadId left;
    bool grid_changes = false;
    bool follows_ending = false;
    Instant at;
};

// A player's state, and the change of it that is in progress. A change goes through three steps: it is planned, it
// commits when it can first be heard, and it lands on its sync point. Until it lands, another request cancels it.
class StateChanger {
public:
    explicit StateChanger(StateRef start) : request_{start, {Cause::Kind::start}} {}

    [[nodiscard]] StateRef state() const { return state_; }
    [[nodiscard]] const Request& request() const { return request_; }
    // Null if there is none.
    [[nodiscard]] const Change* pending() const { return pending_ ? &*pending_ : nullptr; }
    // Whether a request has yet to be planned.
    [[nodiscard]] bool has_news() const { return request_is_new_; }
    [[nodiscard]] Frame entered() const { return entered_; }
    [[nodiscard]] Tempo tempo_on_entry() const { return tempo_on_entry_; }
    // What decided the pending change, or with none the last.
    [[nodiscard]] Cause cause() const { return cause_; }
    [[nodiscard]] int transition_line() const { return transition_line_; }

    // Replaces any earlier request. Nothing is planned until `steer`.
    void ask(const Request& request);
    // Plans the latest request, and takes the steps that are due.
    std::optional<Landing> steer(const Tick& tick, const Parts& parts);
    // Plans a change that nobody has asked for: into the first state, or at the end of the music. The rules and the
    // game see the present state until it lands. False if there is no playhead for it yet.
    bool plan(const Tick& tick, const Parts& parts, const Request& request);
    std::optional<Landing> take_due_steps(const Tick& tick, const Parts& parts);
    // Cancels a pending change and has it planned again.
    void plan_again(const Tick& tick, const Parts& parts);

    void adopt(const ScoreMap& map);
    // Leaves a state that a save could not fill in.
    void settle_in();
    [[nodiscard]] bool is_sound(const Sequencer& sequencer, Clock clock, Frame now) const;

    void fields(this auto& self, auto& visit) {
        visit("state", self.state_);
        visit("entered", self.entered_);
        visit("tempo_on_entry", self.tempo_on_entry_);
        visit("request", self.request_);
        visit("request_is_new", self.request_is_new_);
        visit("pending", self.pending_);
        visit("cause", self.cause_);
        visit("transition_line", self.transition_line_);
    }

private:
    void commit(const Tick& tick, const Parts& parts);
    Landing land(const Tick& tick, const Parts& parts);
    void cancel(const Tick& tick, const Parts& parts);

    StateRef state_;
    Frame entered_;
    Tempo tempo_on_entry_;
    Request request_;
    bool request_is_new_ = false;
    std::optional<Change> pending_;
    Cause cause_;
    int transition_line_ = 0;
};

}  // namespace attacca
