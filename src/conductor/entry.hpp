#pragma once

#include "conductor/moment.hpp"
#include "conductor/sync_point.hpp"

namespace attacca {

// Where new music comes in, worked out in two steps because the sync point must leave room for its pickup.
class Entry {
public:
    Entry(const Moment& moment, const Transition& transition, Music music);

    [[nodiscard]] double pickup() const { return lead_in(moment_.score, first()); }
    [[nodiscard]] bool at_start() const { return bridge_ || way_ == Enter::start; }

    // Puts the music on a deck, to land on `point`. Returns the fade that brings it in.
    Fade load(DeckId deck, StateId state, const SyncPoint& point, double fade_seconds);

private:
    [[nodiscard]] const Pass& first() const { return bridge_ ? bridge_ : destination_; }
    [[nodiscard]] Enter default_way() const;
    void resume();
    double make_room_before(Pass& pass, double seconds) const;

    const Moment& moment_;
    const Transition& transition_;
    Music music_;
    Enter way_;
    Pass bridge_;
    Pass destination_;
};

}  // namespace attacca
