#pragma once

#include <string_view>
#include "saves/save_reader.hpp"

namespace attacca {

// The music of a save of format 1, as the present format says it. `text` is the score's own.
//
// Format 1 held the music twice: as numbers, which mean something only with the very score that they were written with,
// and by a few names. The numbers are used if they can be, and otherwise the names.
Result<nlohmann::json> upgrade_format_1(const nlohmann::json& music, const Score& score, std::string_view text,
                                        const LoadedFiles& files);

}  // namespace attacca
