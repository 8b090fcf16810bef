#include "codec/flac_layout.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/limits.hpp"

namespace attacca {
namespace {

constexpr std::size_t longest_possible_block = 65535;

struct BitWriter {
    std::string bytes;
    unsigned free = 0;

    void put(std::uint64_t value, unsigned bits) {
        while (bits-- > 0) {
            if (free == 0) bytes += '\0';
            free = (free + 7) % 8;
            const auto bit = static_cast<unsigned>((value >> bits) & 1U);
            bytes.back() = static_cast<char>(static_cast<unsigned char>(bytes.back()) | (bit << free));
        }
    }

    // Pads to a byte, and appends the checksum of all so far.
    void put_crc(unsigned polynomial, unsigned bits) {
        free = 0;
        unsigned crc = 0;
        for (const char byte : bytes) {
            crc ^= static_cast<unsigned>(static_cast<unsigned char>(byte)) << (bits - 8);
            for (int step = 0; step < 8; ++step) crc = (crc << 1U) ^ (((crc >> (bits - 1)) & 1U) * polynomial);
        }
        put(crc, bits);
    }
};

std::string silent_frame(unsigned channels, std::size_t block, unsigned order) {
    BitWriter frame;
    // The sync code; a block size that follows; the stream's own rate.
    frame.put(0xFFF870, 24);
    frame.put(channels - 1, 4);
    // The stream's own sample size; frame number 0.
    frame.put(0, 12);
    frame.put(block - 1, 16);
    frame.put_crc(0x07, 8);
    for (unsigned channel = 0; channel < channels; ++channel) {
        // A fixed predictor of order 0, and partitions whose samples take no bits.
        frame.put(0x10, 8);
        frame.put(order, 6);
        for (unsigned partition = 0; partition < 1U << order; ++partition) frame.put(0x1E0, 9);
    }
    frame.put_crc(0x8005, 16);
    return frame.bytes;
}

}  // namespace

std::optional<FlacLayout> FlacLayout::from_setup(std::string_view setup) {
    ByteReader reader{bytes_of(setup)};
    const auto field = [&](std::size_t size) { return static_cast<unsigned>(reader.number(size)); };
    FlacLayout layout{field(3), field(1), field(1), field(2), field(1)};
    if (!reader.rest().empty()) layout.channel_mask = field(4);
    const bool sound = reader && layout.channels >= 1 && layout.channels <= limits::channels && layout.bits >= 4 &&
                       layout.bits <= 32 && layout.longest_block >= 16 && layout.highest_order <= 15;
    return sound ? std::optional{layout} : std::nullopt;
}

// Each partition holds a frame or more.
void FlacLayout::make_room_for(std::size_t block) {
    longest_block = std::max(longest_block, block);
    while (highest_order < 15 && block >> (highest_order + 1) > 0) ++highest_order;
}

std::string FlacLayout::setup() const {
    ByteWriter writer;
    writer.number(rate, 3);
    writer.number(channels, 1);
    writer.number(bits, 1);
    writer.number(std::min(longest_block, longest_possible_block), 2);
    writer.number(highest_order, 1);
    if (channel_mask != 0) writer.number(channel_mask, 4);
    return writer.bytes;
}

std::string FlacLayout::stream_header() const {
    constexpr std::size_t size = 42;
    BitWriter header{"fLaC"};
    // The last block of metadata, of 34 bytes.
    header.put(0x80000022, 32);
    header.put(longest_block, 16);
    header.put(longest_block, 16);
    header.put(0, 48);
    header.put(rate, 20);
    header.put(channels - 1, 3);
    header.put(bits - 1, 5);
    header.bytes.resize(size);
    return header.bytes;
}

std::array<std::string, 2> FlacLayout::largest_frames() const {
    return {silent_frame(channels, std::size_t{1} << highest_order, highest_order),
            silent_frame(channels, longest_block, 0)};
}

}  // namespace attacca
