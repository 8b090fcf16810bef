#include <fmt/format.h>
#include <sndfile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <vector>

#include "base/limits.hpp"
#include "codec/byte_cursor.hpp"
#include "codec/decoder.hpp"
#include "codec/formats.hpp"

namespace attacca {
namespace {

constexpr std::int64_t batch_frames = 8192;
// 60 dB over full scale: no music is this loud, and sums of such samples stay finite.
constexpr float loudest_sample = 1000;

class PcmClip final : public Clip {
public:
    PcmClip(Buffer samples, ClipFacts facts) : samples_(std::move(samples)) { facts_ = std::move(facts); }

    [[nodiscard]] std::span<const std::byte> bytes() const override { return samples_.bytes(); }
    [[nodiscard]] bool compressed() const override { return false; }
    [[nodiscard]] std::unique_ptr<Decoder> decoder() const override { return nullptr; }

private:
    Buffer samples_;
};

struct FileCursor {
    File& file;
    std::int64_t position = 0;

    static FileCursor& of(void* user) { return *static_cast<FileCursor*>(user); }

    static SF_VIRTUAL_IO callbacks() {
        return {
            .get_filelen = [](void* user) -> sf_count_t { return of(user).file.size(); },
            .seek = [](sf_count_t offset, int whence, void* user) -> sf_count_t {
                return of(user).position = sought(offset, whence, of(user).position, of(user).file.size());
            },
            .read = [](void* into, sf_count_t wanted, void* user) -> sf_count_t {
                FileCursor& cursor = of(user);
                const std::int64_t count = std::min<std::int64_t>(wanted, cursor.file.size() - cursor.position);
                const std::span room{static_cast<std::byte*>(into), static_cast<std::size_t>(count)};
                if (count <= 0 || !cursor.file.read(cursor.position, room)) return 0;
                cursor.position += count;
                return count;
            },
            .write = nullptr,
            .tell = [](void* user) -> sf_count_t { return of(user).position; },
        };
    }
};

using Handle = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

Result<Handle> open(FileCursor& cursor, SF_INFO& info) {
    // libsndfile keeps the outcome of opening in variables of its own that all threads share.
    static std::mutex opening;
    const std::scoped_lock lock{opening};
    SF_VIRTUAL_IO callbacks = FileCursor::callbacks();
    Handle handle{sf_open_virtual(&callbacks, SFM_READ, &info, &cursor), sf_close};
    if (!handle && std::string_view{sf_strerror(nullptr)}.find("unimplemented") != std::string_view::npos) {
        return fail(
            "its samples are of a kind that cannot be read, such as whole numbers of over 32 bits; export it as "
            "16-bit, 24-bit or float");
    }
    if (!handle) return fail(fmt::format("it cannot be read as WAV or AIFF: {}", sf_strerror(nullptr)));
    return handle;
}

SF_CHUNK_ITERATOR* find_chunk(SNDFILE* handle, std::string_view id, SF_CHUNK_INFO& chunk) {
    chunk.id_size = static_cast<unsigned>(id.copy(std::data(chunk.id), id.size()));
    SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(handle, &chunk);
    return found != nullptr && sf_get_chunk_size(found, &chunk) == SF_ERR_NO_ERROR ? found : nullptr;
}

// libsndfile shortens a file whose data is missing, and says so only in its log.
bool cut_short(SNDFILE* handle, std::int64_t file_size) {
    // Writers that cannot seek back leave a size at or near the largest.
    constexpr unsigned unknown_size = 0x7F000000;
    return std::ranges::any_of(std::array{"data", "SSND"}, [&](const char* id) {
        SF_CHUNK_INFO chunk{};
        return find_chunk(handle, id, chunk) != nullptr && chunk.datalen > file_size && chunk.datalen < unknown_size;
    });
}

void read_loop(SNDFILE* handle, ClipFacts& facts) {
    SF_INSTRUMENT instrument{};
    if (sf_command(handle, SFC_GET_INSTRUMENT, &instrument, sizeof instrument) == SF_TRUE &&
        instrument.loop_count > 0 && instrument.loops[0].end > 1) {
        adopt_loop(facts, {instrument.loops[0].start, instrument.loops[0].end});
    }
}

bool fits_shorts(const SF_INFO& info) {
    constexpr std::array narrow{SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_ULAW, SF_FORMAT_ALAW};
    return info.channels <= 2 && std::ranges::count(narrow, info.format & SF_FORMAT_SUBMASK) > 0;
}

Result<Buffer> room_for(const ClipFacts& facts) {
    const auto size = static_cast<std::size_t>(facts.frames) * frame_bytes(facts.storage);
    if (size > limits::audio_bytes) return fail("its samples take more than the limit of 4 GB");
    return Buffer{size};
}

Result<> read_samples(SNDFILE* handle, const SF_INFO& info, Storage storage, const Buffer& into) {
    constexpr const char* unreadable = "it could not be read to its end";
    if (storage == Storage::shorts && info.channels == 2) {
        if (sf_readf_short(handle, into.as<short>(), info.frames) != info.frames) return fail(unreadable);
        return {};
    }
    std::vector<float> batch;
    for (std::int64_t at = 0; at < info.frames; at += batch_frames) {
        const std::int64_t frames = std::min(batch_frames, info.frames - at);
        batch.resize(static_cast<std::size_t>(frames * info.channels));
        if (sf_readf_float(handle, batch.data(), frames) != frames) return fail(unreadable);
        const auto faulty = [](float sample) { return !(std::abs(sample) <= loudest_sample); };
        if (std::ranges::count_if(batch, faulty) > 0) {
            return fail(fmt::format("frame {} is not a number, or is far over full scale; export the file again",
                                    at + ((std::ranges::find_if(batch, faulty) - batch.begin()) / info.channels)));
        }
        store_stereo(Channels::interleaved(batch.data(), info.channels), ChannelOrder::wave, 0,
                     static_cast<std::size_t>(frames), storage,
                     into.data() + (static_cast<std::size_t>(at) * frame_bytes(storage)));
    }
    return {};
}

}  // namespace

LoadedClip decoded_whole(const Clip& clip) {
    ClipFacts facts = clip.facts();
    facts.slow_to_wake = false;
    return room_for(facts).map([&](Buffer samples) -> std::shared_ptr<const Clip> {
        clip.decoder()->read(0, facts.frames, samples.data());
        return std::make_shared<PcmClip>(std::move(samples), std::move(facts));
    });
}

LoadedClip load_pcm(File& file) {
    FileCursor cursor{file};
    SF_INFO info{};
    const auto handle = open(cursor, info);
    if (!handle) return pass_on(handle);
    if (const auto layout = check_layout(info.samplerate, info.channels, info.frames); !layout) return pass_on(layout);
    if (cut_short(handle->get(), file.size()))
        return fail("it is cut short: its header promises more audio than it holds");

    ClipFacts facts;
    facts.rate = info.samplerate;
    facts.frames = info.frames;
    facts.storage = fits_shorts(info) ? Storage::shorts : Storage::floats;
    read_loop(handle->get(), facts);
    auto samples = room_for(facts);
    if (!samples) return pass_on(samples);
    if (const auto read = read_samples(handle->get(), info, facts.storage, *samples); !read) return pass_on(read);
    return std::make_shared<PcmClip>(std::move(*samples), std::move(facts));
}

}  // namespace attacca
