#include "authoring/listening/edges.hpp"

#include <algorithm>
#include <cmath>

#include "authoring/listening/features.hpp"

namespace attacca::authoring {
namespace {

constexpr double faintest_click = 0.008;
constexpr double silence = 0.0004;

double sample_at(const Samples& samples, std::int64_t frame, int channel) {
    return frame >= 0 && frame < samples.frames ? samples[static_cast<std::size_t>((2 * frame) + channel)] : 0;
}

// The most that a frame strays from the straight line through the two before it.
double sharpest_bend(const Samples& samples, std::int64_t begin, std::int64_t end) {
    double sharpest = 0;
    for (std::int64_t frame = std::max<std::int64_t>(begin, 2); frame < std::min(end, samples.frames); ++frame) {
        for (const int channel : {0, 1}) {
            const auto at = [&](std::int64_t back) { return sample_at(samples, frame - back, channel); };
            sharpest = std::max(sharpest, std::abs(at(0) - (2 * at(1)) + at(2)));
        }
    }
    return sharpest;
}

double mean_square(const Samples& samples, std::int64_t begin, std::int64_t end) {
    double sum = 0;
    for (std::int64_t frame = begin; frame < end; ++frame)
        sum += std::pow(sample_at(samples, frame, 0), 2) + std::pow(sample_at(samples, frame, 1), 2);
    return sum / static_cast<double>(2 * (end - begin));
}

}  // namespace

std::optional<double> click_at(const Samples& samples, int rate, std::int64_t frame) {
    constexpr std::int64_t reach = 4;
    const double jump = sharpest_bend(samples, frame - reach, frame + reach);
    // An attack rings on for a while, and other notes have attacks as sharp. A click is alone.
    const auto sharpest_within = [&](std::int64_t frames) {
        return std::max(sharpest_bend(samples, frame - frames, frame - (4 * reach)),
                        sharpest_bend(samples, frame + (4 * reach), frame + frames));
    };
    if (jump < faintest_click || jump < 3 * sharpest_within(rate / 20) || jump < 1.5 * sharpest_within(rate))
        return std::nullopt;
    return jump;
}

std::optional<Hole> hole_at(const Samples& samples, int rate, std::int64_t frame) {
    const std::int64_t step = std::max(rate / 1000, 1);
    const auto silent = [&](std::int64_t begin) {
        return mean_square(samples, begin, begin + step) < silence * silence;
    };
    std::int64_t begin = frame;
    std::int64_t end = frame;
    while (begin >= step && silent(begin - step)) begin -= step;
    while (end + step <= samples.frames && silent(end)) end += step;
    if (begin == end) return std::nullopt;
    const double second = rate;
    return Hole{static_cast<double>(begin) / second, static_cast<double>(end - begin) / second,
                decibels(mean_square(samples, begin - (12 * step), begin))};
}

}  // namespace attacca::authoring
