#include "assets/page_cache.hpp"

#include "base/platform.hpp"

namespace attacca {
namespace {

// A longer file is cached only once it has come round.
constexpr std::int64_t short_seconds = 64;
constexpr double stale_seconds = 30;

Page* pop(Page*& list) { return list != nullptr ? std::exchange(list, list->next_free) : nullptr; }

}  // namespace

// In doublings, so that file after file does not make block after block.
void PageCache::reserve(std::size_t pages) {
    const std::size_t size = pool_.size();
    if (size < std::min(pages, budget_)) pool_.reserve(std::min(std::max(pages, 2 * size), budget_), Page::bytes);
}

Page* PageCache::take(Asset& asset, double now) {
    if (now - asset.last_used > stale_seconds) asset.pages_claimed = 0;
    const ClipFacts& facts = asset.clip->facts;
    const bool has_come_round = ++asset.pages_claimed > asset.pages.size();
    if (!asset.cached && keeps_ == Keeps::what_comes_round) {
        if (facts.frames > short_seconds * facts.rate && !has_come_round) return nullptr;
        if (promised_ + asset.pages.size() > budget_) return nullptr;
        promised_ += asset.pages.size();
        asset.cached = true;
        asset.next_cached = std::exchange(assets_, &asset);
    }
    if (cold_ == nullptr && shed_.load(std::memory_order_relaxed) != nullptr)
        cold_ = shed_.exchange(nullptr, std::memory_order_acquire);
    Page* page = pop(warm_ != nullptr ? warm_ : cold_);
    if (page == nullptr) page = pool_.take_new();
    if (page == nullptr) return nullptr;
    page->cached = true;
    ++in_use_;
    return page;
}

void PageCache::vacate(Page& page) {
    Asset* asset = std::exchange(page.asset, nullptr);
    if (asset == nullptr) return;
    asset->pages[page.number] = nullptr;
    if (!page.busy) put_back(page);
}

void PageCache::put_back(Page& page) {
    if (!page.cached) return;
    page.next_free = std::exchange(warm_, &page);
    --in_use_;
}

void PageCache::forget(Asset& asset) {
    for (Page* page : asset.pages) {
        if (page != nullptr) vacate(*page);
    }
    asset.pages_claimed = 0;
    if (!std::exchange(asset.cached, false)) return;
    Asset** link = &assets_;
    while (*link != &asset) link = &(*link)->next_cached;
    *link = asset.next_cached;
    promised_ -= asset.pages.size();
    has_left_music_ = true;
}

void PageCache::tidy(double now) {
    if (now < next_tidy_) return;
    next_tidy_ = now + 1;
    for (Asset* next = assets_; next != nullptr;) {
        Asset& asset = *std::exchange(next, next->next_cached);
        if (now - asset.last_used > stale_seconds) forget(asset);
    }
}

bool PageCache::shed() {
    if (!has_left_music_ || shedding_.load(std::memory_order_relaxed) != nullptr) return false;
    has_left_music_ = false;
    shedding_.store(std::exchange(warm_, nullptr), std::memory_order_release);
    return true;
}

void PageCache::work() {
    Page* const first = shedding_.exchange(nullptr, std::memory_order_acquire);
    if (first == nullptr) return;
    Page* last = first;
    for (Page* page = first; page != nullptr; page = page->next_free) {
        give_back(page->memory, Page::bytes);
        last = page;
    }
    last->next_free = shed_.exchange(nullptr, std::memory_order_acquire);
    shed_.store(first, std::memory_order_release);
}

}  // namespace attacca
