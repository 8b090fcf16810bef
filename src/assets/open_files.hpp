#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include "codec/fetching.hpp"

namespace attacca {

// The worker's place in each file that it is reading. Only those in use are open, however many a score has.
class OpenFiles {
public:
    [[nodiscard]] bool empty() const { return entries_.empty(); }

    ChunkFetcher& fetcher_for(const std::shared_ptr<const Clip>& clip) {
        if (entries_.size() >= most_open && !entries_.contains(clip->identity))
            entries_.erase(
                std::ranges::min_element(entries_, {}, [](const auto& each) { return each.second.last_use; }));
        Entry& entry = entries_[clip->identity];
        if (!entry.clip || entry.clip->file != clip->file) {
            entry.fetcher = std::make_unique<ChunkFetcher>(*clip);
            entry.clip = clip;
        }
        entry.last_use = ++uses_;
        entry.used_at = now_;
        return *entry.fetcher;
    }

    // Rendering offline passes through files faster than the clock can tell, so the turns are counted too.
    void close_idle() {
        constexpr std::chrono::seconds idle{10};
        now_ = std::chrono::steady_clock::now();
        const std::uint64_t turns = 256 + (16 * entries_.size());
        std::erase_if(entries_, [&](const auto& each) {
            const Entry& entry = each.second;
            return entry.clip.use_count() == 1 || now_ - entry.used_at > idle || uses_ - entry.last_use > turns;
        });
    }

private:
    // Some systems allow a program only 256.
    static constexpr std::size_t most_open = 160;

    struct Entry {
        std::shared_ptr<const Clip> clip;
        std::unique_ptr<ChunkFetcher> fetcher;
        std::uint64_t last_use = 0;
        std::chrono::steady_clock::time_point used_at;
    };

    std::map<std::uint64_t, Entry> entries_;
    std::uint64_t uses_ = 0;
    std::chrono::steady_clock::time_point now_;
};

}  // namespace attacca
