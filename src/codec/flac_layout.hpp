#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "codec/storage.hpp"

namespace attacca {

// All that a decoder must know of a FLAC stream, and so all that two streams must have in common to share one.
struct FlacLayout {
    unsigned rate = 0;
    unsigned channels = 0;
    unsigned bits = 0;
    std::size_t longest_block = 16;
    // Of the partitions of the residual. libFLAC always has room for 6.
    unsigned highest_order = 6;
    // As a WAV's, or 0. A setup without one is shorter.
    std::uint32_t channel_mask = 0;

    static std::optional<FlacLayout> from_setup(std::string_view setup);
    void make_room_for(std::size_t block);
    [[nodiscard]] std::string setup() const;
    [[nodiscard]] Storage storage() const { return bits <= 16 && channels <= 2 ? Storage::shorts : Storage::floats; }

    // The start of a file with this layout.
    [[nodiscard]] std::string stream_header() const;
    // libFLAC's buffers grow with the block and with the partition order. These silent frames bring both to full size.
    [[nodiscard]] std::array<std::string, 2> largest_frames() const;
};

}  // namespace attacca
