// The keys that each table of a score takes, from interface/score.toml.
#pragma once

#include <array>
#include <string_view>

namespace attacca::keys {

// Written by scripts/generate: keys
inline constexpr auto score = std::to_array<std::string_view>(
    {"format", "tempo", "meter", "start", "require", "include", "segments", "playlists", "states", "players",
     "parameters", "stingers", "buses", "ducks", "layers", "curves", "transitions", "rules", "expect"});
inline constexpr auto segment = std::to_array<std::string_view>(
    {"file", "stems",   "tempo",  "meter", "bars",       "length",    "loop_end", "tail", "pickup", "changes",
     "midi", "markers", "chords", "loop",  "loop_start", "crossfade", "next",     "end",  "gain",   "bus"});
inline constexpr auto tempo_change = std::to_array<std::string_view>({"bar", "tempo", "meter"});
inline constexpr auto stem = std::to_array<std::string_view>({"file", "gain", "offset", "chance", "bus"});
inline constexpr auto chance = std::to_array<std::string_view>({"parameter", "points"});
inline constexpr auto playlist = std::to_array<std::string_view>({"items", "order", "crossfade", "loop", "end"});
inline constexpr auto item = std::to_array<std::string_view>({"play", "rest", "weight", "repeat", "when"});
inline constexpr auto state =
    std::to_array<std::string_view>({"play", "mix", "gain", "player", "priority", "stinger", "min_stay", "was"});
inline constexpr auto player = std::to_array<std::string_view>({"start", "bus", "sync"});
inline constexpr auto transition = std::to_array<std::string_view>(
    {"from", "to", "when", "at", "fade", "fade_out", "fade_in", "curve", "align", "enter", "via", "stinger"});
inline constexpr auto stinger =
    std::to_array<std::string_view>({"file", "by_chord", "at", "pickup", "cooldown", "gain", "bus", "player"});
inline constexpr auto parameter = std::to_array<std::string_view>({"range", "default", "rise", "fall", "hold"});
inline constexpr auto curve =
    std::to_array<std::string_view>({"parameter", "stem", "level", "bus", "highpass", "lowpass", "pan"});
inline constexpr auto layer =
    std::to_array<std::string_view>({"id", "stem", "gain", "when", "group", "at", "fade", "fade_in", "fade_out"});
inline constexpr auto expectation =
    std::to_array<std::string_view>({"id", "state", "set", "tags", "active", "removed"});
inline constexpr auto rule = std::to_array<std::string_view>(
    {"from", "to", "push", "pop", "stinger", "on", "after", "when", "quiet", "min_stay"});
inline constexpr auto quiet = std::to_array<std::string_view>({"event", "for"});
inline constexpr auto bus = std::to_array<std::string_view>({"parent", "gain", "highpass", "lowpass", "pan", "limit"});
inline constexpr auto duck =
    std::to_array<std::string_view>({"bus", "by", "attack", "release", "key", "threshold", "hold"});
// End of generated text.

}  // namespace attacca::keys
