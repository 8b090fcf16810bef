#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/name_pool.hpp"
#include "base/result.hpp"
#include "engine/stage.hpp"

namespace attacca {

inline constexpr int save_format = 1;

// A saved state holds the music twice. `words` is every detail, for the score and rate that it was made with.
// The names serve when either has changed, as when a patch ships new music.
struct Save {
    std::string state;
    std::string requested;
    std::string segment;
    double position = 0;
    std::map<std::string, double> parameters;
    std::vector<std::string> tags;

    // For each loose file that is sounding, by its state's name: its four ids, its rate and its length.
    std::map<std::string, std::array<std::int64_t, 6>> files;
    std::string fingerprint;
    std::vector<std::int64_t> words;
    // The state's music does not loop, and has been heard to its end.
    bool finished = false;
};

// One line of JSON, with a checksum.
std::string print_save(const Still& still, const Score& score, Clock clock);
std::string seal_save(const Save& save);
Result<Save> parse_save(std::string_view text);
// The still to go on from. Its tags live in `names`.
Result<Still> still_of(const Save& save, const Stage& stage, const Settings& settings, NamePool& names);

}  // namespace attacca
