#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace attacca {

using Bytes = std::span<const std::byte>;

inline Bytes bytes_of(std::string_view text) { return std::as_bytes(std::span{text}); }
inline Bytes bytes_at(const void* data, std::size_t size) { return {static_cast<const std::byte*>(data), size}; }
inline std::string_view text_of(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

// Reading past the end gives zeros and nothing, and is remembered, so a parser can check once.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes, std::endian order = std::endian::little) : rest_(bytes), order_(order) {}

    explicit operator bool() const { return !overrun_; }
    [[nodiscard]] Bytes rest() const { return rest_; }

    Bytes take(std::uint64_t size) {
        overrun_ |= size > rest_.size();
        const Bytes taken = overrun_ ? Bytes{} : rest_.first(static_cast<std::size_t>(size));
        rest_ = overrun_ ? Bytes{} : rest_.subspan(taken.size());
        return taken;
    }

    // Of up to 7 bytes, or the bits of 8.
    std::int64_t number(std::size_t size) {
        const Bytes bytes = take(size);
        std::uint64_t value = 0;
        for (std::size_t index = 0; index < bytes.size(); ++index) {
            const std::byte next = bytes[order_ == std::endian::big ? index : size - 1 - index];
            value = (value << 8U) | std::to_integer<std::uint64_t>(next);
        }
        return static_cast<std::int64_t>(value);
    }

    // Text that follows its length.
    std::string_view text(std::size_t length_size = 4) {
        return text_of(take(static_cast<std::uint64_t>(number(length_size))));
    }

private:
    Bytes rest_;
    std::endian order_;
    bool overrun_ = false;
};

// Writes what a little-endian ByteReader reads.
struct ByteWriter {
    std::string bytes;

    template <class Whole>
    void number(Whole value, std::size_t size) {
        for (std::size_t index = 0; index < size; ++index)
            bytes += static_cast<char>(static_cast<std::uint64_t>(value) >> (8 * index));
    }

    void text(std::string_view text) {
        number(text.size(), 4);
        bytes += text;
    }
};

}  // namespace attacca
