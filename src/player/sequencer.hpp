#pragma once

#include <ranges>
#include "player/timeline.hpp"

namespace attacca {

// A player's playheads, and which of them is current.
class Sequencer {
public:
    Sequencer();

    // Null in silence.
    [[nodiscard]] const Playhead* current() const { return current_ ? &(*this)[current_] : nullptr; }
    Playhead* current() { return current_ ? &(*this)[current_] : nullptr; }
    [[nodiscard]] PlayheadId current_id() const { return current_; }
    void make_current(PlayheadId id) { current_ = id; }

    const Playhead& operator[](PlayheadId id) const { return playheads_[id.index]; }
    Playhead& operator[](PlayheadId id) { return playheads_[id.index]; }
    [[nodiscard]] auto used() const { return playheads_ | std::views::filter(&Playhead::used); }
    auto used() { return playheads_ | std::views::filter(&Playhead::used); }

    // None if all are in use, in which case one is being cleared.
    PlayheadId find_free(const Tick& tick, Plan& plan) const;
    // Moves every playhead on to the pass that holds this frame, and plans the voices that are coming up. `incoming` is
    // that of a change which has yet to land.
    void advance(const Tick& tick, Plan& plan, const Casting& casting, PlayheadId incoming);
    // Drops all that is sounding, except for the current playhead's place.
    void fall_silent(Plan& plan);

    [[nodiscard]] bool is_sound(const Plan& plan, Clock clock, Frame now) const;

    void fields(this auto& self, auto& visit) {
        visit("playheads", self.playheads_);
        visit("current", self.current_);
    }

private:
    void free(Plan& plan, PlayheadId id);

    std::array<Playhead, playhead_count> playheads_;
    PlayheadId current_;
};

}  // namespace attacca
