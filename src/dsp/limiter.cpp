#include "dsp/limiter.hpp"

#include <algorithm>
#include <cmath>

namespace attacca {
namespace {
// Longer than half a cycle of the lowest bass, so that a steady note gets a steady gain.
constexpr double hold_seconds = 0.025;
constexpr double release_seconds = 0.2;
}  // namespace

void Limiter::process(float* samples, Frames frames, float ceiling, int rate) {
    const auto hold_frames = static_cast<std::int32_t>(hold_seconds * rate);
    const auto decay = static_cast<float>(1 - (1 / (release_seconds * rate)));
    for (std::int64_t frame = 0; frame < frames.count; ++frame, samples += 2) {
        const float level = std::max(std::abs(samples[0]), std::abs(samples[1]));
        if (hold > 0) {
            --hold;
        } else {
            peak = peak > ceiling ? peak * decay : 0;
        }
        if (level > ceiling && level > 0.98F * peak) {
            peak = std::max(peak, level);
            hold = hold_frames;
        }
        if (peak <= ceiling) continue;
        const float gain = ceiling / peak;
        samples[0] = std::clamp(samples[0] * gain, -ceiling, ceiling);
        samples[1] = std::clamp(samples[1] * gain, -ceiling, ceiling);
    }
}

}  // namespace attacca
