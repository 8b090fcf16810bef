#pragma once

#include <array>

#include "time/fader.hpp"

namespace attacca {

// A two-pole Butterworth state-variable filter, which stays smooth while its cut-off moves. Wide open, it leaves
// the samples untouched.
struct LowPass {
    std::array<float, 2> band{};
    std::array<float, 2> low{};
    bool engaged = false;

    // The faders count octaves below math::open_hertz, and the lower cut-off of the two applies.
    void process(float* samples, Frame begin, Frame end, const Fader& one, const Fader& other, int rate);
};

}  // namespace attacca
