#pragma once

#include "player/change.hpp"
#include "player/overlap.hpp"

namespace attacca {

// How a transition of the score applies to one request.
struct Route {
    const Transition& transition;
    Sync at;
    Enter enter = Enter::automatic;
    std::optional<Duration> fade_out;
    std::optional<Duration> fade_in;
    bool has_bridge = false;
};

// Where new music comes in, worked out in two steps because the sync point must leave room for its pickup.
class Entry {
public:
    Entry(const Tick& tick, const Parts& parts, const Route& route, const Request& request);

    // How long before the sync point it can be heard, with stems that are moved early.
    [[nodiscard]] double lead() const;

    // Seconds of audio before the sync point. The destination's pickup can be longer than a bridge.
    [[nodiscard]] double pickup() const {
        return std::max(lead_in(score_, bridge_), lead_in(score_, destination_) - (bridge_.to - bridge_.from));
    }

    [[nodiscard]] bool at_start() const { return bridge_ || way_ == Enter::start; }
    // Finds the place to enter at, where that depends on the sync point.
    void aim_at(const SyncPoint& point);
    // How many of the `seconds` before that place hold audio.
    [[nodiscard]] double audio_before(double seconds) const;
    // Puts the music on a playhead, to land on `point`. Returns the fade that brings it in.
    Fade load(PlayheadId id, const SyncPoint& point, FadeSpan span);

private:
    [[nodiscard]] Enter default_way(bool returns) const;
    [[nodiscard]] Pass draw_bridge() const;
    bool find_place();
    bool resume();
    void enter_anywhere();
    [[nodiscard]] bool reaches_into_last_pass(const Pass& pass, double seconds) const;
    void make_room_before(Pass& pass, double seconds) const;

    const Tick& tick_;
    const Parts& parts_;
    const Timeline timeline_;
    const Route& route_;
    StateRef state_;
    const Score& score_;
    Sequence sequence_;
    Enter way_;
    Pass bridge_;
    Pass destination_;
};

}  // namespace attacca
