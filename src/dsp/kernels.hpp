#pragma once

#include <cstddef>
#include <cstdint>

namespace attacca {

// Frame n of a call is scaled by base + slope * (first + n), so a line gives the same gains however it is cut up.
struct GainLine {
    float base = 1;
    float slope = 0;
    std::int32_t first = 0;
};

// Where a polyphase filter stands and how it steps: `phase` counts in 1/`period` of a source frame.
struct FilterWalk {
    const float* rows = nullptr;
    std::uint32_t row_count = 0;
    std::uint32_t taps = 0;
    std::uint32_t period = 0;
    std::uint32_t step = 0;
    std::uint32_t phase = 0;
    // With a row for every phase, they lie in the order of their use, which suits the processor's cache.
    std::uint32_t first_row = 0;
};

// Rows of a filter for evenly spaced phases from 0 to 1, both included, to be blended between.
struct FilterRows {
    const float* rows = nullptr;
    std::uint32_t row_count = 0;
    std::uint32_t taps = 0;
};

// Output frame n lies at `offset + scale * travel[n]` on the source's clock, and `source` points at frame `first`.
struct Places {
    const double* travel = nullptr;
    double scale = 1;
    double offset = 0;
    std::int64_t first = 0;
};

// The inner loops, on interleaved stereo, for the best instruction set of this processor. All give the same bits:
// none fuses a multiply with an add, and each sums in a fixed order.
struct Kernels {
    void (*add_shorts)(float* sum, const std::int16_t* source, std::size_t frames, GainLine gain);
    void (*add_floats)(float* sum, const float* source, std::size_t frames, GainLine gain);
    void (*scale)(float* samples, std::size_t frames, GainLine gain);
    void (*add_resampled)(float* sum, const float* source, std::size_t frames, FilterWalk walk);
    void (*add_varispeed)(float* sum, const float* source, std::size_t frames, Places places, FilterRows filter);
    float (*peak_of_shorts)(const std::int16_t* source, std::size_t frames);
    float (*peak_of_floats)(const float* source, std::size_t frames);
};

// Not for the audio thread: the first call examines the processor.
Kernels best_kernels();

}  // namespace attacca
