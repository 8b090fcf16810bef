#pragma once

#include <string_view>

#include "score/score.hpp"

namespace attacca {

// The layers that are active. Every other layer of the score is removed. Pure, and allocates nothing.
LayerSet resolve_layers(const Score& score, const Situation& situation);

// The level of a stem, as a gain, in a state with these layers active.
float stem_level(const Score& score, StateId state, const LayerSet& active, StemId stem, bool in_bridge);

// Marks the score's tags that the game's tag satisfies: "A.B.C" satisfies "A.B.C", "A.B" and "A".
void satisfy_tags(const Score& score, std::string_view tag, TagSet& tags);

}  // namespace attacca
