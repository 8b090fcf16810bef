#pragma once

#include <cstdint>

#include "time/frame.hpp"

namespace attacca {

// Holds sample peaks at a ceiling. It does not look ahead, so the music stays on its frames.
struct Limiter {
    // The peak that is being made room for; 0 while the limiter rests.
    float peak = 0;
    std::int32_t hold = 0;

    bool operator==(const Limiter&) const = default;

    void process(float* samples, Frames frames, float ceiling, int rate);

    void fields(this auto& self, auto& visit) {
        visit("peak", self.peak);
        visit("hold", self.hold);
    }
};

}  // namespace attacca
