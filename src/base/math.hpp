#pragma once

#include <cstdint>

// Written out in plain arithmetic, because the C libraries' versions differ in their last bits between platforms.
namespace attacca::math {

inline constexpr double off_db = -60;
// A low-pass at or above this is off.
inline constexpr double open_hertz = 20000;

// sin(pi * x)
double sin_pi(double x);
double exp2(double x);
double log2(double x);
// 0 at or below off_db.
float gain_of_db(double db);

constexpr std::int64_t floor_div(std::int64_t value, std::int64_t by) {
    return (value / by) - (value % by < 0 ? 1 : 0);
}

}  // namespace attacca::math
