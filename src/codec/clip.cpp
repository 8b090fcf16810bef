#include "codec/clip.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <format>
#include <string_view>

#include <atomic>
#include "base/limits.hpp"
#include "codec/formats.hpp"
#include "codec/reader.hpp"

namespace attacca {
namespace {

using Opening = std::array<unsigned char, 12>;

Opening head_at(File& file, std::int64_t offset) {
    Opening head{};
    if (offset + std::ssize(head) > file.size() || !file.read(offset, std::as_writable_bytes(std::span{head})))
        return {};
    return head;
}

bool has(const Opening& head, std::string_view mark, std::size_t at = 0) {
    return std::memcmp(head.data() + at, mark.data(), mark.size()) == 0;
}

std::int64_t id3_size(const Opening& head) {
    std::int64_t size = 0;
    for (std::size_t at = 6; at < 10; ++at) size = (size * 128) + (head[at] & 127U);
    return size + 10;
}

}  // namespace

std::size_t Clip::chunk_holding(std::int64_t frame) const {
    const auto after = std::ranges::upper_bound(chunks, frame, {}, &Chunk::first);
    return static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - chunks.begin() - 1, 0));
}

Bytes Clip::held_chunk(std::size_t index) const {
    const Chunk& chunk = chunks[index];
    return chunk.offset < std::ssize(held) ? held.subspan(static_cast<std::size_t>(chunk.offset), chunk.size) : Bytes{};
}

bool Clip::fetch_chunk(std::size_t index, std::byte* into) const {
    const Chunk& chunk = chunks[index];
    const std::span room{into, chunk.size};
    return file->read(file_offset + chunk.offset, room) && checksum_of(room) == chunk.checksum;
}

Result<> check_channels(std::int64_t channels) {
    if (channels >= 1 && channels <= limits::channels) return {};
    return fail(std::format("it has {} channels, and the limit is {}", channels, limits::channels));
}

Result<> check_length(std::int64_t rate, std::int64_t frames) {
    if (rate < limits::lowest_rate || rate > limits::highest_rate) {
        return fail(
            std::format("its rate of {} Hz is outside {} to {} Hz", rate, limits::lowest_rate, limits::highest_rate));
    }
    if (frames <= 0) return fail("it holds no audio");
    if (static_cast<double>(frames) > limits::longest_seconds * static_cast<double>(rate)) {
        return fail("it is longer than the limit of 24 hours");
    }
    return {};
}

Result<std::shared_ptr<Clip>> clip_of_samples(ClipFacts facts) {
    if (facts.frames > limits::audio_bytes / static_cast<std::int64_t>(frame_bytes(facts.storage)))
        return fail("its samples take more than the limit of 4 GB");
    auto clip = std::make_shared<Clip>();
    clip->memory = Buffer{bytes_in(facts.frames, facts.storage)};
    clip->held = clip->memory.bytes();
    clip->facts = std::move(facts);
    return clip;
}

OpenedCodec open_codec(Format format, std::string setup) {
    constexpr std::array openers{open_raw, open_flac, open_vorbis, open_opus, open_mp3};
    const auto index = static_cast<std::size_t>(format);
    if (index >= openers.size()) return fail("its audio is in a format that this version of Attacca does not know");
    return openers[index](std::move(setup));
}

LoadedClip load_clip(File& file) {
    if (file.size() == 0) return fail("the file is empty");
    if (file.size() > limits::audio_bytes) return fail("it is larger than the limit of 4 GB");
    const Opening head = head_at(file, 0);
    const bool tagged = has(head, "ID3");
    if (has(head, "OggS")) return load_ogg(file);
    if (has(tagged ? head_at(file, id3_size(head)) : head, "fLaC")) return read_whole(file).and_then(load_flac);
    if (tagged || (head[0] == 0xFF && head[1] >= 0xE0)) return read_whole(file).and_then(load_mp3);
    if (has(head, "WAVE", 8) || has(head, "FORM")) return load_pcm(file);
    if (has(head, "version http")) return fail("it is a Git LFS pointer; fetch the audio with 'git lfs pull'");
    return fail("it is not WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 audio");
}

LoadedClip decoded_whole(const Clip& clip) {
    return clip_of_samples(clip.facts).and_then([&](const std::shared_ptr<Clip>& whole) -> LoadedClip {
        if (!clip.codec) {
            std::ranges::copy(clip.held, whole->memory.data());
            return whole;
        }
        FetchedChunks chunks{clip};
        if (Reader{*clip.codec}.read(clip, chunks, 0, clip.facts.frames, whole->memory.data())) return whole;
        return fail("it is damaged, or could not be read to its end");
    });
}

std::uint64_t new_clip_identity() {
    static std::atomic<std::uint64_t> made{0};
    return ++made;
}

}  // namespace attacca
