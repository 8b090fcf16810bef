#include "assets/chunk_store.hpp"

#include <algorithm>

namespace attacca {
namespace {

// A chunk that has not been asked for in this long has been played.
constexpr double unwanted_seconds = 0.1;
constexpr std::size_t most_bytes = std::size_t{512} << 20;

}  // namespace

Bytes ChunkStore::View::chunk(std::size_t index) {
    if (index >= slots_.size() || slots_[index] == none) return {};
    return store_.memory_.bytes().subspan(slots_[index] * store_.slot_bytes_, clip_.chunks[index].size);
}

ChunkStore::ChunkStore(std::span<const std::shared_ptr<const Clip>> clips, std::size_t streams)
    : streams_(clips.size()) {
    std::size_t chunks = 0;
    std::size_t most_at_once = 0;
    for (std::size_t index = 0; index < clips.size(); ++index) {
        const Clip* clip = streams_[index].clip = clips[index].get();
        if (clip == nullptr || !clip->streams()) continue;
        Stream& stream = streams_[index];
        stream.ordered = stream.ready = stream.written = std::vector<std::uint32_t>(clip->chunks.size(), none);
        chunks += clip->chunks.size();
        const auto window =
            clip->codec->pre_roll() + static_cast<std::int64_t>(1.25 * seconds_ahead * clip->facts.rate);
        for (std::size_t first = 0, last = 0; last < clip->chunks.size(); ++last) {
            while (clip->chunks[last].first - clip->chunks[first].first > window) ++first;
            most_at_once = std::max(most_at_once, last - first + 2);
            slot_bytes_ = std::max(slot_bytes_, clip->chunks[last].size);
        }
    }
    if (chunks == 0) return;
    slots_.resize(std::min({chunks, streams * most_at_once, most_bytes / slot_bytes_}));
    workers_slots_.resize(slots_.size());
    memory_ = Buffer{slots_.size() * slot_bytes_};
    waiting_ = moodycamel::ReaderWriterQueue<Order>{slots_.size()};
    finished_ = moodycamel::ReaderWriterQueue<Order>{slots_.size()};
}

std::pair<std::size_t, std::size_t> ChunkStore::span_of(std::size_t clip, std::int64_t first, std::int64_t end) const {
    const Clip& audio = *streams_[clip].clip;
    std::size_t begin = audio.chunk_holding(first - audio.codec->pre_roll());
    const std::size_t stop = audio.chunk_holding(end - 1) + 1;
    while (begin < stop && !audio.held_chunk(begin).empty()) ++begin;
    return {begin, stop};
}

void ChunkStore::collect() {
    for (Order done; finished_.try_dequeue(done);) {
        slots_[done.slot].busy = false;
        Stream& stream = streams_[done.clip];
        if (done.filled) {
            stream.ready[done.chunk] = done.slot;
            continue;
        }
        // It will be asked for again, so a disk that comes back is heard again.
        stream.ordered[done.chunk] = none;
        slots_[done.slot] = {};
        ++failed_reads_;
    }
}

bool ChunkStore::has(std::size_t clip, std::int64_t first, std::int64_t end) {
    collect();
    const auto [begin, stop] = span_of(clip, first, end);
    return std::ranges::count(std::span{streams_[clip].ready}.subspan(begin, stop - begin), none) == 0;
}

// Memory that has never been used costs nothing, so a stale slot comes before a new one.
std::uint32_t ChunkStore::slot_to_reuse(double now) {
    const bool full = in_use_ == slots_.size();
    std::uint32_t oldest = none;
    for (std::size_t searched = 0; searched < (full ? in_use_ : std::min<std::size_t>(in_use_, 64)); ++searched) {
        hand_ = (hand_ + 1) % in_use_;
        const Slot& slot = slots_[hand_];
        if (slot.busy) continue;
        if (slot.order.clip == none || now - slot.last_wanted > unwanted_seconds)
            return static_cast<std::uint32_t>(hand_);
        if (slot.last_wanted < (oldest == none ? now : slots_[oldest].last_wanted))
            oldest = static_cast<std::uint32_t>(hand_);
    }
    return full ? oldest : static_cast<std::uint32_t>(in_use_++);
}

bool ChunkStore::want(std::size_t clip, std::int64_t first, std::int64_t end, double now) {
    collect();
    bool asked = false;
    for (auto [chunk, stop] = span_of(clip, first, end); chunk < stop; ++chunk) {
        std::uint32_t index = streams_[clip].ordered[chunk];
        if (index == none) {
            index = slot_to_reuse(now);
            if (index == none) break;
            Slot& slot = slots_[index];
            if (const Order old = slot.order; old.clip != none)
                streams_[old.clip].ordered[old.chunk] = streams_[old.clip].ready[old.chunk] = none;
            slot = {{index, static_cast<std::uint32_t>(clip), static_cast<std::uint32_t>(chunk)}, true};
            streams_[clip].ordered[chunk] = index;
            asked = waiting_.try_enqueue(slot.order);
        }
        slots_[index].last_wanted = now;
    }
    return asked;
}

void ChunkStore::work() {
    for (Order order; waiting_.try_dequeue(order);) {
        const Order old = std::exchange(workers_slots_[order.slot], order);
        if (old.clip != none && streams_[old.clip].written[old.chunk] == order.slot)
            streams_[old.clip].written[old.chunk] = none;
        Stream& stream = streams_[order.clip];
        order.filled = stream.clip->fetch_chunk(order.chunk, memory_.data() + (order.slot * slot_bytes_));
        if (order.filled) stream.written[order.chunk] = order.slot;
        finished_.try_enqueue(order);
    }
}

}  // namespace attacca
