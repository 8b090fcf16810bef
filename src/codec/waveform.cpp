#include "codec/waveform.hpp"

#include <algorithm>
#include <cmath>

#include "codec/fetching.hpp"

namespace attacca {

Result<> draw_waveform(const Clip& clip, std::span<float> peaks) {
    constexpr std::int64_t batch = 4096;
    if (peaks.empty()) return {};
    std::ranges::fill(peaks, 0.0F);
    const double frames_in_part = static_cast<double>(clip.facts.frames) / static_cast<double>(peaks.size());
    std::size_t part = 0;
    std::int64_t first = 0;
    return each_batch(clip, batch, [&](const Samples& samples) {
        for (std::int64_t at = 0; at < samples.frames && part < peaks.size();) {
            const std::int64_t end = std::llround(static_cast<double>(part + 1) * frames_in_part) - first;
            const std::int64_t stop = std::min(end, samples.frames);
            for (auto index = static_cast<std::size_t>(2 * at); std::cmp_less(index, 2 * stop); ++index)
                peaks[part] = std::max(peaks[part], std::abs(samples[index]));
            at = stop;
            if (stop == end) ++part;
        }
        first += samples.frames;
        return true;
    });
}

}  // namespace attacca
