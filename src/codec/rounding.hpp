#pragma once

#include <cstddef>
#include <cstdint>

namespace attacca {

// Multiplies each sample by `scale`, and stores the nearest whole number that 16 bits hold.
void round_to_shorts(const float* samples, std::size_t count, float scale, std::int16_t* into);

}  // namespace attacca
