#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include "saves/words.hpp"

namespace attacca {

// One line of JSON, with a checksum. docs/saves.md describes it.
std::string print_save(const EngineState& state, Clock clock);
// Puts the music of a save of this format in its envelope.
std::string seal_save(const nlohmann::json& music);
std::string checksum_of_music(const nlohmann::json& music);

}  // namespace attacca
