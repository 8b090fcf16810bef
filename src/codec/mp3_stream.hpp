#pragma once

#include <mpg123.h>

#include "base/files.hpp"

namespace attacca {

inline constexpr std::size_t mp3_header_size = 4;
inline constexpr const char* no_mp3_audio = "it starts like an MP3 file, but holds no MP3 audio";

// mpg123, reading one of our files.
class Mp3Stream {
public:
    Mp3Stream(FileCursor from, long flags) : input(from), state_(mpg123_new(nullptr, nullptr)) {
        if (state_ == nullptr) throw std::bad_alloc{};
        mpg123_param(state_, MPG123_FLAGS, flags | MPG123_QUIET | MPG123_FORCE_FLOAT, 0);
        mpg123_param(state_, MPG123_INDEX_SIZE, 0, 0);
        mpg123_replace_reader_handle(state_, on_read, [](void*, off_t, int) -> off_t { return -1; }, nullptr);
        int encoding = 0;
        open = mpg123_open_handle(state_, this) == MPG123_OK &&
               mpg123_getformat(state_, &rate, &channels, &encoding) == MPG123_OK && encoding == MPG123_ENC_FLOAT_32;
    }
    Mp3Stream(const Mp3Stream&) = delete;
    Mp3Stream& operator=(const Mp3Stream&) = delete;
    ~Mp3Stream() { mpg123_delete(state_); }

    [[nodiscard]] mpg123_handle* get() const { return state_; }

    [[nodiscard]] long state(mpg123_state key) const {
        long value = -1;
        mpg123_getstate(state_, key, &value, nullptr);
        return value;
    }

    FileCursor input;
    bool open = false;
    long rate = 0;
    int channels = 0;

private:
    static mpg123_ssize_t on_read(void* user, void* into, std::size_t size) {
        return static_cast<mpg123_ssize_t>(static_cast<Mp3Stream*>(user)->input.read(into, size));
    }

    mpg123_handle* state_;
};

// The bits of a header that hold the version, the layer and the rate; and whether it is mono.
inline std::pair<std::int64_t, bool> kind_of(Bytes frame) {
    const auto header = static_cast<std::uint32_t>(ByteReader{frame, std::endian::big}.number(mp3_header_size));
    return {header & 0xFFFE0C00U, (header & 0xC0U) == 0xC0U};
}

}  // namespace attacca
