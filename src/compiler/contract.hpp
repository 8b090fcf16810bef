#pragma once

#include <string>

#include "score/score.hpp"

namespace attacca {

// What a score offers a game and what it promises, as JSON. docs/command-line.md describes the fields.
std::string contract_json(const Score& score);

}  // namespace attacca
