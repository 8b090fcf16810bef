#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <vector>

#include "codec/channels.hpp"
#include "codec/formats.hpp"
#include "codec/sound_file.hpp"

namespace attacca {
namespace {

constexpr std::int64_t batch_frames = 8192;

bool fits_shorts(const SF_INFO& info) {
    constexpr std::array narrow{SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_ULAW, SF_FORMAT_ALAW};
    return info.channels <= 2 && std::ranges::count(narrow, info.format & SF_FORMAT_SUBMASK) > 0;
}

Result<> read_samples(SNDFILE* handle, const SF_INFO& info, const Speakers& speakers, Storage storage,
                      const Buffer& into) {
    constexpr const char* unreadable = "it could not be read to its end";
    if (storage == Storage::shorts && info.channels == 2) {
        if (sf_readf_short(handle, into.as<short>(), info.frames) != info.frames) return fail(unreadable);
        return {};
    }
    std::vector<float> batch;
    for (std::int64_t at = 0; at < info.frames; at += batch_frames) {
        const std::int64_t frames = std::min<std::int64_t>(batch_frames, info.frames - at);
        batch.resize(static_cast<std::size_t>(frames * info.channels));
        if (sf_readf_float(handle, batch.data(), frames) != frames) return fail(unreadable);
        const auto faulty = [](float sample) { return !(std::abs(sample) <= loudest_sample); };
        if (std::ranges::count_if(batch, faulty) > 0) {
            return fail(std::format("frame {} is not a number, or is far over full scale; export the file again",
                                    at + ((std::ranges::find_if(batch, faulty) - batch.begin()) / info.channels)));
        }
        store_stereo(Channels::interleaved(batch.data(), info.channels), speakers, static_cast<std::size_t>(frames),
                     storage, into.data() + bytes_in(at, storage));
    }
    return {};
}

}  // namespace

LoadedClip load_pcm(File& file) {
    SF_INFO info{};
    const SoundFile sound{file, info};
    if (sound.cause().find("unimplemented") != std::string::npos) {
        return fail(
            "its samples are of a kind that cannot be read, such as whole numbers of over 32 bits; export it as "
            "16-bit, 24-bit or float");
    }
    if (sound.get() == nullptr) return fail(std::format("it cannot be read as WAV or AIFF: {}", sound.cause()));

    ClipFacts facts{info.samplerate, info.frames, fits_shorts(info) ? Storage::shorts : Storage::floats};
    std::uint32_t channel_mask = 0;
    return check_channels(info.channels)
        .and_then([&] { return check_length(facts.rate, facts.frames); })
        .and_then([&] { return adopt_iff_chunks(facts, channel_mask, file); })
        .and_then([&] { return clip_of_samples(facts); })
        .and_then([&](const std::shared_ptr<Clip>& clip) {
            return read_samples(sound.get(), info, wave_speakers(info.channels, channel_mask), facts.storage,
                                clip->memory)
                .transform([&] { return std::shared_ptr<const Clip>{clip}; });
        });
}

}  // namespace attacca
