#pragma once

#include "player/timeline.hpp"

namespace attacca {

// Which layers a player has active, and their moves in and out between changes of state.
class Layering {
public:
    Layering(const Score& score, PlayerId player);

    // The state that sets the levels.
    [[nodiscard]] StateRef state() const { return state_; }
    [[nodiscard]] const LayerSet& live() const { return live_; }
    // Of the layers that this player reports.
    [[nodiscard]] LayerSet announced() const { return announced_ & own_; }
    [[nodiscard]] const LayerSet& last_added() const { return last_added_; }
    [[nodiscard]] const LayerSet& last_removed() const { return last_removed_; }

    // Those of a state, with the parameters as they stand.
    [[nodiscard]] LayerSet resolve(StateRef state, const Situation& situation) const;
    [[nodiscard]] LayerSet active_for(const Playhead& playhead, const Situation& situation) const;

    // The states that set the levels of all the players.
    void hear(const PlayerStates& states) { states_ = states; }
    // A tag, or another player's state, has changed.
    void invalidate() { stale_ = true; }
    // Follows the parameters across thresholds, with their jitter taken out.
    void hear_parameters(const Tick& tick, const Timeline& timeline, bool moved, bool started);
    // Has the moves that have not begun find their sync points again.
    void replan();

    // Makes `state` the one that sets the levels of that playhead, with its layers as they resolve now. While
    // `changing`, they are not announced.
    void settle(StateRef state, PlayheadId playhead, const Situation& situation, bool changing);
    void land() { changing_ = false; }
    // Moves the stems of layers that have been turned on or off, each on its own sync point.
    void follow(const Tick& tick, Plan& plan, const Timeline& timeline);
    // Sends an event for each of these layers, as it has been announced.
    void report(const Tick& tick, const Score& score, const LayerSet& layers) const;

    void adopt(const Tick& tick, const ScoreMap& map, Layering& room);
    // Drops what a save could not fill in.
    void settle_in();
    // Whether the score gives other layers than those that it is heading for.
    [[nodiscard]] bool resolves_anew(const Situation& situation) const {
        return !stale_ && resolve_as_heard(situation) != wanted_;
    }

    void fields(this auto& self, auto& visit) {
        visit("state", self.state_);
        visit("playhead", self.playhead_);
        visit("changing", self.changing_);
        visit("stale", self.stale_);
        visit("thresholds", self.thresholds_);
        visit("wanted", self.wanted_);
        visit("live", self.live_);
        visit("announced", self.announced_);
        visit("last_added", self.last_added_);
        visit("last_removed", self.last_removed_);
        visit("moves", self.moves_);
    }

private:
    // How the layers follow one parameter.
    struct Threshold {
        double heard = 0;
        // Which way they last followed it across a threshold: -1, 0 or 1.
        int direction = 0;
        int zone = 0;
        Frame zone_entered = long_ago;
        // When they will follow it back, if it stays where it is.
        Frame followed_at = never;
        bool operator==(const Threshold&) const = default;

        void fields(this auto& self, auto& visit) {
            visit("heard", self.heard);
            visit("direction", self.direction);
            visit("zone", self.zone);
            visit("zone_entered", self.zone_entered);
            visit("followed_at", self.followed_at);
        }
    };

    struct Move {
        LayerId layer;
        Frame lands;
        Fade fade;
        bool begun = false;

        void fields(this auto& self, auto& visit) {
            visit("layer", self.layer);
            visit("lands", self.lands);
            visit("fade", self.fade);
            visit("begun", self.begun);
        }
    };

    [[nodiscard]] LayerSet resolve_as_heard(Situation situation) const;
    void hear_parameter(const Tick& tick, const Timeline& timeline, ParameterId id, bool started);
    void plan_moves(const Tick& tick, Plan& plan, const Timeline& timeline);
    void begin_due_moves(const Tick& tick, Plan& plan, const Score& score);
    void announce(const Tick& tick, const Score& score);

    PlayerId player_;
    LayerSet own_;
    PlayerStates states_{};

    StateRef state_;
    PlayheadId playhead_;
    bool changing_ = false;
    bool stale_ = false;
    Table<Parameter, Threshold> thresholds_;
    LayerSet wanted_;
    LayerSet live_;
    LayerSet announced_;
    LayerSet last_added_;
    LayerSet last_removed_;
    FixedVector<Move> moves_;
};

}  // namespace attacca
