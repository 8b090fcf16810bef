#pragma once

#include <cstdint>

#include <array>
#include <atomic>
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

// Filters for reading a source at any pace, each a little narrower and longer than the last. They are made when first
// needed, so that music whose speed never changes has none.
class VarispeedFilters {
public:
    // [one thread at a time] Makes those for up to `pace` source frames to each output frame.
    void cover(double pace);
    // [any thread] The widest that leaves no alias at this pace, of those that have been made.
    [[nodiscard]] FilterRows for_pace(double pace) const;
    // The most source frames that the filter for this pace, or any slower, reads to each side.
    static std::int64_t reach(double pace);

private:
    static constexpr std::size_t most_filters = 64;

    std::array<Buffer, most_filters> memory_;
    std::array<FilterRows, most_filters> filters_{};
    std::atomic<std::size_t> made_{0};
};

}  // namespace attacca
