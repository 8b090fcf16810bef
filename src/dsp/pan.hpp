#pragma once

#include <algorithm>
#include <cmath>
#include "base/math.hpp"
#include "dsp/filters.hpp"

namespace attacca {

// Turns the far channel down along a cosine. Its amounts go from -1 for the left to 1 for the right, and add up.
struct Pan {
    static constexpr std::string_view control = "pan";

    bool operator==(const Pan&) const = default;

    static void process(float* samples, Frame begin, Frame end, Amounts amounts, int /*rate*/) {
        constexpr std::int64_t cell_frames = 32;
        const auto gains_at = [&](Frame frame) {
            const double pan = std::clamp(amounts.set.at(frame) + amounts.curve.at(frame), -1.0, 1.0);
            const auto far = static_cast<float>(math::sin_pi((1 - std::abs(pan)) / 2));
            return std::array{pan > 0 ? far : 1, pan < 0 ? far : 1};
        };
        for (Frame at = begin; at < end;) {
            const Frame cell{at.index & -cell_frames};
            if (amounts.off_from(cell)) return;
            const bool rests = std::max(amounts.set.later.fade.end(), amounts.curve.later.fade.end()) <= cell;
            const Frame stop = rests ? end : std::min(end, cell + Frames{cell_frames});
            const auto first = gains_at(cell);
            const auto last = gains_at(cell + Frames{cell_frames});
            for (; at < stop; at = at + Frames{1}, samples += 2) {
                const float share = rests ? 0 : static_cast<float>((at - cell).count) / cell_frames;
                samples[0] *= first[0] + (share * (last[0] - first[0]));
                samples[1] *= first[1] + (share * (last[1] - first[1]));
            }
        }
    }

    void fields(auto& /*visit*/) const {}
};

}  // namespace attacca
