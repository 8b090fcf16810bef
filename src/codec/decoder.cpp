#include "codec/decoder.hpp"

#include <algorithm>
#include <cstring>

namespace attacca {

void Decoder::read(std::int64_t first, std::int64_t frames, std::byte* into) {
    if (first != resumes_at_) {
        seek(first);
        block_ = {};
    }
    const std::int64_t end = first + frames;
    resumes_at_ = end;
    for (std::int64_t at = first; at < end;) {
        if (at >= block_.first + block_.frames) {
            if (!next(block_)) block_ = {end, 0, {}};
            if (block_.first <= at) continue;
        }
        const bool gap = at < block_.first;
        const auto count = static_cast<std::size_t>(std::min(end, block_.first + (gap ? 0 : block_.frames)) - at);
        if (gap) {
            std::memset(into, 0, count * frame_bytes(storage_));
        } else {
            store_stereo(block_.channels, order_, static_cast<std::size_t>(at - block_.first), count, storage_, into);
        }
        into += count * frame_bytes(storage_);
        at += static_cast<std::int64_t>(count);
    }
}

}  // namespace attacca
