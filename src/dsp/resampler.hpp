#pragma once

#include <cstdint>

#include "base/buffer.hpp"
#include "dsp/kernels.hpp"
#include "time/frame.hpp"

namespace attacca {

// A windowed-sinc rate converter. It has no state: an output frame depends only on its own number and the source
// frames around that moment, so it adds no delay and never drifts.
class Resampler {
public:
    Resampler(int source_rate, int output_rate);

    [[nodiscard]] int source_rate() const { return source_rate_; }
    [[nodiscard]] Frames taps() const { return {walk_.taps}; }
    // The first of the `taps()` source frames that an output frame is made from.
    [[nodiscard]] Frame first_needed(Frame output) const;
    // `source` points at first_needed(first).
    void add(const Kernels& kernels, float* sum, Frame first, Frames count, const float* source) const;

private:
    int source_rate_;
    FilterWalk walk_;
    Buffer rows_;
};

}  // namespace attacca
