#pragma once

#include "conductor/moment.hpp"
#include "conductor/overlap.hpp"
#include "conductor/sync_point.hpp"

namespace attacca {

// Where new music comes in, worked out in two steps because the sync point must leave room for its pickup.
class Entry {
public:
    Entry(const Moment& moment, const Transition& transition, Music music);

    // Seconds of audio before the sync point. The destination's pickup can be longer than a bridge.
    [[nodiscard]] double pickup() const {
        return std::max(lead_in(moment_.score, bridge_),
                        lead_in(moment_.score, destination_) - (bridge_.to - bridge_.from));
    }
    [[nodiscard]] bool at_start() const { return bridge_ || way_ == Enter::start; }

    // Finds the place to enter at, where that depends on the sync point.
    void aim_at(const SyncPoint& point);
    // How many of the `seconds` before that place hold audio.
    [[nodiscard]] double audio_before(double seconds) const;
    // Puts the music on a deck, to land on `point`. Returns the fade that brings it in.
    Fade load(DeckId deck, StateId state, const SyncPoint& point, FadeSpan span);

private:
    [[nodiscard]] Enter default_way() const;
    void resume();
    [[nodiscard]] bool reaches_into_last_pass(const Pass& pass, double seconds) const;
    void make_room_before(Pass& pass, double seconds) const;

    const Moment& moment_;
    const Transition& transition_;
    Music music_;
    Enter way_;
    Pass bridge_;
    Pass destination_;
};

}  // namespace attacca
