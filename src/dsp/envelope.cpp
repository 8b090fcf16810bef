#include "dsp/envelope.hpp"

#include <array>
#include <bit>
#include <cstdint>

namespace attacca {
namespace {

// With 32 pieces or more, a quarter sine is never out by more than 0.003 dB.
std::int64_t piece_length(Frames fade) {
    const auto piece = static_cast<std::uint64_t>(std::clamp<std::int64_t>(fade.count / 32, 16, 1024));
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
    double steady = gain;
    std::array<const Ramp*, most_faders> moving{};
    std::size_t count = 0;
    for (const Fader& fader : faders) {
        const Ramp& ramp = fader.ramp_at(frame);
        if (fader.later.fade.start != long_ago) {
            corner(fader.later.fade.start);
            corner(ramp.fade.end());
        }
        if (ramp.from == ramp.to || frame >= ramp.fade.end()) {
            steady *= ramp.to;
            continue;
        }
        const std::int64_t piece = piece_length(ramp.fade.length);
        const Frame cell{frame.index & -piece};
        corner(ramp.fade.start);
        corner(cell);
        corner(cell + Frames{piece});
        moving[count++] = &ramp;
    }

    const auto product_at = [&](Frame at) {
        double product = steady;
        for (const Ramp* ramp : std::span{moving}.first(count)) product *= ramp->at(at);
        return product;
    };
    const double first = product_at(stretch.begin);
    stretch.base = static_cast<float>(first);
    if (count > 0) {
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
