#include "assets/chunk_store.hpp"

#include <algorithm>
#include <format>
#include <new>

namespace attacca {
namespace {

// A chunk that has not been asked for in this long has been played.
constexpr double unwanted_seconds = 0.1;
constexpr std::size_t most_bytes = std::size_t{512} << 20;
// So that a bank which is packed again finds that its chunks still fit.
constexpr std::size_t size_step = 4096;

// The chunks that the frames need and the clip does not hold.
std::pair<std::size_t, std::size_t> chunks_for(const Clip& clip, std::int64_t first, std::int64_t end) {
    std::size_t begin = clip.chunk_to_start(first);
    const std::size_t stop = clip.chunk_holding(end - 1) + 1;
    while (begin < stop && !clip.held_chunk(begin).empty()) ++begin;
    return {begin, stop};
}

void vacate(ChunkSlot& slot) {
    if (Asset* asset = std::exchange(slot.asset, nullptr)) asset->chunks[slot.number] = nullptr;
}

}  // namespace

Bytes ChunkStore::View::chunk(std::size_t index) {
    const std::span<ChunkSlot*> slots = for_worker_ ? asset_.workers_chunks : asset_.chunks;
    const ChunkSlot* slot = index < slots.size() ? slots[index] : nullptr;
    if (slot == nullptr || (for_worker_ ? slot->written != std::pair{asset_.clip->identity, index} : slot->busy))
        return {};
    return {slot->memory, slot->size};
}

void ChunkStore::reserve(std::span<const std::shared_ptr<Asset>> assets, std::size_t streams) {
    std::size_t chunks = 0;
    std::size_t most_at_once = 0;
    std::size_t bytes = 0;
    for (const auto& asset : assets) {
        const Clip& clip = *asset->clip;
        if (!clip.streams()) continue;
        chunks += clip.chunk_count();
        const auto window = clip.codec->pre_roll() + static_cast<std::int64_t>(1.5 * seconds_ahead * clip.facts.rate);
        if (clip.loose) {
            most_at_once = std::max(most_at_once, clip.chunk_holding(window + clip.loose->overhang) + 3);
            bytes = std::max(bytes, clip.loose->chunk_room);
            continue;
        }
        for (std::size_t first = 0, last = 0; last < clip.chunks.size(); ++last) {
            while (clip.chunks[last].first - clip.chunks[first].first > window) ++first;
            most_at_once = std::max(most_at_once, last - first + 2);
            bytes = std::max(bytes, clip.chunks[last].size);
        }
    }
    if (chunks == 0) return;
    bytes = (bytes + size_step - 1) / size_step * size_step;
    slots_.reserve(std::min({chunks, streams * most_at_once, most_bytes / bytes}), bytes);
}

void ChunkStore::collect() {
    // It will be asked for again, so a disk that comes back is heard again.
    queue_.collect([&](ChunkSlot& slot, bool filled) {
        if (filled) return;
        vacate(slot);
        ++failed_reads_;
    });
}

void ChunkStore::expect_gaps(double seconds) { gap_ = std::max(seconds, gap_ - (seconds / 8)); }

bool ChunkStore::has(const Asset& asset, std::int64_t first, std::int64_t end) {
    collect();
    const auto [begin, stop] = chunks_for(*asset.clip, first, end);
    return std::ranges::all_of(std::span{asset.chunks}.subspan(begin, stop - begin),
                               [](const ChunkSlot* slot) { return slot != nullptr && !slot->busy; });
}

// Memory that has never been used costs nothing, so a stale slot comes before a new one.
ChunkSlot* ChunkStore::slot_to_reuse(std::size_t bytes, double now) {
    constexpr std::size_t searched_first = 64;
    ChunkSlot* oldest = nullptr;
    for (std::size_t searched = 0; searched < slots_.used(); ++searched) {
        if (ChunkSlot* fresh = searched == searched_first ? slots_.take_new(bytes) : nullptr) return fresh;
        ChunkSlot& slot = slots_.next_used();
        if (slot.busy || slot.capacity < bytes) continue;
        if (slot.asset == nullptr || now - slot.last_wanted > unwanted_seconds + (2 * gap_)) return &slot;
        if (slot.last_wanted < (oldest == nullptr ? now : oldest->last_wanted)) oldest = &slot;
    }
    ChunkSlot* fresh = slots_.take_new(bytes);
    return fresh != nullptr ? fresh : oldest;
}

bool ChunkStore::want(Asset& asset, std::int64_t first, std::int64_t end, double now) {
    collect();
    bool asked = false;
    for (auto [chunk, stop] = chunks_for(*asset.clip, first, end); chunk < stop; ++chunk) {
        if (asset.chunks[chunk] == nullptr) {
            if (queue_.busy() == WorkQueue<ChunkSlot>::capacity) break;
            ChunkSlot* slot = slot_to_reuse(asset.clip->chunk_room(chunk), now);
            if (slot == nullptr) break;
            vacate(*slot);
            asset.was_needed = true;
            slot->asset = &asset;
            slot->number = chunk;
            asset.chunks[chunk] = slot;
            queue_.order(*slot);
            asked = true;
        }
        asset.chunks[chunk]->last_wanted = now;
    }
    return asked;
}

void ChunkStore::release(Asset& asset) {
    for (ChunkSlot* slot : asset.chunks) {
        if (slot != nullptr) vacate(*slot);
    }
}

void ChunkStore::work() {
    files_.close_idle();
    queue_.work([&](ChunkSlot& slot, Asset& asset, std::size_t number) {
        slot.written = {};
        try {
            const Result<std::size_t> size = files_.fetcher_for(asset.source).fetch(number, slot.memory);
            const auto& loose = asset.clip->loose;
            if (!size) failure_ = (loose ? std::format("cannot play '{}': ", loose->path) : "") + size.error().message;
            if (!size) return false;
            slot.size = *size;
        } catch (const std::bad_alloc&) {
            return false;
        }
        slot.written = {asset.clip->identity, number};
        asset.workers_chunks[number] = &slot;
        return true;
    });
}

}  // namespace attacca
