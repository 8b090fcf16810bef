#pragma once

#include <cstddef>
#include <cstdint>

namespace attacca {

// Multiplies each sample by `scale`, and stores the nearest whole number that 16 bits hold.
void round_to_shorts(const float* samples, std::size_t count, float scale, std::int16_t* into);
// Whole numbers of 24 bits, with the lowest byte first.
void widen_to_floats(const std::byte* samples, std::size_t count, float* into);
// Whether every one of these floats is a number no louder than `loudest_sample`. They need not be aligned.
bool are_sane(const std::byte* samples, std::size_t count);

}  // namespace attacca
