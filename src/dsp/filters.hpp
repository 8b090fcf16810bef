#pragma once

#include <array>
#include <string_view>
#include "time/fader.hpp"

namespace attacca {

// What an effect is set to: by the score or the game, and by the parameters' curves. At 0 it is off.
struct Amounts {
    const Fader& set;
    const Fader& curve;

    [[nodiscard]] bool off_from(Frame frame) const {
        return set.silent_from() <= frame && curve.silent_from() <= frame;
    }
};

// A two-pole Butterworth state-variable filter, which stays smooth while its cut-off moves. While it is off, it leaves
// the samples untouched. Its amounts are octaves from where it is off, and the greater of the two applies.
template <bool PassesLows>
struct Filter {
    static constexpr std::string_view control = PassesLows ? "lowpass" : "highpass";

    std::array<float, 2> band{};
    std::array<float, 2> low{};
    bool engaged = false;
    bool operator==(const Filter&) const = default;

    void process(float* samples, Frame begin, Frame end, Amounts amounts, int rate);

    void fields(this auto& self, auto& visit) {
        visit("band", self.band);
        visit("low", self.low);
        visit("engaged", self.engaged);
    }
};

using LowPass = Filter<true>;
using HighPass = Filter<false>;

}  // namespace attacca
