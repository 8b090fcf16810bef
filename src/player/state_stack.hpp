#pragma once

#include "base/fixed_vector.hpp"
#include "score/score_map.hpp"

namespace attacca {

// Which of the states that have been asked for a player should be in: the highest priority, and among equals the
// latest.
class StateStack {
public:
    struct Entry {
        StateRef state;
        // The state that was pushed, if this one has followed it as its `end`.
        StateRef pushed_as{};
        // How many pushes it stands for. 0 for the base: the state that was last asked for outright.
        int pushes = 0;
        // Its music was left for another state's, and so returns where it was.
        bool covered = false;

        void fields(this auto& self, auto& visit) {
            visit("state", self.state);
            visit("pushed_as", self.pushed_as);
            visit("pushes", self.pushes);
            visit("covered", self.covered);
        }
    };

    [[nodiscard]] StateRef winner() const { return winner_without({}); }
    // The winner once the pushes of a state are gone.
    [[nodiscard]] StateRef winner_without(StateRef state) const;
    [[nodiscard]] StateRef base() const;
    [[nodiscard]] bool has_pushes() const;
    [[nodiscard]] bool is_pushed(StateRef state) const;
    [[nodiscard]] bool is_covered(StateRef state) const;
    [[nodiscard]] const FixedVector<Entry>& entries() const { return entries_; }

    void set_base(StateRef state);
    void push(StateRef state);
    // With no state, the latest push.
    void pop(StateRef state);
    void clear() { entries_.clear(); }

    // The player has gone from one state to another.
    void note_change(StateRef from, StateRef to);
    // The music of one state has ended, and another has followed it.
    void note_ending(StateRef from, StateRef to);

    void adopt(const ScoreMap& map);

    // Drops the states that are gone. If the base is, `otherwise` takes its place.
    template <class Gone>
    void settle_in(Gone gone, StateRef otherwise) {
        for (Entry& entry : entries_) {
            if (gone(entry.pushed_as)) entry.pushed_as = {};
            if (entry.pushes <= 0 && gone(entry.state)) entry = {otherwise};
        }
        entries_.erase_if([&](const Entry& entry) { return !entry.state || gone(entry.state); });
    }

    void fields(this auto& self, auto& visit) { visit("entries", self.entries_); }

private:
    // Oldest first.
    FixedVector<Entry> entries_{limits::pushes + 1};
};

}  // namespace attacca
