#pragma once

#include <map>
#include <mutex>
#include <span>
#include "assets/chunk_store.hpp"
#include "assets/page_cache.hpp"
#include "assets/pointer_tables.hpp"

namespace attacca {

// How often reading has gone less than ideally.
struct ReadCounts {
    std::uint64_t late_reads = 0;
    std::uint64_t dropouts = 0;
    std::uint64_t failed_reads = 0;
};

// Has the right samples ready, for as long as its engine lives. Compressed clips are decoded in pages: ahead of time by
// a worker if there is one, and otherwise on the spot, so the samples never depend on timing or on what is cached,
// unless the disk is late.
//
// The audio thread does all the book-keeping. The worker only fills the pages that it is handed.
class AssetStore {
public:
    explicit AssetStore(std::size_t cache_bytes, PageCache::Keeps keeps = PageCache::Keeps::what_comes_round)
        : cache_(cache_bytes, keeps) {}

    // [any thread] An asset for each clip, which is the one that the store has if it has that audio.
    // `streams` is how many of them may be decoding at once without evicting each other's pages, and `standing_by`
    // how many more may be read but not decoded.
    std::vector<std::shared_ptr<Asset>> acquire(std::span<const std::shared_ptr<const Clip>> clips, std::size_t streams,
                                                std::size_t standing_by);
    // [any thread] Frees the assets that nobody holds.
    void sweep();
    // [any thread] Whether there is, or has been, anything to decode.
    [[nodiscard]] bool decodes() const { return ring_.size() > 0; }
    // [any thread] What the clips and the pages for decoding ahead take, without the cache.
    [[nodiscard]] std::size_t bytes_fixed() const { return bytes_held_ + (ring_.size() * Page::bytes); }

    // [audio thread] An asset is read only between these two. When its last user has gone, so have its pages.
    static void use(Asset& asset) { ++asset.users; }
    void release(Asset& asset);
    // [audio thread] One frame or more, from `frame` on, valid until the next call on the store.
    Samples read(Asset& asset, std::int64_t frame);
    // [audio thread] Says that the asset will be read from `frame` up to `end`. True if the worker has been given work.
    bool expect(Asset& asset, std::int64_t frame, std::int64_t end);
    // [audio thread] Likewise, for one that streams and might be read: only its bytes are made ready.
    bool fetch(Asset& asset, std::int64_t frame, std::int64_t end);
    // [audio thread] Counts time for the cache, which gives up the pages of assets that have long been unused.
    void age(double seconds) { cache_.tidy(now_ += seconds); }
    // [audio thread] True if the worker has been given memory to give back.
    bool shed() { return cache_.shed(); }
    // [audio thread] If it `waits`, reading does the worker's job rather than leave a hole.
    void begin_block(double seconds, bool waits);
    // [audio thread] Whether reading could find the disk late.
    [[nodiscard]] bool may_be_late() const { return !waits_ && chunks_.has_slots(); }
    // [audio thread] Whether these frames can be read now, with no hole.
    bool is_ready(const Asset& asset, std::int64_t frame, std::int64_t end);
    // Why the last read failed.
    [[nodiscard]] std::string failure();
    [[nodiscard]] ReadCounts counts() const { return {on_the_spot_, dropouts_, chunks_.failed_reads()}; }
    [[nodiscard]] std::size_t bytes_cached() const { return cache_.bytes_used() + chunks_.bytes_in_use(); }

    // For a host whose worker shares the audio thread: it has pages decoded elsewhere. This is false until one has
    // come.
    using Decoder = bool (*)(const Clip& clip, std::int64_t first, std::int64_t frames, std::byte* into);
    void decode_with(Decoder decoder) { decoder_ = decoder; }

    // [worker] Reads every chunk, and decodes every page, that is waiting. True if it has left files open.
    bool work();

private:
    std::shared_ptr<Asset> add(const std::shared_ptr<const Clip>& clip, PointerTables& tables);
    void make_room(std::span<const std::shared_ptr<Asset>> assets, std::size_t streams);

    void collect();
    Page& page_to_reuse(Asset& asset, std::size_t number);
    Page& claim(Asset& asset, std::size_t number);
    bool is_decoded(const Asset& asset, std::size_t number);
    bool can_decode(const Asset& asset, std::size_t number);
    Samples read_page(Asset& asset, std::int64_t frame);
    Samples read_stream(Asset& asset, std::int64_t frame);

    // Guards the four members after it, and growth.
    std::mutex index_lock_;
    std::map<std::uint64_t, std::shared_ptr<Asset>> assets_;
    std::map<std::pair<Format, std::string>, std::weak_ptr<Decoders>> decoders_;
    std::size_t compressed_ = 0;
    std::size_t pages_in_all_ = 0;
    std::atomic<std::size_t> bytes_held_{0};

    PageCache cache_;
    // For the pages that the cache does not keep.
    SlotPool<Page> ring_;
    WorkQueue<Page> queue_;
    ChunkStore chunks_;
    std::mutex working_;
    Decoder decoder_ = nullptr;

    Dropout::Scratch scratch_{};
    bool waits_ = false;
    double now_ = 0;
    std::uint64_t on_the_spot_ = 0;
    std::uint64_t dropouts_ = 0;
};

}  // namespace attacca
