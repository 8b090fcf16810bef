#pragma once

#include <cstddef>
#include <cstdint>

#include "codec/clip.hpp"

namespace attacca {

// Where a reader gets those chunks of a clip that the clip does not hold.
class ChunkSource {
public:
    // Empty if it is not to be had.
    virtual Bytes chunk(std::size_t index) = 0;

protected:
    ~ChunkSource() = default;
};

// Decodes any part of any clip of one codec, to the same bits as playing it from the start would. It never allocates.
class Reader {
public:
    explicit Reader(const Codec& codec) : decoder_(codec.decoder()) {}

    // False if a chunk was not to be had. Frames that cannot be decoded are silent.
    bool read(const Clip& clip, ChunkSource& source, std::int64_t first, std::int64_t frames, std::byte* into);
    [[nodiscard]] bool goes_on_at(const Clip& clip, std::int64_t frame) const {
        return clip_ == &clip && identity_ == clip.identity && resumes_at_ == frame;
    }

private:
    // What is left of the current chunk.
    [[nodiscard]] Bytes rest(ChunkSource& source) const;
    Bytes take_packet(Bytes rest);
    bool seek(ChunkSource& source, std::int64_t frame);

    std::unique_ptr<PacketDecoder> decoder_;
    const Clip* clip_ = nullptr;
    // Another clip may have been given the address of one that is gone.
    std::uint64_t identity_ = 0;
    std::int64_t resumes_at_ = 0;
    // The next packet, and the frame on which it starts. What was decoded last ends there.
    std::size_t chunk_ = 0;
    std::size_t offset_ = 0;
    std::int64_t frame_ = 0;
    Bytes decoded_;
};

}  // namespace attacca
