#pragma once

#include <cstddef>
#include <cstdint>

#include "codec/channels.hpp"

namespace attacca {

// Decodes any part of a clip to the same bits as playing it from the start would, and never allocates.
class Decoder {
public:
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    virtual ~Decoder() = default;

    // Frames that cannot be decoded are silent.
    void read(std::int64_t first, std::int64_t frames, std::byte* into);

protected:
    struct Block {
        std::int64_t first = 0;
        std::int64_t frames = 0;
        Channels channels;
    };

    Decoder(Storage storage, ChannelOrder order) : storage_(storage), order_(order) {}
    // Arranges for the coming blocks to be exact from `frame` on.
    virtual void seek(std::int64_t frame) = 0;
    // False at the end. The block stays valid until the next call.
    virtual bool next(Block& block) = 0;

private:
    Storage storage_;
    ChannelOrder order_;
    Block block_;
    std::int64_t resumes_at_ = -1;
};

}  // namespace attacca
