#pragma once

#include <cmath>
#include <compare>
#include <cstdint>

#include "base/math.hpp"

namespace attacca {

// A length.
struct Frames {
    std::int64_t count = 0;
    auto operator<=>(const Frames&) const = default;
};

// A point.
struct Frame {
    std::int64_t index = 0;
    auto operator<=>(const Frame&) const = default;
};

// Far enough away to compare with any frame, near enough to add lengths to.
inline constexpr Frame never{std::int64_t{1} << 61};
inline constexpr Frame long_ago{-never.index};

constexpr Frames operator+(Frames one, Frames other) { return {one.count + other.count}; }
constexpr Frame operator+(Frame at, Frames by) { return {at.index + by.count}; }
constexpr Frame operator-(Frame at, Frames by) { return {at.index - by.count}; }
constexpr Frames operator-(Frame to, Frame from) { return {to.index - from.index}; }

// A point that keeps its fraction of a frame, so that rounding never accumulates.
struct Instant {
    Frame whole;
    double fraction = 0;
    bool operator==(const Instant&) const = default;

    [[nodiscard]] Instant plus(double frames) const {
        const double sum = fraction + frames;
        const double carried = std::floor(sum);
        return {whole + Frames{static_cast<std::int64_t>(carried)}, sum - carried};
    }

    // Exact halves are common. The bias sends them all one way, whatever their last bits have picked up.
    [[nodiscard]] Frame frame() const { return whole + Frames{fraction >= 0.49999 ? 1 : 0}; }

    // The same moment on a clock of another rate.
    [[nodiscard]] Instant converted(int from_rate, int to_rate) const {
        if (from_rate == to_rate || whole >= never || whole <= long_ago) return *this;
        const std::int64_t scaled = whole.index * to_rate;
        const std::int64_t frames = math::floor_div(scaled, from_rate);
        const auto rest = static_cast<double>(scaled - (frames * from_rate));
        return Instant{{frames}}.plus((rest + (fraction * to_rate)) / from_rate);
    }
};

// Seconds to frames and back at one sample rate.
struct Clock {
    int rate = 48000;

    [[nodiscard]] Frames frames(double seconds) const { return {std::llround(seconds * rate)}; }
    [[nodiscard]] Instant after(Instant from, double seconds) const { return from.plus(seconds * rate); }

    [[nodiscard]] double seconds_between(Instant from, Instant to) const {
        return (static_cast<double>((to.whole - from.whole).count) + (to.fraction - from.fraction)) / rate;
    }

    // How long a level takes when it must jump.
    [[nodiscard]] Frames cut() const { return frames(0.004); }
    // The next multiple of that, on which slow changes are looked at again.
    [[nodiscard]] Frame next_step(Frame now) const { return {((now.index / cut().count) + 1) * cut().count}; }
};

}  // namespace attacca
