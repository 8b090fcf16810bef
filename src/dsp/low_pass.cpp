#include "dsp/low_pass.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/math.hpp"

namespace attacca {
namespace {

constexpr std::int64_t cell_frames = 32;
// Over its first quarter octave the filter is blended in, so that leaving the bypass makes no step.
constexpr double blend_octaves = 0.25;

bool open_from(const Fader& fader, Frame frame) { return fader.silent_from() <= frame; }

float without_denormal(float value) { return std::abs(value) < 1e-20F ? 0 : value; }

}  // namespace

void LowPass::process(float* samples, Frame begin, Frame end, const Fader& one, const Fader& other, int rate) {
    for (Frame at = begin; at < end;) {
        const Frame cell{at.index & -cell_frames};
        if (open_from(one, cell) && open_from(other, cell)) {
            engaged = false;
            return;
        }
        if (!engaged) {
            band = {};
            low = {samples[0], samples[1]};
            engaged = true;
        }
        const Frame cell_end = cell + Frames{cell_frames};
        const double octaves = std::max(one.at(cell), other.at(cell));
        const double next_octaves = std::max(one.at(cell_end), other.at(cell_end));
        const auto wet = static_cast<float>(std::min(1.0, octaves / blend_octaves));
        const float wet_slope = (static_cast<float>(std::min(1.0, next_octaves / blend_octaves)) - wet) / cell_frames;

        const double turn = std::min(0.45, math::open_hertz * math::exp2(-octaves) / rate);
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
                *samples += share * (filtered - *samples);
            }
        }
        if (at != cell_end) return;
        std::ranges::transform(band, band.begin(), without_denormal);
        std::ranges::transform(low, low.begin(), without_denormal);
    }
}

}  // namespace attacca
