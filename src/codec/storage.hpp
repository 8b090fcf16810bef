#pragma once

#include <cstddef>
#include <cstdint>

namespace attacca {

// How decoded audio is held. All three are interleaved stereo.
enum class Storage : std::uint8_t {
    shorts,
    // Lossy audio decodes to peaks above full scale, so it gets 6 dB of headroom.
    roomy_shorts,
    floats,
};

constexpr std::size_t frame_bytes(Storage storage) { return storage == Storage::floats ? 8 : 4; }

constexpr std::size_t bytes_in(std::int64_t frames, Storage storage) {
    return static_cast<std::size_t>(frames) * frame_bytes(storage);
}

// What a stored value is multiplied by to give a sample.
constexpr float sample_scale(Storage storage) {
    if (storage == Storage::floats) return 1;
    return storage == Storage::shorts ? 0x1p-15F : 0x1p-14F;
}

// 60 dB over full scale: no music is this loud, and sums of such samples stay finite.
inline constexpr float loudest_sample = 1000;

// Interleaved stereo.
struct Samples {
    const std::byte* data = nullptr;
    std::int64_t frames = 0;
    Storage storage = Storage::shorts;

    // Counts both channels. For what is not in a hurry.
    [[nodiscard]] float operator[](std::size_t index) const {
        if (storage == Storage::floats) return reinterpret_cast<const float*>(data)[index];
        return static_cast<float>(reinterpret_cast<const std::int16_t*>(data)[index]) * sample_scale(storage);
    }
};

}  // namespace attacca
