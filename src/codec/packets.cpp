#include "codec/packets.hpp"

#include <algorithm>

namespace attacca {
namespace {

constexpr std::size_t usual_chunk_bytes = 33000;

}  // namespace

std::byte* write_packet(const Packet& packet, std::byte* into) {
    ByteWriter header;
    header.number(packet.bytes.size(), Chunk::size_field);
    header.number(packet.frames, Chunk::frames_field);
    return std::ranges::copy(packet.bytes, std::ranges::copy(bytes_of(header.bytes), into).out).out;
}

PacketCursor PacketCursor::into(const Clip& clip, std::size_t index, Bytes chunk) {
    if (!clip.loose) return {chunk, clip.chunks[index].first};
    ByteReader reader{chunk};
    const std::int64_t late = reader.number(LooseFile::start_field) - LooseFile::bias;
    return {reader.rest(), (static_cast<std::int64_t>(index) * clip.loose->chunk_frames) + late};
}

Packet PacketCursor::take() {
    ByteReader reader{rest};
    const std::int64_t size = reader.number(Chunk::size_field);
    const std::int64_t frames = reader.number(Chunk::frames_field);
    const Packet packet{reader.take(static_cast<std::uint64_t>(size)), frame, frames};
    rest = reader.rest();
    frame += frames;
    return packet;
}

// The first chunk is short, so that a bank can keep the start of every piece in memory.
ChunkWriter::ChunkWriter(std::int64_t rate, Sink sink)
    : head_frames_(static_cast<std::int64_t>(head_seconds * static_cast<double>(rate))), sink_(std::move(sink)) {}

void ChunkWriter::add(const Packet& packet) {
    const std::size_t size = size_in_chunk(packet);
    if (chunk_.size + size > usual_chunk_bytes || (chunk_.offset == 0 && packet.start - chunk_.first >= head_frames_))
        finish();
    if (chunk_.size == 0) chunk_.first = packet.start;
    if (bytes_.size() < chunk_.size + size) bytes_.resize(std::max(chunk_.size + size, usual_chunk_bytes));
    write_packet(packet, &bytes_[chunk_.size]);
    chunk_.size += size;
}

void ChunkWriter::finish() {
    if (chunk_.size == 0) return;
    sink_(chunk_, Bytes{bytes_}.first(chunk_.size));
    chunk_ = {0, chunk_.offset + static_cast<std::int64_t>(chunk_.size)};
}

void hold_chunk(Clip& clip, Chunk chunk, Bytes bytes) {
    const std::size_t size = clip.held.size() + bytes.size();
    if (size > clip.memory.size()) {
        Buffer larger{clip.held.empty() ? size : size + (size / 2)};
        std::ranges::copy(clip.held, larger.data());
        clip.memory = std::move(larger);
    }
    std::ranges::copy(bytes, clip.memory.data() + clip.held.size());
    clip.chunks.push_back({chunk.first, std::ssize(clip.held), bytes.size()});
    clip.held = clip.memory.bytes().first(size);
}

}  // namespace attacca
