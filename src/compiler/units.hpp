#pragma once

#include <string_view>

#include "base/result.hpp"
#include "time/duration.hpp"
#include "time/grid.hpp"

namespace attacca {

// "500 ms", "2 s", "1 beat", "2 bars", "88200 samples", "1:23.25", or a bare number of seconds.
Result<Duration> parse_duration(std::string_view text);
// A duration from the start of bar 1, or "bar 5", or "bar 5 beat 2".
Result<Position> parse_position(std::string_view text);
// A number with or without its unit, as in "-6 dB", "140bpm" or "2 kHz".
std::optional<double> parse_quantity(std::string_view text, std::string_view unit);
// "4/4", or with grouped beats "2+2+3/8".
Result<Meter> parse_meter(std::string_view text);

}  // namespace attacca
