#pragma once

#include <cstdint>
#include <string_view>

namespace attacca::bank_layout {

inline constexpr std::string_view magic{"ATTACCA\x1a"};
// The magic, the format, the size of the index, the size of the file and the checksum of the index.
inline constexpr std::int64_t header_size = 32;
inline constexpr std::int64_t largest_index = std::int64_t{256} << 20;
inline constexpr std::int64_t largest_chunk = std::int64_t{4} << 20;

}  // namespace attacca::bank_layout
