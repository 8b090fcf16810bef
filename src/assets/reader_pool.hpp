#pragma once

#include <algorithm>
#include <vector>

#include "codec/reader.hpp"

namespace attacca {

// One thread's readers for the clips of one codec, so that a thousand clips do not need a thousand decoders.
class ReaderPool {
public:
    void fill(const Codec& codec, std::size_t count) {
        readers_.reserve(count);
        while (readers_.size() < count) readers_.push_back({Reader{codec}, 0});
    }

    // The one that left off there, or else the one that has been idle longest.
    Reader& reader_for(const Clip& clip, std::int64_t frame) {
        auto found =
            std::ranges::find_if(readers_, [&](const Entry& each) { return each.reader.goes_on_at(clip, frame); });
        if (found == readers_.end()) found = std::ranges::min_element(readers_, {}, &Entry::last_used);
        found->last_used = ++uses_;
        return found->reader;
    }

private:
    struct Entry {
        Reader reader;
        std::uint64_t last_used;
    };
    std::vector<Entry> readers_;
    std::uint64_t uses_ = 0;
};

}  // namespace attacca
