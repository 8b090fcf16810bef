#pragma once

#include "conductor/performance.hpp"

namespace attacca {

struct Whereabouts {
    // None in silence, in a rest, and once the music has ended.
    SegmentId segment;
    // From the start of bar 1: negative in a pickup.
    double seconds = 0;
    // These need a tempo. A pickup is in bar -1.
    bool counted = false;
    Count count;
    int beats_in_bar = 0;
    double tempo = 0;
};

Whereabouts whereabouts(const Performance& show, const Score& score, Clock clock, Frame now);

}  // namespace attacca
