// How packets lie in chunks.
#pragma once

#include <functional>
#include <vector>

#include "codec/demuxer.hpp"

namespace attacca {

inline std::size_t size_in_chunk(const Packet& packet) {
    return Chunk::size_field + Chunk::frames_field + packet.bytes.size();
}
// Returns where it ends.
std::byte* write_packet(const Packet& packet, std::byte* into);

// The packets of a chunk that have not been read yet.
struct PacketCursor {
    Bytes rest;
    std::int64_t frame = 0;

    // At the start of a chunk, whose bytes these are.
    static PacketCursor into(const Clip& clip, std::size_t index, Bytes chunk);
    Packet take();
};

// Gathers packets into chunks of the size that suits a bank.
class ChunkWriter {
public:
    using Sink = std::function<void(const Chunk&, Bytes)>;

    ChunkWriter(std::int64_t rate, Sink sink);

    void add(const Packet& packet);
    void finish();

private:
    std::int64_t head_frames_;
    Sink sink_;
    Chunk chunk_;
    std::vector<std::byte> bytes_;
};

// Adds a chunk to those that a clip has in memory.
void hold_chunk(Clip& clip, Chunk chunk, Bytes bytes);

}  // namespace attacca
