#include "assets/asset_store.hpp"

#include <algorithm>
#include <new>
#include <ranges>

namespace attacca {
namespace {

// When the page this far ahead is missing, the worker is given a batch: decoding in batches keeps its tables warm.
constexpr std::size_t pages_in_hand = 4;
constexpr std::size_t pages_ahead = 12;
constexpr std::size_t ring_pages_per_stream = pages_ahead + 4;

bool decode(ReaderPool& readers, ChunkStore::View chunks, const Asset& asset, std::size_t number, Page& page) {
    const std::int64_t first = asset.start_of(number);
    return readers.reader_for(*asset.clip, first)
        .read(*asset.clip, chunks, first, asset.start_of(number + 1) - first, page.memory);
}

std::int64_t page_frames_of(const Clip& clip) {
    return static_cast<std::int64_t>(Page::bytes / frame_bytes(clip.facts.storage));
}

std::size_t page_count(const Clip& clip) {
    return clip.codec ? static_cast<std::size_t>((clip.facts.frames - 1) / page_frames_of(clip)) + 1 : 0;
}

std::size_t chunks_to_fetch(const Clip& clip) { return clip.streams() ? clip.chunk_count() : 0; }

}  // namespace

std::shared_ptr<Asset> AssetStore::add(const std::shared_ptr<const Clip>& clip, PointerTables& tables) {
    const auto asset = std::make_shared<Asset>();
    asset->clip = asset->source = clip;
    if (clip->codec) {
        asset->page_frames = page_frames_of(*clip);
        asset->tables = tables.memory();
        asset->pages = tables.take<Page>(page_count(*clip));
        asset->chunks = tables.take<ChunkSlot>(chunks_to_fetch(*clip));
        asset->workers_chunks = tables.take<ChunkSlot>(chunks_to_fetch(*clip));
        std::weak_ptr<Decoders>& known = decoders_[{clip->codec->format, clip->codec->setup}];
        asset->decoders = known.lock();
        if (!asset->decoders) known = asset->decoders = std::make_shared<Decoders>(clip->codec);
    }
    assets_.emplace(clip->identity, asset);
    compressed_ += clip->codec ? 1 : 0;
    pages_in_all_ += asset->pages.size();
    bytes_held_ += clip->held.size();
    return asset;
}

void AssetStore::make_room(std::span<const std::shared_ptr<Asset>> assets, std::size_t streams) {
    for (const auto& asset : assets) {
        if (!asset->decoders) continue;
        // One to spare, for a pass that starts while the last still rings.
        const std::size_t wanted = std::min(static_cast<std::size_t>(asset->decoders.use_count()) + 1, streams);
        asset->decoders->audio_threads.fill(*asset->decoders->codec, wanted);
        asset->decoders->wanted = std::max(asset->decoders->wanted.load(), wanted);
    }
    cache_.reserve(pages_in_all_);
    ring_.reserve(std::min(streams, 2 * compressed_) * ring_pages_per_stream, Page::bytes);
}

std::vector<std::shared_ptr<Asset>> AssetStore::acquire(std::span<const std::shared_ptr<const Clip>> clips,
                                                        std::size_t streams, std::size_t standing_by) {
    std::vector<std::shared_ptr<Asset>> assets;
    assets.reserve(clips.size());
    {
        const std::scoped_lock lock{index_lock_};
        std::size_t entries = 0;
        for (const auto& clip : clips) {
            if (!assets_.contains(clip->identity)) entries += page_count(*clip) + (2 * chunks_to_fetch(*clip));
        }
        PointerTables tables{entries};
        for (const auto& clip : clips) {
            const auto known = assets_.find(clip->identity);
            assets.push_back(known != assets_.end() ? known->second : add(clip, tables));
        }
        make_room(assets, streams);
        chunks_.reserve(assets, streams + standing_by);
    }
    for (std::size_t index = 0; index < clips.size(); ++index) {
        if (!clips[index]->streams()) continue;
        const std::scoped_lock lock{working_};
        assets[index]->source = clips[index];
    }
    return assets;
}

void AssetStore::sweep() {
    std::vector<std::shared_ptr<Asset>> unused;
    const std::scoped_lock lock{index_lock_};
    std::erase_if(assets_, [&](const auto& entry) {
        const std::shared_ptr<Asset>& asset = entry.second;
        if (asset.use_count() > 1 || asset->orders.load(std::memory_order_acquire) > 0) return false;
        compressed_ -= asset->decoders ? 1 : 0;
        pages_in_all_ -= asset->pages.size();
        bytes_held_ -= asset->clip->held.size();
        unused.push_back(asset);
        return true;
    });
    std::erase_if(decoders_, [](const auto& entry) { return entry.second.expired(); });
}

void AssetStore::release(Asset& asset) {
    if (--asset.users > 0 || !asset.was_needed) return;
    cache_.forget(asset);
    ChunkStore::release(asset);
}

void AssetStore::begin_block(double seconds, bool waits) {
    waits_ = waits;
    chunks_.expect_gaps(waits ? 0 : seconds);
}

Page& AssetStore::page_to_reuse(Asset& asset, std::size_t number) {
    if (Page* kept = cache_.take(asset, now_)) return *kept;
    // Uncompressed audio is bound by memory, and the page that has just been played is still near the processor.
    Page* played = waits_ && number >= 2 && asset.clip->format() == Format::raw ? asset.pages[number - 2] : nullptr;
    if (played != nullptr && !played->cached && !played->busy) return *played;
    if (Page* fresh = ring_.take_new()) return *fresh;
    while (true) {
        if (Page& page = ring_.next_used(); !page.busy) return page;
    }
}

Page& AssetStore::claim(Asset& asset, std::size_t number) {
    if (Page* late = asset.pages[number]) cache_.vacate(*late);
    Page& page = page_to_reuse(asset, number);
    cache_.vacate(page);
    asset.last_used = now_;
    asset.was_needed = true;
    page.asset = &asset;
    page.number = number;
    return *(asset.pages[number] = &page);
}

void AssetStore::collect() {
    queue_.collect([&](Page& page, bool filled) {
        if (page.asset == nullptr) return cache_.put_back(page);
        if (filled) return;
        page.asset->pages_claimed -= std::min<std::size_t>(page.asset->pages_claimed, 1);
        cache_.vacate(page);
    });
}

bool AssetStore::is_decoded(const Asset& asset, std::size_t number) {
    Page* const& page = asset.pages[number];
    if (page != nullptr && page->busy) collect();
    return page != nullptr && !page->busy;
}

bool AssetStore::can_decode(const Asset& asset, std::size_t number) {
    return !asset.clip->streams() || chunks_.has(asset, asset.start_of(number), asset.start_of(number + 1));
}

Samples AssetStore::read_page(Asset& asset, std::int64_t frame) {
    const std::size_t number = asset.page_of(frame);
    if (!is_decoded(asset, number)) {
        if (Page* late = asset.pages[number]) late->overtaken.store(true, std::memory_order_relaxed);
        decode(asset.decoders->audio_threads, {asset, false}, asset, number, claim(asset, number));
        ++on_the_spot_;
    }
    asset.last_used = now_;
    const Storage storage = asset.clip->facts.storage;
    return {asset.pages[number]->memory + bytes_in(frame - asset.start_of(number), storage),
            asset.start_of(number + 1) - frame, storage};
}

Samples AssetStore::read_stream(Asset& asset, std::int64_t frame) {
    const std::size_t page = asset.page_of(frame);
    const auto playable = [&](std::size_t which) { return is_decoded(asset, which) || can_decode(asset, which); };
    const std::int64_t end = asset.start_of(page + 1);
    for (int attempt = 0; waits_ && attempt < 2 && !playable(page); ++attempt) {
        // The moment moves on a little, so that all else counts as older.
        now_ += 1e-9;
        chunks_.want(asset, asset.start_of(page), end, now_);
        work();
    }
    if (!playable(page)) {
        if (asset.dropout.miss(frame, now_)) ++dropouts_;
        scratch_.fill(0);
        return {reinterpret_cast<const std::byte*>(scratch_.data()), Dropout::ramp, Storage::floats};
    }
    const bool near_end = waits_ || end - frame <= Dropout::ramp;
    if (!waits_ && near_end && end < asset.clip->facts.frames && !playable(page + 1)) asset.dropout.foresee(end, now_);
    Samples samples = read_page(asset, frame);
    // It stops in time to see whether the next page has come.
    if (!near_end) samples.frames -= Dropout::ramp;
    return asset.dropout.shape(samples, frame, now_, scratch_);
}

Samples AssetStore::read(Asset& asset, std::int64_t frame) {
    const Clip& clip = *asset.clip;
    if (asset.page_frames == 0)
        return {clip.held.data() + bytes_in(frame, clip.facts.storage), clip.facts.frames - frame, clip.facts.storage};
    return clip.streams() ? read_stream(asset, frame) : read_page(asset, frame);
}

bool AssetStore::is_ready(const Asset& asset, std::int64_t frame, std::int64_t end) {
    end = std::min(end + Dropout::ramp, asset.clip->facts.frames);
    if (!asset.clip->streams() || frame >= end) return true;
    return std::ranges::all_of(std::views::iota(asset.page_of(frame), asset.page_of(end - 1) + 1),
                               [&](std::size_t page) { return is_decoded(asset, page) || can_decode(asset, page); });
}

std::string AssetStore::failure() {
    const std::scoped_lock lock{working_};
    return chunks_.failure();
}

bool AssetStore::fetch(Asset& asset, std::int64_t frame, std::int64_t end) {
    if (!asset.clip->streams()) return false;
    const auto ahead = static_cast<std::int64_t>(ChunkStore::seconds_ahead * asset.clip->facts.rate);
    // One page more than is played, because reading looks for the next page before it ends one.
    const std::size_t stop = std::min(asset.page_of(std::min(end, frame + ahead)) + 2, asset.pages.size());
    const auto stays = [](const Page* page) { return page != nullptr && page->cached && !page->busy; };
    std::size_t number = asset.page_of(frame);
    while (number < stop && stays(asset.pages[number])) ++number;
    return number < stop && chunks_.want(asset, asset.start_of(number), asset.start_of(stop), now_);
}

bool AssetStore::expect(Asset& asset, std::int64_t frame, std::int64_t end) {
    end = std::min(end, asset.clip->facts.frames);
    if (asset.page_frames == 0 || frame >= end) return false;
    if (asset.cached) asset.last_used = now_;
    const auto pages = std::span{asset.pages}.first(asset.page_of(end - 1) + 1);
    const std::size_t first = asset.page_of(frame);
    if (!std::ranges::contains(pages.subspan(first, std::min(pages_in_hand + 1, pages.size() - first)), nullptr))
        return false;
    collect();
    // Some of the ring is always left for the audio thread.
    const std::size_t most_busy = std::min(ring_.size() - pages_in_hand, WorkQueue<Page>::capacity);
    const std::size_t busy_before = queue_.busy();
    const std::size_t stop = std::min(pages.size(), first + pages_ahead);
    for (std::size_t number = first; number < stop && queue_.busy() < most_busy; ++number) {
        if (pages[number] != nullptr) continue;
        if (!can_decode(asset, number)) break;
        Page& page = claim(asset, number);
        page.overtaken.store(false, std::memory_order_relaxed);
        queue_.order(page);
    }
    return queue_.busy() > busy_before;
}

bool AssetStore::work() {
    const std::scoped_lock lock{working_};
    chunks_.work();
    queue_.work([&](Page& page, const Asset& asset, std::size_t number) {
        if (page.overtaken.load(std::memory_order_relaxed)) return false;
        const std::int64_t first = asset.start_of(number);
        if (decoder_ != nullptr && asset.clip->format() != Format::raw)
            return decoder_(*asset.clip, first, asset.start_of(number + 1) - first, page.memory);
        try {
            Decoders& decoders = *asset.decoders;
            decoders.workers.fill(*decoders.codec, decoders.wanted);
            return decode(decoders.workers, {asset, true}, asset, number, page);
        } catch (const std::bad_alloc&) {
            // The audio thread has a decoder of its own, and will decode the page when it gets there.
            return false;
        }
    });
    cache_.work();
    return chunks_.has_open_files();
}

}  // namespace attacca
