#pragma once

#include <optional>
#include "player/playhead.hpp"

namespace attacca {

struct SyncPoint {
    Instant at;
    // What the current music will be playing then. At the end of a pass, this is the start of the next.
    const Segment* segment = nullptr;
    double position = 0;
    // The music that precedes it stops there by itself.
    bool ends_pass = false;
    Tempo tempo{};
};

struct MusicPosition {
    // None in silence, in a rest, and once the music has ended.
    const Score* score = nullptr;
    SegmentId segment;
    // From the start of bar 1: negative in a pickup.
    double seconds = 0;
    // These need a tempo. A pickup is in bar -1.
    bool counted = false;
    Count count;
    int beats_in_bar = 0;
    double tempo = 0;
};

// A player's current music, from one frame on.
struct Timeline {
    // Null in silence.
    const Playhead* playhead = nullptr;
    const Situation& situation;
    Clock clock;
    Frame now;
    // That of the player whose grid it follows, and how many of its seconds pass in one of this one's.
    const Timeline* leader = nullptr;
    double leader_speed = 1;

    // False in silence, in a rest, and once the music has ended.
    [[nodiscard]] bool playing() const {
        return playhead != nullptr && !playhead->finished() && playhead->pass().segment;
    }

    // Whether this sync point is the leader's to give.
    [[nodiscard]] bool is_led(Sync sync) const;
    // Whether a change has music to keep time with.
    [[nodiscard]] bool keeps_time(Sync sync) const { return playing() || is_led(sync); }
    [[nodiscard]] Tempo tempo() const;
    [[nodiscard]] Frames frames(Duration duration) const { return clock.frames(duration.seconds(tempo())); }
    // The first point that leaves `room` seconds between now and itself.
    [[nodiscard]] SyncPoint next_point(Sync sync, double room) const;
    // How many of the `seconds` after `from` a playhead's music goes on for, before it ends or rests.
    [[nodiscard]] double music_left(const Playhead& of, Instant from, double seconds) const;
    [[nodiscard]] MusicPosition position() const;
};

// The first point of the grid or the markers at or after `position`.
std::optional<double> sync_point_from(const Segment& segment, Sync sync, double position);

}  // namespace attacca
