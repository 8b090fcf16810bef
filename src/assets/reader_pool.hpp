#pragma once

#include <atomic>
#include <memory>
#include <vector>
#include "codec/reader.hpp"

namespace attacca {

// One thread's readers for the clips of one codec, so that a thousand clips do not need a thousand decoders.
class ReaderPool {
public:
    // [one thread at a time] It may run while another thread reads.
    void fill(const Codec& codec, std::size_t count) {
        while (entries_.size() < count) {
            entries_.push_back(std::make_unique<Entry>(Reader{codec}, newest_.load(std::memory_order_relaxed)));
            newest_.store(entries_.back().get(), std::memory_order_release);
        }
    }

    // The one that left off there, or else the one that has been idle longest.
    Reader& reader_for(const Clip& clip, std::int64_t frame) {
        Entry* found = newest_.load(std::memory_order_acquire);
        for (Entry* each = found; each != nullptr; each = each->older) {
            const bool goes_on = each->reader.goes_on_at(clip, frame);
            if (goes_on || each->last_used <= found->last_used) found = each;
            if (goes_on) break;
        }
        found->last_used = ++uses_;
        return found->reader;
    }

private:
    struct Entry {
        Reader reader;
        Entry* older;
        std::uint64_t last_used = 0;
    };

    std::vector<std::unique_ptr<Entry>> entries_;
    std::atomic<Entry*> newest_{nullptr};
    std::uint64_t uses_ = 0;
};

}  // namespace attacca
