#pragma once

#include <optional>
#include "player/tick.hpp"
#include "score/score_map.hpp"

namespace attacca {

// What the rules see of their player.
struct Standing {
    const Situation& situation;
    StateRef requested;
    // The state that was last asked for outright, if a push covers it.
    StateRef covered_base;
    // When the requested state was entered, or `never` until it has been, and the tempo then.
    Frame entered;
    Tempo tempo;
};

// Decides when a player's rules fire.
class Rules {
public:
    Rules(const Score& score, PlayerId player) : player_(player), events_seen_(score, long_ago), fired_(score) {}

    // What an event has it do now, if anything.
    std::optional<Action> answer(const Tick& tick, const Standing& standing, EventId event);
    // The action of an event whose minimum stay is over.
    std::optional<Action> take_held(const Tick& tick, const Standing& standing);
    // That of the next rule that needs no event. Ask again once it has been carried out.
    std::optional<Action> next(const Tick& tick, const Standing& standing);
    // To be called before the first `next` of a frame.
    void begin(const Standing& standing);

    // Something has happened that may rightly take the music back to where the rules have taken it from.
    void clear_trail() { trail_.clear(); }
    void drop_held() { held_.reset(); }

    void adopt(const ScoreMap& map, Rules& room);
    // Drops a held action whose state is gone.
    void settle_in(const Score& score);

    void fields(this auto& self, auto& visit) {
        visit("events_seen", self.events_seen_);
        visit("fired", self.fired_);
        visit("held", self.held_);
        visit("held_for", self.held_for_);
        visit("trail", self.trail_);
        visit("waited", self.waited_);
    }

private:
    static constexpr std::size_t longest_trail = 32;

    [[nodiscard]] Frame waits_until(const Tick& tick, const Standing& standing, const Rule& rule) const;
    bool fires_once(const Tick& tick, const Standing& standing, const Rule& rule);

    PlayerId player_;
    Table<GameEvent, Frame> events_seen_;
    Table<Trigger, bool> fired_;
    // An action that an event has asked for, and that is waiting out the minimum stay.
    std::optional<Action> held_;
    Duration held_for_;
    // The states that instant rules have left since anything else happened. They do not return to one.
    FixedVector<StateId> trail_{longest_trail};
    // The last rule to fire had waited, so the trail lasts only until its change lands.
    bool waited_ = false;
};

}  // namespace attacca
