#pragma once

#include "conductor/moment.hpp"
#include "score/changes.hpp"

// Carries a performance over from one score to the next. What the new score plays alike is not disturbed.
namespace attacca {

// With the old score.
void prepare_handover(const Moment& moment, const Score& after, const ScoreChanges& changes);
// With the new one.
void complete_handover(const Moment& moment, const Score& before, const ScoreChanges& changes);

}  // namespace attacca
