#include "dsp/envelope.hpp"

#include <bit>
#include <cstdint>

namespace attacca {
namespace {

// With 64 pieces or more, a quarter sine is never out by more than 0.001 dB of full level.
std::int64_t piece_length(Frames fade) {
    const auto piece = static_cast<std::uint64_t>(std::clamp<std::int64_t>(fade.count / 64, 16, 1024));
    return static_cast<std::int64_t>(std::bit_floor(piece));
}

}  // namespace

Stretch stretch_at(std::span<const Fader> faders, float gain, Frame frame) {
    Stretch stretch{long_ago, never};
    const auto corner = [&](Frame at) {
        if (at <= frame) {
            stretch.begin = std::max(stretch.begin, at);
        } else {
            stretch.end = std::min(stretch.end, at);
        }
    };
    bool moving = false;
    for (const Fader& fader : faders) {
        const Ramp& ramp = fader.ramp_at(frame);
        corner(fader.later.fade.start);
        corner(ramp.fade.end());
        if (ramp.from == ramp.to || frame >= ramp.fade.end()) continue;
        const std::int64_t piece = piece_length(ramp.fade.length);
        const Frame cell{frame.index & -piece};
        corner(ramp.fade.start);
        corner(cell);
        corner(cell + Frames{piece});
        moving = true;
    }

    const auto product_at = [&](Frame at) {
        double product = gain;
        for (const Fader& fader : faders) product *= fader.ramp_at(frame).at(at);
        return product;
    };
    const double first = product_at(moving ? stretch.begin : frame);
    stretch.base = static_cast<float>(first);
    if (moving) {
        const auto length = static_cast<double>((stretch.end - stretch.begin).count);
        stretch.slope = static_cast<float>((product_at(stretch.end) - first) / length);
    }
    return stretch;
}

void apply_faders(const Kernels& kernels, std::span<const Fader> faders, float gain, float* samples, Frame begin,
                  Frame end) {
    for (Frame at = begin; at < end;) {
        const Stretch stretch = stretch_at(faders, gain, at);
        const Frame stop = std::min(end, stretch.end);
        if (!stretch.unity()) {
            kernels.scale(samples + (2 * (at - begin).count), static_cast<std::size_t>((stop - at).count),
                          stretch.from(at));
        }
        at = stop;
    }
}

}  // namespace attacca
