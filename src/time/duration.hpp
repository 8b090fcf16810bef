#pragma once

#include <algorithm>
#include <cstdint>

#include "base/limits.hpp"

namespace attacca {

// How long the musical units last at some moment, in seconds.
struct Tempo {
    double beat = 0.5;
    double bar = 2;
    double sample = 1 / 48000.0;
    bool operator==(const Tempo&) const = default;

    void fields(this auto& self, auto& visit) {
        visit("beat", self.beat);
        visit("bar", self.bar);
        visit("sample", self.sample);
    }
};

enum class Unit : std::uint8_t { seconds, beats, bars, samples };

struct Duration {
    double amount = 0;
    Unit unit = Unit::seconds;
    bool operator==(const Duration&) const = default;

    [[nodiscard]] bool musical() const { return unit == Unit::beats || unit == Unit::bars; }

    [[nodiscard]] double seconds(const Tempo& tempo) const {
        switch (unit) {
            case Unit::beats: return std::min(amount * tempo.beat, limits::longest_seconds);
            case Unit::bars: return std::min(amount * tempo.bar, limits::longest_seconds);
            case Unit::samples: return std::min(amount * tempo.sample, limits::longest_seconds);
            case Unit::seconds: break;
        }
        return amount;
    }

    void fields(this auto& self, auto& visit) {
        visit("amount", self.amount);
        visit("unit", self.unit);
    }
};

// A place in a segment: so many bars from the start of bar 1, then a duration more.
struct Position {
    double bars = 0;
    Duration more;

    [[nodiscard]] bool musical() const { return bars > 0 || more.musical(); }

    void fields(this auto& self, auto& visit) {
        visit("bars", self.bars);
        visit("more", self.more);
    }
};

}  // namespace attacca
