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

// A letter for each channel. L and R are the front pair, l and r the other speakers on each side, C is in the middle
// and - is the LFE.
using Speakers = std::array<char, limits::channels>;
// The usual speakers for so many channels, or those of a WAV's channel mask if it is not 0.
Speakers wave_speakers(int channels, std::uint32_t mask = 0);
Speakers vorbis_speakers(int channels);

// Writes frames as stereo, and returns them. Mono fills both sides, and surround is mixed down without its LFE.
Bytes store_stereo(const Channels& source, const Speakers& speakers, std::size_t frames, Storage storage, void* into);

}  // namespace attacca
