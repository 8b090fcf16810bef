#pragma once

#include "conductor/moment.hpp"

namespace attacca {

struct SyncPoint {
    Instant at;
    // What the current music will be playing then. At the end of a pass, this is the start of the next.
    SegmentId segment{};
    double position = 0;
    // The music that precedes it stops there by itself.
    bool ends_pass = false;
    Pace pace{};
};

// The first point of the grid or the markers at or after `position`.
std::optional<double> sync_point_from(const Segment& segment, Sync sync, double position);
// False in silence, in a rest, and once the current music has ended.
bool music_is_playing(const Moment& moment);
// How many of the `seconds` after `from` the deck's music goes on for, before it ends or rests.
double music_left(const Moment& moment, DeckId id, Instant from, double seconds);
// The first point that leaves `room` seconds between now and itself.
SyncPoint next_sync_point(const Moment& moment, Sync sync, double room);

}  // namespace attacca
