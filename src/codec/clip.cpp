#include "codec/clip.hpp"

#include <algorithm>
#include <format>

#include <atomic>
#include "base/limits.hpp"
#include "codec/fetching.hpp"
#include "codec/formats.hpp"

namespace attacca {

std::size_t Clip::chunk_count() const {
    return loose ? static_cast<std::size_t>(((facts.frames - 1) / loose->chunk_frames) + 1) : chunks.size();
}

std::size_t Clip::chunk_holding(std::int64_t frame) const {
    if (loose)
        return static_cast<std::size_t>(std::clamp<std::int64_t>(frame, 0, facts.frames - 1) / loose->chunk_frames);
    const auto after = std::ranges::upper_bound(chunks, frame, {}, &Chunk::first);
    return static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - chunks.begin() - 1, 0));
}

Bytes Clip::held_chunk(std::size_t index) const {
    if (index >= chunks.size()) return {};
    const Chunk& chunk = chunks[index];
    return chunk.offset < std::ssize(held) ? held.subspan(static_cast<std::size_t>(chunk.offset), chunk.size) : Bytes{};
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

LoadedClip load_clip(File& file) {
    return open_demuxer(file).and_then([](const std::unique_ptr<Demuxer>& demuxer) { return demuxer->load(); });
}

LoadedClip decoded_whole(const Clip& clip) {
    return clip_of_samples(clip.facts).and_then([&](const std::shared_ptr<Clip>& whole) -> LoadedClip {
        if (!clip.codec) {
            std::ranges::copy(clip.held, whole->memory.data());
            return whole;
        }
        FetchedChunks chunks{clip};
        if (Reader{*clip.codec}.read(clip, chunks, 0, clip.facts.frames, whole->memory.data())) return whole;
        return std::unexpected{chunks.error()};
    });
}

std::uint64_t new_clip_identity() {
    static std::atomic<std::uint64_t> made{0};
    return ++made;
}

}  // namespace attacca
