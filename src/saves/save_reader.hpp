#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include "base/result.hpp"
#include "saves/words.hpp"

namespace attacca {

// A save whose checksum holds.
struct Save {
    int format = save_format;
    nlohmann::json music;

    // The states of the files that it plays.
    [[nodiscard]] std::vector<std::string> files() const;
};

// By the names of their states. One that could not be loaded is left out.
using LoadedFiles = std::map<std::string, const Score*, std::less<>>;

Result<Save> parse_save(std::string_view text);
// Fills a fresh state from the music of a save of the present format, and has it fall back from what its score lacks.
// Returns a line for each such thing.
Result<std::vector<std::string>> read_save(const nlohmann::json& music, const LoadedFiles& files, Clock clock,
                                           EngineState& state);

}  // namespace attacca
