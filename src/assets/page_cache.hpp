#pragma once

#include <atomic>
#include "assets/asset.hpp"
#include "assets/slot_pool.hpp"

namespace attacca {

// Keeps decoded audio where that pays: all of a file or none, for files that fit and are likely to come round. Files
// that came first stay, because evicting the oldest page would evict a long loop just before each pass needs it.
//
// All but `reserve` and `work` is for the audio thread.
class PageCache {
public:
    // An audit plays the same few seconds of each file again and again, so it keeps any page that there is room for.
    enum class Keeps : std::uint8_t { what_comes_round, every_page };

    PageCache(std::size_t bytes, Keeps keeps) : budget_(bytes / Page::bytes), keeps_(keeps) {}

    // [one thread at a time] The store's assets have this many pages in all.
    void reserve(std::size_t pages);
    // A page for the asset to keep, or null.
    Page* take(Asset& asset, double now);
    // Takes a page from its asset. One of the cache's is then free, unless the worker has it.
    void vacate(Page& page);
    // Takes back a page that was vacated while the worker had it.
    void put_back(Page& page);
    void forget(Asset& asset);
    // Forgets the assets that have long been unused.
    void tidy(double now);
    // Hands the free pages to the worker, which gives their memory back. True if there were any.
    bool shed();
    [[nodiscard]] std::size_t bytes_used() const { return in_use_ * Page::bytes; }

    // [worker]
    void work();

private:
    const std::size_t budget_;
    const Keeps keeps_;
    SlotPool<Page> pool_;
    std::size_t promised_ = 0;
    std::size_t in_use_ = 0;
    Asset* assets_ = nullptr;
    double next_tidy_ = 0;

    // Lists of free pages: those that still have their memory, on their way to the worker and back, and without it.
    Page* warm_ = nullptr;
    std::atomic<Page*> shedding_{nullptr};
    std::atomic<Page*> shed_{nullptr};
    Page* cold_ = nullptr;
    bool has_left_music_ = false;
};

}  // namespace attacca
