#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "authoring/workers.hpp"
#include "mixer/binding.hpp"

namespace attacca::authoring {

// A store for each thread, so that scenes which play the same few seconds of a score's audio decode them once.
class Caches {
public:
    explicit Caches(const Score& score) : score_(score) {}

    std::shared_ptr<AssetStore> own() {
        constexpr std::size_t bytes_in_all = std::size_t{192} << 20;
        const std::scoped_lock lock{lock_};
        auto& [store, assets] = stores_[std::this_thread::get_id()];
        if (!store) {
            store = std::make_shared<AssetStore>(bytes_in_all / worker_count(), PageCache::Keeps::every_page);
            assets = acquire_assets(*store, score_);
        }
        return store;
    }

private:
    const Score& score_;
    std::mutex lock_;
    std::map<std::thread::id, std::pair<std::shared_ptr<AssetStore>, std::vector<std::shared_ptr<Asset>>>> stores_;
};

}  // namespace attacca::authoring
