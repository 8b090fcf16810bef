#include "dsp/resampler.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "base/math.hpp"

namespace attacca {
namespace {

// Together these keep images and aliases over 90 dB down up to 0.43 of the lower rate: 19 kHz at 44.1 kHz.
constexpr int base_taps = 48;
constexpr double kaiser_beta = 9.8;
// A ratio with more phases than this blends between neighbouring rows.
constexpr double most_rows = 640;

double bessel_i0(double x) {
    double term = 1;
    double sum = 1;
    for (int k = 1; term > 1e-12 * sum; ++k) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

void fill_row(float* row, std::uint32_t taps, double phase, double cutoff) {
    const double reach = taps / 2.0;
    std::vector<double> weights(taps);
    for (std::uint32_t tap = 0; tap < taps; ++tap) {
        const double distance = tap - (reach - 1) - phase;
        const double sinc = distance == 0 ? cutoff : math::sin_pi(cutoff * distance) / (std::numbers::pi * distance);
        const double inside = std::max(0.0, 1 - (distance * distance / (reach * reach)));
        weights[tap] = sinc * bessel_i0(kaiser_beta * std::sqrt(inside));
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (const double weight : weights) row = std::fill_n(row, 2, static_cast<float>(weight / total));
}

std::uint32_t longer_filter(std::uint32_t taps) { return taps + std::max(8U, taps / 64 * 8); }

}  // namespace

void VarispeedFilters::cover(double pace) {
    constexpr std::uint32_t rows_at_full_width = 256;
    for (std::size_t made = made_; made == 0 || filters_[made - 1].taps < base_taps * pace; made_ = ++made) {
        const std::uint32_t taps = made == 0 ? base_taps : longer_filter(filters_[made - 1].taps);
        const std::uint32_t rows = (rows_at_full_width * base_taps / taps) + 1;
        Buffer& memory = memory_.at(made) = Buffer{std::size_t{rows + 1} * 2 * taps * sizeof(float)};
        for (std::uint32_t row = 0; row <= rows; ++row) {
            fill_row(memory.as<float>() + (std::size_t{row} * 2 * taps), taps, static_cast<double>(row) / rows,
                     static_cast<double>(base_taps) / taps);
        }
        filters_[made] = {memory.as<float>(), rows, taps};
    }
}

FilterRows VarispeedFilters::for_pace(double pace) const {
    const std::size_t made = made_;
    std::size_t index = 0;
    while (index + 1 < made && filters_[index].taps < base_taps * pace) ++index;
    return made > 0 ? filters_[index] : FilterRows{};
}

std::int64_t VarispeedFilters::reach(double pace) {
    std::uint32_t taps = base_taps;
    while (taps < base_taps * pace) taps = longer_filter(taps);
    return (taps / 2) + 2;
}

Resampler::Resampler(int source_rate, int output_rate) : source_rate_(source_rate) {
    const int common = std::gcd(source_rate, output_rate);
    const double cutoff = std::min(1.0, static_cast<double>(output_rate) / source_rate);
    walk_.period = static_cast<std::uint32_t>(output_rate / common);
    walk_.step = static_cast<std::uint32_t>(source_rate / common);
    walk_.taps = 8 * static_cast<std::uint32_t>(std::ceil(base_taps / cutoff / 8));
    walk_.row_count = std::min(walk_.period, static_cast<std::uint32_t>(std::ceil(most_rows * cutoff)));

    const std::size_t row_size = std::size_t{2} * walk_.taps;
    rows_ = Buffer{(walk_.row_count + 1) * row_size * sizeof(float)};
    walk_.rows = rows_.as<float>();
    for (std::uint32_t row = 0; row <= walk_.row_count; ++row) {
        const std::uint32_t phase = walk_.row_count == walk_.period ? row * walk_.step % walk_.period : row;
        fill_row(rows_.as<float>() + (row * row_size), walk_.taps, static_cast<double>(phase) / walk_.row_count,
                 cutoff);
    }
}

Frame Resampler::first_needed(Frame output) const {
    return Frame{output.index * walk_.step / walk_.period} - Frames{(walk_.taps / 2) - 1};
}

void Resampler::add(const Kernels& kernels, float* sum, Frame first, Frames count, const float* source) const {
    FilterWalk walk = walk_;
    walk.phase = static_cast<std::uint32_t>(first.index * walk.step % walk.period);
    walk.first_row = static_cast<std::uint32_t>(first.index % walk.period);
    kernels.add_resampled(sum, source, static_cast<std::size_t>(count.count), walk);
}

}  // namespace attacca
