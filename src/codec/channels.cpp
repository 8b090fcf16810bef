#include "codec/channels.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <string_view>

namespace attacca {
namespace {

// L and R are the front pair, l and r the other speakers on each side, C is in the middle and - is the LFE.
constexpr std::array<std::string_view, limits::channels + 1> wave_layouts{
    "", "", "", "LRC", "LRlr", "LRClr", "LRC-lr", "LRC-Clr", "LRC-lrlr"};
constexpr std::array<std::string_view, limits::channels + 1> vorbis_layouts{
    "", "", "", "LCR", "LRlr", "LCRlr", "LCRlr-", "LCRlrC-", "LCRlrlr-"};
constexpr float half_power = std::numbers::sqrt2_v<float> / 2;

// Adding 1.5 * 2^23 leaves the nearest whole number in the low bits, in a form that compilers vectorise.
std::int16_t to_short(float value) {
    const auto bits = std::bit_cast<std::int32_t>(value + 0x1.8p23F);
    constexpr auto zero = std::bit_cast<std::int32_t>(0x1.8p23F);
    return static_cast<std::int16_t>(std::clamp(bits, zero - 32768, zero + 32767) - zero);
}

template <class Left, class Right>
void store(std::size_t frames, Storage storage, std::byte* into, Left left, Right right) {
    if (storage == Storage::floats) {
        auto* out = reinterpret_cast<float*>(into);
        for (std::size_t frame = 0; frame < frames; ++frame) {
            out[2 * frame] = left(frame);
            out[(2 * frame) + 1] = right(frame);
        }
        return;
    }
    auto* out = reinterpret_cast<std::int16_t*>(into);
    const float scale = 1 / sample_scale(storage);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        out[2 * frame] = to_short(left(frame) * scale);
        out[(2 * frame) + 1] = to_short(right(frame) * scale);
    }
}

}  // namespace

Channels Channels::interleaved(const float* samples, int count) {
    Channels channels{{}, count, static_cast<std::size_t>(count)};
    for (std::size_t channel = 0; channel < channels.stride; ++channel) channels.first[channel] = samples + channel;
    return channels;
}

void store_stereo(const Channels& source, ChannelOrder order, std::size_t skipped, std::size_t frames, Storage storage,
                  std::byte* into) {
    const std::size_t stride = source.stride;
    const auto count = static_cast<std::size_t>(source.count);
    if (count <= 2) {
        const float* left = source.first[0] + (skipped * stride);
        const float* right = source.first[count - 1] + (skipped * stride);
        const auto side = [stride](const float* samples) {
            return [samples, stride](std::size_t frame) { return samples[frame * stride]; };
        };
        store(frames, storage, into, side(left), side(right));
        return;
    }
    const std::string_view layout = (order == ChannelOrder::wave ? wave_layouts : vorbis_layouts)[count];
    const auto side = [&](char front, char other) {
        return [&, front, other](std::size_t frame) {
            float sum = 0;
            for (std::size_t channel = 0; channel < count; ++channel) {
                const float sample = source.first[channel][(skipped + frame) * stride];
                if (layout[channel] == front) sum += sample;
                if (layout[channel] == other || layout[channel] == 'C') sum += half_power * sample;
            }
            return sum;
        };
    };
    store(frames, storage, into, side('L', 'l'), side('R', 'r'));
}

}  // namespace attacca
