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
Bytes store(std::size_t frames, Storage storage, void* into, Left left, Right right) {
    const Bytes stored = bytes_at(into, frames * frame_bytes(storage));
    if (storage == Storage::floats) {
        auto* out = static_cast<float*>(into);
        for (std::size_t frame = 0; frame < frames; ++frame) {
            out[2 * frame] = left(frame);
            out[(2 * frame) + 1] = right(frame);
        }
        return stored;
    }
    auto* out = static_cast<std::int16_t*>(into);
    const float scale = 1 / sample_scale(storage);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        out[2 * frame] = to_short(left(frame) * scale);
        out[(2 * frame) + 1] = to_short(right(frame) * scale);
    }
    return stored;
}

}  // namespace

Channels Channels::interleaved(const float* samples, int count) {
    Channels channels{{}, count, static_cast<std::size_t>(count)};
    for (std::size_t channel = 0; channel < channels.stride; ++channel) channels.first[channel] = samples + channel;
    return channels;
}

Bytes store_stereo(const Channels& source, ChannelOrder order, std::size_t frames, Storage storage, void* into) {
    const std::size_t stride = source.stride;
    const auto count = static_cast<std::size_t>(source.count);
    if (count <= 2) {
        const auto side = [stride](const float* samples) {
            return [samples, stride](std::size_t frame) { return samples[frame * stride]; };
        };
        return store(frames, storage, into, side(source.first[0]), side(source.first[count - 1]));
    }
    const std::string_view layout = (order == ChannelOrder::wave ? wave_layouts : vorbis_layouts)[count];
    const auto side = [&](char front, char other) {
        return [&, front, other](std::size_t frame) {
            float sum = 0;
            for (std::size_t channel = 0; channel < count; ++channel) {
                const float sample = source.first[channel][frame * stride];
                if (layout[channel] == front) sum += sample;
                if (layout[channel] == other || layout[channel] == 'C') sum += half_power * sample;
            }
            return sum;
        };
    };
    return store(frames, storage, into, side('L', 'l'), side('R', 'r'));
}

}  // namespace attacca
