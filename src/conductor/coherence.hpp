#pragma once

#include "conductor/performance.hpp"

namespace attacca {

// Whether a performance from outside, whose ids are all in range, is one that the conductor can safely go on from.
// A checksum catches damage; this is for a save that someone has edited.
bool is_coherent(const Performance& show, const Score& score, Clock clock, Frame now);

}  // namespace attacca
