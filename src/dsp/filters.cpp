#include "dsp/filters.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/math.hpp"

namespace attacca {
namespace {

constexpr std::int64_t cell_frames = 32;
// Over its first quarter octave the filter is blended in, so that leaving the bypass makes no step.
constexpr double blend_octaves = 0.25;

constexpr double lowest_hertz = 20;

float without_denormal(float value) { return std::abs(value) < 1e-20F ? 0 : value; }

}  // namespace

template <bool PassesLows>
void Filter<PassesLows>::process(float* samples, Frame begin, Frame end, Amounts amounts, int rate) {
    const auto& [one, other] = amounts;
    for (Frame at = begin; at < end;) {
        const Frame cell{at.index & -cell_frames};
        if (amounts.off_from(cell)) {
            engaged = false;
            return;
        }
        if (!engaged) {
            band = {};
            low = PassesLows ? std::array{samples[0], samples[1]} : band;
            engaged = true;
        }
        const Frame cell_end = cell + Frames{cell_frames};
        const double octaves = std::max(one.at(cell), other.at(cell));
        const double next_octaves = std::max(one.at(cell_end), other.at(cell_end));
        const auto wet = static_cast<float>(std::min(1.0, octaves / blend_octaves));
        const float wet_slope = (static_cast<float>(std::min(1.0, next_octaves / blend_octaves)) - wet) / cell_frames;

        const double hertz = PassesLows ? math::open_hertz * math::exp2(-octaves) : lowest_hertz * math::exp2(octaves);
        const double turn = std::min(0.45, hertz / rate);
        const double warped = math::sin_pi(turn) / math::sin_pi(0.5 - turn);
        const auto slope = static_cast<float>(warped);
        const auto damping = static_cast<float>(1 / (1 + (warped * (warped + std::numbers::sqrt2))));

        for (const Frame stop = std::min(end, cell_end); at < stop; at = at + Frames{1}) {
            const float share = wet + (wet_slope * static_cast<float>((at - cell).count));
            for (std::size_t side = 0; side < 2; ++side, ++samples) {
                const float passed = damping * (band[side] + (slope * (*samples - low[side])));
                const float filtered = low[side] + (slope * passed);
                band[side] = (2 * passed) - band[side];
                low[side] = (2 * filtered) - low[side];
                *samples +=
                    share * (PassesLows ? filtered - *samples : -filtered - (std::numbers::sqrt2_v<float> * passed));
            }
        }
        if (at != cell_end) return;
        std::ranges::transform(band, band.begin(), without_denormal);
        std::ranges::transform(low, low.begin(), without_denormal);
    }
}

template struct Filter<true>;
template struct Filter<false>;

}  // namespace attacca
