// What a bus's effects can be set to, from interface/score.toml.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "base/math.hpp"

namespace attacca {

struct BusControl {
    enum class Scale : std::uint8_t { octaves_above, octaves_below, linear };

    // Its key in a bus and in a curve, and the word of its command if it has one.
    std::string_view name;
    std::string_view unit;
    double low;
    double high;
    double off;
    Scale scale;

    // What glides and what curves join with straight lines. At 0 the effect is off.
    [[nodiscard]] float amount(double value) const {
        if (scale == Scale::linear) return static_cast<float>(value);
        const double ratio = scale == Scale::octaves_above ? value / off : off / value;
        return ratio <= 1 ? 0 : static_cast<float>(math::log2(ratio));
    }

    [[nodiscard]] double combined(double one, double other) const {
        return scale == Scale::linear ? std::clamp(one + other, low, high) : std::max(one, other);
    }
};

// Written by scripts/generate: controls
inline constexpr std::array bus_controls{
    BusControl{"highpass", "Hz", 0, 20000, 20, BusControl::Scale::octaves_above},
    BusControl{"lowpass", "Hz", 20, 24000, 20000, BusControl::Scale::octaves_below},
    BusControl{"pan", "", -1, 1, 0, BusControl::Scale::linear},
};
// End of generated text.

// A control that moved faster would be heard as a click.
inline constexpr double control_glide_seconds = 0.03;

// One for each control.
template <class T>
using PerControl = std::array<T, bus_controls.size()>;

}  // namespace attacca
