#pragma once

#include <optional>
#include <string>
#include "base/result.hpp"
#include "commands/command.hpp"
#include "time/frame.hpp"

namespace attacca {

// A command as a game or a cue file gives it, before it has been checked.
struct Cue {
    CommandType type = CommandType::state;
    std::string name{};
    double value = 0;
    double fade_out = 0;
    double fade_in = 0;
    std::optional<Frame> at{};
    std::string player{};

    auto& number(this auto& self, Field field) {
        if (field == Field::value) return self.value;
        return field == Field::fade_out ? self.fade_out : self.fade_in;
    }
};

// Checks the numbers and the names. The command points into the cue. A file is not looked at.
Result<Command> check(const Cue& cue, const Score& score);

}  // namespace attacca
