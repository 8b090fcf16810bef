#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "codec/storage.hpp"

namespace attacca {

// Decoded frames as a library left them, planar or interleaved.
struct Channels {
    std::array<const float*, limits::channels> first{};
    int count = 0;
    std::size_t stride = 1;

    static Channels interleaved(const float* samples, int count);
};

enum class ChannelOrder : std::uint8_t { wave, vorbis };

// Writes frames as stereo, and returns them. Mono fills both sides, and surround is mixed down without its LFE.
Bytes store_stereo(const Channels& source, ChannelOrder order, std::size_t frames, Storage storage, void* into);

}  // namespace attacca
