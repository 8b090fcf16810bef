#include "authoring/encoding.hpp"

#include <FLAC/stream_encoder.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "authoring/authoring.hpp"
#include "codec/sound_file.hpp"

extern "C" {
#include <b64/cencode.h>
}

namespace attacca::authoring {
namespace {

struct FlacSettings {
    unsigned bits;
    unsigned block;
    unsigned order;
};

// `convert` fills a block of whole numbers, given the index of its first, or returns false.
template <class Convert>
std::string flac_of(const Samples& samples, int rate, FlacSettings settings, Convert convert) {
    std::string bytes;
    const std::unique_ptr<FLAC__StreamEncoder, void (*)(FLAC__StreamEncoder*)> owner{FLAC__stream_encoder_new(),
                                                                                     FLAC__stream_encoder_delete};
    FLAC__StreamEncoder* encoder = owner.get();
    if (encoder == nullptr) throw std::bad_alloc{};
    FLAC__stream_encoder_set_streamable_subset(encoder, 0);
    FLAC__stream_encoder_set_sample_rate(encoder, static_cast<unsigned>(rate));
    FLAC__stream_encoder_set_bits_per_sample(encoder, settings.bits);
    FLAC__stream_encoder_set_blocksize(encoder, settings.block);
    FLAC__stream_encoder_set_max_lpc_order(encoder, settings.order);
    const auto write = [](const FLAC__StreamEncoder*, const FLAC__byte* from, std::size_t size, unsigned, unsigned,
                          void* into) {
        static_cast<std::string*>(into)->append(text_of(bytes_at(from, size)));
        return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
    };
    bool good = FLAC__stream_encoder_init_stream(encoder, write, nullptr, nullptr, nullptr, &bytes) ==
                FLAC__STREAM_ENCODER_INIT_STATUS_OK;
    std::vector<FLAC__int32> block;
    for (std::int64_t first = 0; good && first < samples.frames; first += settings.block) {
        const auto frames = static_cast<unsigned>(std::min<std::int64_t>(settings.block, samples.frames - first));
        block.resize(std::size_t{2} * frames);
        good = convert(2 * static_cast<std::size_t>(first), std::span{block}) &&
               FLAC__stream_encoder_process_interleaved(encoder, block.data(), frames) != 0;
    }
    good = FLAC__stream_encoder_finish(encoder) != 0 && good;
    return good ? bytes : "";
}

// How large a step of rounding the block covers: by its quietest part, so that noise does not run ahead of an attack.
int step_for(std::span<const FLAC__int32> block, double decibels_below) {
    constexpr std::size_t part = 512;
    double quietest = INFINITY;
    for (std::size_t first = 2; first < block.size(); first += part) {
        const std::size_t end = std::min(first + part, block.size());
        double energy = 0;
        // The change from frame to frame, because bass covers no hiss.
        for (std::size_t index = first; index < end; ++index) energy += std::pow(block[index] - block[index - 2], 2);
        quietest = std::min(quietest, energy / static_cast<double>(end - first));
    }
    const double step = std::sqrt(12 * quietest) * std::pow(10, -decibels_below / 20);
    return step < 2 || block.size() <= 2 ? 1 : 1 << std::min(std::ilogb(step), 10);
}

}  // namespace

std::string encode_vorbis(const Samples& samples, int rate, double quality) {
    constexpr std::size_t batch = 16384;
    std::string bytes;
    {
        SF_INFO info{.samplerate = rate, .channels = 2, .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS};
        const SoundFile sound{bytes, info};
        if (sound.get() == nullptr || rate < 8000 || rate > 192000) return "";
        quality /= 10;
        sf_command(sound.get(), SFC_SET_VBR_ENCODING_QUALITY, &quality, sizeof quality);
        std::vector<float> block;
        for (std::size_t first = 0, size = 2 * static_cast<std::size_t>(samples.frames); first < size; first += batch) {
            block.resize(std::min(batch, size - first));
            for (std::size_t index = 0; index < block.size(); ++index) block[index] = samples[first + index];
            if (sf_write_float(sound.get(), block.data(), std::ssize(block)) != std::ssize(block)) return "";
        }
    }
    return bytes;
}

std::string encode_flac(const Samples& samples, int rate) {
    const bool wide = samples.storage == Storage::floats;
    const float scale = wide ? 0x1p23F : 1 / sample_scale(samples.storage);
    return flac_of(samples, rate, {wide ? 24U : 16U, 4096, 8}, [&](std::size_t first, std::span<FLAC__int32> block) {
        for (FLAC__int32& whole : block) {
            const float value = samples[first++] * scale;
            if (value != std::trunc(value) || value < -0x1p23F || value >= 0x1p23F) return false;
            whole = static_cast<FLAC__int32>(value);
        }
        return true;
    });
}

std::string encode_light(const Samples& samples, Storage storage, int rate, double quality) {
    const float scale = 1 / sample_scale(storage);
    return flac_of(samples, rate, {16, 2048, 0}, [&](std::size_t first, std::span<FLAC__int32> block) {
        for (FLAC__int32& whole : block) {
            whole = static_cast<FLAC__int32>(std::lrint(samples[first++] * scale));
            if (whole < INT16_MIN || whole > INT16_MAX) return false;
        }
        // FLAC notices low bits that are zero all through a block, and leaves them out.
        const int step = step_for(block, 6 + (3 * quality));
        for (FLAC__int32& whole : block)
            whole = std::min(static_cast<int>(std::lrint(static_cast<double>(whole) / step)) * step, 32768 - step);
        return true;
    });
}

std::string Excerpt::as_ogg() const {
    return encode_vorbis({std::as_bytes(std::span{samples}).data(), std::ssize(samples) / 2, Storage::floats}, rate, 7);
}

std::string base64(std::string_view bytes) {
    std::string text((2 * bytes.size()) + 8, '\0');
    base64_encodestate state;
    base64_init_encodestate(&state);
    const int size = base64_encode_block(bytes.data(), static_cast<int>(bytes.size()), text.data(), &state);
    text.resize(static_cast<std::size_t>(size) +
                static_cast<std::size_t>(base64_encode_blockend(text.data() + size, &state)));
    std::erase(text, '\n');
    return text;
}

}  // namespace attacca::authoring
