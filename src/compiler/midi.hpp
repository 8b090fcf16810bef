#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "time/grid.hpp"

namespace attacca {

struct TempoMap {
    Grid grid;
    // In seconds from the start of bar 1.
    std::vector<std::pair<std::string, double>> markers;
    double pickup = 0;
};

// Reads a Standard MIDI File that starts where the audio does. Bar 1 is `pickup` into both.
Result<TempoMap> read_tempo_map(Bytes file, Duration pickup, double sample);

}  // namespace attacca
