#pragma once

#include "player/timeline.hpp"

namespace attacca {

// A player's stingers, from their triggers to their voices.
class Stingers {
public:
    explicit Stingers(const Score& score) : status_(score) {}

    // Ignored while the stinger is pending or cooling down.
    void trigger(const Tick& tick, const Score& score, StingerId id, Random& random);
    // Has those that are not yet sounding find their place again, on the grid of new music.
    void replan(const Tick& tick, Plan& plan, const Score& score);
    void play(const Tick& tick, Plan& plan, const Timeline& timeline, Random& random);
    void silence(const Tick& tick, Plan& plan, const Score& score, Fade fade);

    // Plays one into the sync point of a change. Returns its voice's serial, or 0 if it is not played.
    std::uint64_t lead_into(Plan& plan, const Timeline& timeline, StingerId id, const SyncPoint& point, double pickup,
                            Random& random);
    // Reports one, and starts its cooldown.
    void land(const Tick& tick, const Timeline& timeline, StingerId id, Instant at);

    void adopt(const ScoreMap& map, Stingers& room) { status_.adopt(map, room.status_); }

    void fields(this auto& self, auto& visit) { visit("status", self.status_); }

private:
    struct Status {
        bool pending = false;
        // 0 until it has a voice.
        std::uint64_t serial = 0;
        Instant lands{};
        Frame ready = long_ago;
        std::uint32_t variation = UINT32_MAX;
        bool operator==(const Status&) const = default;

        void fields(this auto& self, auto& visit) {
            visit("pending", self.pending);
            visit("serial", self.serial);
            visit("lands", self.lands);
            visit("ready", self.ready);
            visit("variation", self.variation);
        }
    };

    std::uint64_t add_voice(Plan& plan, const Timeline& timeline, StingerId id, const SyncPoint& point, double pickup,
                            Random& random);

    Table<Stinger, Status> status_;
};

}  // namespace attacca
