#pragma once

#include <cstddef>
#include <cstdint>

// Input past one of these is refused. docs/score.md lists them for users.
namespace attacca::limits {

inline constexpr std::int64_t text_bytes = std::int64_t{16} << 20;
inline constexpr std::int64_t audio_bytes = std::int64_t{4} << 30;
inline constexpr int lowest_rate = 1000;
inline constexpr int lowest_output_rate = 8000;
inline constexpr int highest_rate = 384000;
inline constexpr int channels = 8;
inline constexpr std::size_t markers_in_file = 1024;

inline constexpr std::size_t names = 16384;
inline constexpr std::size_t stems_in_segment = 256;
inline constexpr std::size_t variations = 64;
inline constexpr std::size_t playlist_items = 256;
inline constexpr std::size_t nesting = 8;
inline constexpr std::size_t layers = 4096;
inline constexpr std::size_t parameters = 256;
inline constexpr std::size_t tags = 1024;
inline constexpr std::size_t players = 16;
inline constexpr std::size_t included_files = 1024;
inline constexpr std::size_t buses = 64;
inline constexpr std::size_t ducks = 64;
// How often a short stem goes round in one pass.
inline constexpr int repeats = 4;
inline constexpr int bars = 20000;
inline constexpr int notes_in_bar = 64;
inline constexpr double slowest_tempo = 1;
inline constexpr double fastest_tempo = 1000;
inline constexpr double shortest_pass = 0.01;
inline constexpr double longest_seconds = 86400;
inline constexpr double loudest_db = 24;

inline constexpr double longest_offset = 1;
inline constexpr double slowest_speed = 0.25;
inline constexpr double fastest_speed = 4;

inline constexpr std::size_t tags_set = 256;
inline constexpr std::size_t tag_bytes = 1024;
// Different entries on one player's stack.
inline constexpr std::size_t pushes = 256;
inline constexpr std::size_t stingers_sounding = 32;
// For the next block, and as many again for later frames.
inline constexpr std::size_t commands_waiting = 2048;
// Beats and bars, and as many again of the other kinds.
inline constexpr std::size_t events_waiting = 8192;
inline constexpr std::int64_t last_frame = std::int64_t{1} << 43;

}  // namespace attacca::limits
