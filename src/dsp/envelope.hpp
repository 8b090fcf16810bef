#pragma once

#include <algorithm>
#include <span>

#include "dsp/kernels.hpp"
#include "time/fader.hpp"

namespace attacca {

// A straight piece of the product of some faders. Its ends lie on the faders' corners and on an absolute grid, so a
// frame gets the same gain in every block that might hold it.
struct Stretch {
    Frame begin = never;
    Frame end = long_ago;
    float base = 0;
    float slope = 0;

    [[nodiscard]] bool holds(Frame frame) const { return frame >= begin && frame < end; }
    [[nodiscard]] bool silent() const { return base == 0 && slope == 0; }
    [[nodiscard]] bool unity() const { return base == 1 && slope == 0; }

    [[nodiscard]] GainLine from(Frame frame, float scale = 1) const {
        return {base * scale, slope * scale, slope == 0 ? 0 : static_cast<std::int32_t>((frame - begin).count)};
    }
};

inline constexpr std::size_t most_faders = 6;

Stretch stretch_at(std::span<const Fader> faders, float gain, Frame frame);

// Multiplies the interleaved stereo frames from `begin` to `end` by the faders and `gain`.
void apply_faders(const Kernels& kernels, std::span<const Fader> faders, float gain, float* samples, Frame begin,
                  Frame end);

}  // namespace attacca
