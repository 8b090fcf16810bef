#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/result.hpp"
#include "conductor/command.hpp"
#include "score/score.hpp"

namespace attacca {

// A command as a game or a cue file gives it: by name.
struct Cue {
    Command::Kind kind = Command::Kind::state;
    // A name; a position to seek; a saved state; or with `is_file`, the path of a file to play.
    std::string name{};
    bool is_file = false;
    double value = 0;
    double fade_out = 0;
    double fade_in = 0;
    std::optional<Frame> at{};
};

// Checks the numbers and looks up the names. A tag still points into the cue; a file is not looked at.
Result<Command> resolve(const Cue& cue, const Score& score);

}  // namespace attacca
