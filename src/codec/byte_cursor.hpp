#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <span>

namespace attacca {

// Where lseek would go, kept inside the file.
inline std::int64_t sought(std::int64_t offset, int whence, std::int64_t position, std::int64_t size) {
    if (whence == SEEK_CUR) offset += position;
    if (whence == SEEK_END) offset += size;
    return std::clamp<std::int64_t>(offset, 0, size);
}

// Memory behind the read callbacks that codec libraries ask for.
struct ByteCursor {
    std::span<const std::byte> bytes;
    std::size_t position = 0;

    std::size_t read(void* into, std::size_t wanted) {
        const std::size_t count = std::min(wanted, bytes.size() - position);
        std::memcpy(into, bytes.data() + position, count);
        position += count;
        return count;
    }
};

}  // namespace attacca
