#include "codec/channels.hpp"

#include <algorithm>
#include <numbers>
#include <string_view>

#include <bit>
#include "codec/conversions.hpp"

namespace attacca {
namespace {

constexpr std::array<std::string_view, limits::channels + 1> wave_layouts{
    "", "C", "LR", "LRC", "LRlr", "LRClr", "LRC-lr", "LRC-Clr", "LRC-lrlr"};
constexpr std::array<std::string_view, limits::channels + 1> vorbis_layouts{
    "", "C", "LR", "LCR", "LRlr", "LCRlr", "LCRlr-", "LCRlrC-", "LCRlrlr-"};
// For each bit of a channel mask.
constexpr std::string_view masked_speakers = "LRC-lrlrClrClCrlCr";
constexpr float half_power = std::numbers::sqrt2_v<float> / 2;
constexpr std::size_t frames_at_once = 256;

void mix_down(const Channels& source, const Speakers& speakers, std::size_t first, std::size_t frames, float* out) {
    const auto count = static_cast<std::size_t>(source.count);
    const auto side = [&](std::size_t frame, char front, char other) {
        float sum = 0;
        for (std::size_t channel = 0; channel < count; ++channel) {
            const float sample = source.first[channel][frame * source.stride];
            if (speakers[channel] == front) sum += sample;
            if (speakers[channel] == other || speakers[channel] == 'C') sum += half_power * sample;
        }
        return sum;
    };
    for (std::size_t frame = 0; frame < frames; ++frame) {
        out[2 * frame] = side(first + frame, 'L', 'l');
        out[(2 * frame) + 1] = side(first + frame, 'R', 'r');
    }
}

void interleave(const Channels& source, const Speakers& speakers, std::size_t first, std::size_t frames, float* out) {
    if (source.count > 2) {
        mix_down(source, speakers, first, frames, out);
    } else if (source.stride == 2) {
        std::copy_n(source.first[0] + (2 * first), 2 * frames, out);
    } else {
        const float* left = source.first[0] + first;
        const float* right = source.first[source.count == 2 ? 1 : 0] + first;
        for (std::size_t frame = 0; frame < frames; ++frame) {
            out[2 * frame] = left[frame];
            out[(2 * frame) + 1] = right[frame];
        }
    }
}

}  // namespace

Speakers wave_speakers(int channels, std::uint32_t mask) {
    Speakers speakers{};
    std::ranges::copy(wave_layouts[static_cast<std::size_t>(channels)], speakers.begin());
    if (std::popcount(mask) < channels) return speakers;
    for (std::size_t bit = 0, channel = 0; bit < masked_speakers.size() && channel < speakers.size(); ++bit) {
        if (((mask >> bit) & 1U) != 0) speakers[channel++] = masked_speakers[bit];
    }
    return speakers;
}

Speakers vorbis_speakers(int channels) {
    Speakers speakers{};
    std::ranges::copy(vorbis_layouts[static_cast<std::size_t>(channels)], speakers.begin());
    return speakers;
}

Channels Channels::interleaved(const float* samples, int count) {
    Channels channels{{}, count, static_cast<std::size_t>(count)};
    for (std::size_t channel = 0; channel < channels.stride; ++channel) channels.first[channel] = samples + channel;
    return channels;
}

Bytes store_stereo(const Channels& source, const Speakers& speakers, std::size_t frames, Storage storage, void* into) {
    if (storage == Storage::floats) {
        interleave(source, speakers, 0, frames, static_cast<float*>(into));
    } else {
        std::array<float, 2 * frames_at_once> batch;
        for (std::size_t first = 0; first < frames; first += frames_at_once) {
            const std::size_t count = std::min(frames_at_once, frames - first);
            interleave(source, speakers, first, count, batch.data());
            round_to_shorts(batch.data(), 2 * count, 1 / sample_scale(storage),
                            static_cast<std::int16_t*>(into) + (2 * first));
        }
    }
    return bytes_at(into, frames * frame_bytes(storage));
}

}  // namespace attacca
