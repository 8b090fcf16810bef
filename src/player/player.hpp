#pragma once

#include "player/beat_reporter.hpp"
#include "player/jukebox.hpp"
#include "player/rules.hpp"
#include "player/state_changer.hpp"
#include "player/state_stack.hpp"
#include "time/gate.hpp"
#include "time/tape.hpp"

namespace attacca {

// One thread of music, with one state at a time, its own position, its own speed and its own pause. It turns commands
// into a plan of voices and a list of events. It sees no samples, and once made it never allocates.
//
// Every `frame` here is the engine's. The parts count on the player's own clock.
class Player {
public:
    // The name must outlive it. A player that the score lacks has no states, and only lets its music die away.
    Player(const Score& score, const char* name, Clock clock, std::uint64_t seed, std::size_t voice_room);

    [[nodiscard]] const char* name() const { return name_; }
    // None if the score lacks it.
    [[nodiscard]] PlayerId id() const { return id_; }
    [[nodiscard]] bool started() const { return started_; }
    [[nodiscard]] bool is_silent() const;
    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] const Sequencer& sequencer() const { return sequencer_; }
    [[nodiscard]] const StateChanger& changer() const { return changer_; }
    [[nodiscard]] const StateStack& stack() const { return stack_; }
    [[nodiscard]] const Layering& layering() const { return layering_; }
    [[nodiscard]] const Tape& tape() const { return tape_; }
    [[nodiscard]] const Gate& gate() const { return gate_; }
    [[nodiscard]] Timeline timeline(Frame frame) const { return timeline_at(tape_.position(frame)); }
    // The frame on which it next has something to decide.
    [[nodiscard]] Frame next_due(Frame frame) const { return tape_.frame_of({next_due_}, frame); }

    // How long it will play for until a time of its own clock, once any pause is over.
    [[nodiscard]] Frames frames_until(Instant at, Frame frame) const {
        Tape running = tape_;
        running.stand_from(frame, never);
        return running.frame_of(at, frame) - frame;
    }

    // What it has for others. They clear the lists.
    FixedVector<Event>& events() { return events_; }
    [[nodiscard]] const FixedVector<Event>& events() const { return events_; }
    FixedVector<StingerId>& stingers_for_others() { return stingers_for_others_; }
    bool take_plan_changed() { return plan_.take_changed(); }
    bool take_grid_changed() { return std::exchange(grid_changed_, false); }

    // The parameters, the tags and the requested states; and the states that set each player's levels.
    void hear(const Situation& situation, const PlayerStates& mixing);
    void notice_parameters() { parameters_moved_ = true; }
    // A tag, or another player's state, has changed.
    void notice_conditions();
    void notice_leaders_grid() { leader_moved_ = true; }

    // These take effect in the `run` of their frame, so that of several requests on one frame only the last is planned.
    void request(StateRef state, std::optional<Blend> blend = {});
    void push(StateRef state);
    void pop(StateRef state);
    void answer(Frame frame, EventId event);
    void trigger(Frame frame, StingerId stinger);
    void seek(Position position, MarkerId marker) { seek_ = Seek{position, marker}; }
    // Forward for 1, and back for -1.
    void step(int direction) { steps_ = std::clamp(steps_ + direction, -most_steps, most_steps); }
    // With no state, all.
    void forget(StateRef state);
    void set_speed(Frame frame, double speed, double glide_seconds);
    void stop(Frame frame, double seconds);
    // Stops with no fade at all, for when it cannot be heard. It ends a pause.
    void fall_silent(Frame frame);

    // Calls `move` with the gate, and has the clock follow it.
    template <class Move>
    void move_gate(Frame frame, Move move) {
        move(gate_);
        tape_.stand_from(frame, gate_.fader().silent_from());
        grid_changed_ = true;
    }

    // `leader` is the player whose grid it follows, or null. `catch_up` takes the steps that lie between two frames.
    void catch_up(Frame frame, const Player* leader);
    void run(Frame frame, const Player* leader);

    // Finds its things in the new score by name. `room` was made for that score, and is left the old tables.
    void adopt(const ScoreMap& map, Player& room, Frame frame);
    // After that, or after a save has been read into it: falls back from whatever the score no longer has.
    void settle_in(Frame frame);
    // Goes on from a player that stands at `saved_frame`, and reports its state and layers.
    void restore(const Player& saved, Frame frame, Frame saved_frame);
    // Drops the voices that a save could not fill in. False if the rest is not safe to go on from.
    [[nodiscard]] bool check_loaded(Frame frame);

    void fields(this auto& self, auto& visit) {
        visit("started", self.started_);
        visit("stopped", self.stopped_);
        visit("clock", self.tape_);
        visit("next_due", self.next_due_);
        visit("stack", self.stack_);
        visit("changes", self.changer_);
        visit("music", self.sequencer_);
        visit("plan", self.plan_);
        visit("layers", self.layering_);
        visit("stingers", self.stingers_);
        visit("rules", self.rules_);
        visit("beats", self.beats_);
        visit("resume_points", self.bookmarks_);
        visit("jukebox", self.jukebox_);
        visit("last_draws", self.last_draws_);
        visit("random", self.random_);
        visit("seek", self.seek_);
        visit("steps", self.steps_);
        visit("parameters_moved", self.parameters_moved_);
        visit("conditions_moved", self.conditions_moved_);
        visit("leader_moved", self.leader_moved_);
    }

private:
    static constexpr int most_steps = 64;

    struct Seek {
        Position position;
        MarkerId marker;

        void fields(this auto& self, auto& visit) {
            visit("position", self.position);
            visit("marker", self.marker);
        }
    };

    [[nodiscard]] const Score& score() const { return *situation_.score; }
    [[nodiscard]] StateRef start_state() const;
    [[nodiscard]] Timeline timeline_at(Frame now) const { return {sequencer_.current(), situation_, clock_, now}; }
    Tick tick_at(Frame now) { return {clock_, now, next_due_, events_}; }
    Parts parts(const Timeline* leader = nullptr, double leader_speed = 1);
    [[nodiscard]] Standing standing() const;

    void ask(const Request& request);
    void follow_stack(Cause cause, std::optional<Blend> blend = {});
    void act(const Tick& tick, const Action& action);
    void fire(const Tick& tick, StingerId stinger);
    bool note(const Tick& tick, const std::optional<Landing>& landing);
    [[nodiscard]] std::optional<Request> ending() const;

    void run_at(Frame now, Frame frame, const Player* leader);
    void follow_inputs(const Tick& tick, const Parts& parts);
    void follow_curves(const Tick& tick);
    void follow_rules(const Tick& tick);
    bool follow_ending(const Tick& tick, const Parts& parts);
    void jump(const Tick& tick, const Parts& parts);
    void regrid(const Tick& tick);
    void direct(const Tick& tick, const Parts& parts);

    [[nodiscard]] bool lacks(StateRef state) const;
    void catch_up_with_music(const Tick& tick);
    void catch_up_with_state(const Tick& tick);

    const char* name_;
    PlayerId id_;
    Clock clock_;
    Situation situation_;

    bool started_ = false;
    // It was stopped on purpose, so a new score does not start it.
    bool stopped_ = false;
    Gate gate_;
    Tape tape_;
    Frame next_due_;

    StateStack stack_;
    StateChanger changer_;
    Sequencer sequencer_;
    Plan plan_;
    Layering layering_;
    Stingers stingers_;
    Rules rules_;
    BeatReporter beats_;
    Bookmarks bookmarks_;
    Jukebox jukebox_;
    LastDraws last_draws_;
    Random random_;

    // What waits for the next run.
    std::optional<Seek> seek_;
    int steps_ = 0;
    bool parameters_moved_ = true;
    bool conditions_moved_ = false;
    bool leader_moved_ = false;

    bool grid_changed_ = false;
    FixedVector<Event> events_;
    FixedVector<StingerId> stingers_for_others_{limits::stingers_sounding};
};

}  // namespace attacca
