#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/result.hpp"

namespace attacca {

// The packets of an Ogg file's audio stream, unwrapped so that any of them can be decoded at once.
struct OggStream {
    struct Packet {
        std::uint32_t offset = 0;
        std::uint32_t size = 0;
        // The file's granule position, or -1. `place_packets` replaces it with the frame that the packet ends on.
        std::int64_t end = -1;
    };

    bool is_opus = false;
    std::vector<unsigned char> data;
    std::vector<Packet> headers;
    std::vector<Packet> packets;

    [[nodiscard]] const unsigned char* bytes_of(const Packet& packet) const { return data.data() + packet.offset; }
    // The packet that holds a frame, or the number of packets if none does.
    [[nodiscard]] std::size_t packet_holding(std::int64_t frame) const;

    // Gives each packet its end from the frames that each yields, and returns the stream's length. Packets of
    // negative length hold no audio and are dropped. `skipped` frames at the start are not part of the audio.
    std::int64_t place_packets(std::span<const int> lengths, std::int64_t skipped);
};

Result<OggStream> read_ogg(std::span<const std::byte> file);

}  // namespace attacca
