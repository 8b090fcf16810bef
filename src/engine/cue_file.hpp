#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "engine/cue.hpp"

namespace attacca {

// The cues in order of time, each checked against the score.
std::vector<Cue> parse_cues(std::string_view text, const Score& score, Clock clock, Diagnostics& diagnostics);
// A line that `parse_cues` reads back as the same cue, on `frame`.
std::string print_cue(const Cue& cue, Frame frame);

}  // namespace attacca
