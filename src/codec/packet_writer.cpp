#include <algorithm>

#include "codec/formats.hpp"

namespace attacca {
namespace {

constexpr std::size_t usual_chunk_bytes = 33000;
// The first chunk is short, so that a bank can keep the start of every piece in memory.
constexpr std::int64_t heads_in_a_second = 4;

}  // namespace

PacketWriter::PacketWriter(std::int64_t rate, std::int64_t expected_bytes) : head_frames_(rate / heads_in_a_second) {
    clip_->memory = Buffer{static_cast<std::size_t>(expected_bytes + (expected_bytes / 32) + 256)};
}

void PacketWriter::add(Bytes packet, std::int64_t frames) {
    ByteWriter header;
    header.number(packet.size(), Chunk::size_field);
    header.number(frames, Chunk::frames_field);
    const std::size_t size = header.bytes.size() + packet.size();
    if (size_ + size > clip_->memory.size()) {
        Buffer larger{2 * (size_ + size)};
        std::copy_n(clip_->memory.data(), size_, larger.data());
        clip_->memory = std::move(larger);
    }
    std::vector<Chunk>& chunks = clip_->chunks;
    if (chunks.empty() || chunks.back().size + size > usual_chunk_bytes ||
        (chunks.size() == 1 && frames_ >= head_frames_)) {
        chunks.push_back({frames_, static_cast<std::int64_t>(size_)});
    }
    std::ranges::copy(packet, std::ranges::copy(bytes_of(header.bytes), clip_->memory.data() + size_).out);
    chunks.back().size += size;
    size_ += size;
    frames_ += frames;
}

std::shared_ptr<const Clip> PacketWriter::finish(ClipFacts facts, std::shared_ptr<const Codec> codec,
                                                 std::int64_t skipped) {
    for (Chunk& chunk : clip_->chunks) chunk.first -= skipped;
    clip_->facts = std::move(facts);
    clip_->codec = std::move(codec);
    clip_->held = clip_->memory.bytes().first(size_);
    return std::move(clip_);
}

}  // namespace attacca
