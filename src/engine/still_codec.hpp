#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/name_pool.hpp"
#include "engine/stage.hpp"

namespace attacca {

// Raised whenever the words below change their meaning. A save of another layout is restored by its names.
inline constexpr int still_layout = 1;

// Every field of a still as a whole number, except the tags, which a save keeps by name.
std::vector<std::int64_t> still_to_words(const Still& still);
// Fills a fresh still of the same score. False if the words do not describe one.
bool still_from_words(std::span<const std::int64_t> words, const Score& score, Still& still);

}  // namespace attacca
