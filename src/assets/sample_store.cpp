#include "assets/sample_store.hpp"

#include <algorithm>

namespace attacca {
namespace {

// When the page this far ahead is missing, the worker is given a batch: decoding in batches keeps its tables warm.
constexpr std::int64_t pages_in_hand = 4;
constexpr std::int64_t pages_ahead = 12;
constexpr std::size_t ring_pages_per_stream = pages_ahead + 4;
constexpr double stale_seconds = 30;
constexpr int most_slots_searched = 16;

}  // namespace

SampleStore::SampleStore(std::vector<std::shared_ptr<const Clip>> clips, std::size_t cache_bytes, std::size_t streams)
    : sources_(clips.size()), waiting_(streams * ring_pages_per_stream), finished_(streams * ring_pages_per_stream) {
    std::size_t pages = 0;
    std::size_t compressed = 0;
    for (std::size_t index = 0; index < clips.size(); ++index) {
        if (!clips[index]) continue;
        Source& source = sources_[index];
        source.clip = std::move(clips[index]);
        const ClipFacts& facts = source.clip->facts();
        source.whole = {source.clip->bytes().data(), facts.frames, facts.storage};
        bytes_fixed_ += source.clip->bytes().size();
        if (!source.clip->compressed()) continue;
        source.page_frames = static_cast<std::int64_t>(page_bytes / frame_bytes(facts.storage));
        source.slot_of_page.assign(static_cast<std::size_t>(((facts.frames - 1) / source.page_frames) + 1), no_slot);
        source.decoder = source.clip->decoder();
        pages += source.slot_of_page.size();
        ++compressed;
    }
    if (compressed == 0) return;
    kept_ = std::min(pages, cache_bytes / page_bytes);
    const std::size_t ring = std::min(streams, 2 * compressed) * ring_pages_per_stream;
    // Some of the ring is always left for the audio thread.
    most_busy_ = ring - pages_in_hand;
    slots_ = std::vector<Slot>(kept_ + ring);
    memory_ = Buffer{slots_.size() * page_bytes};
    bytes_fixed_ += ring * page_bytes;
}

void SampleStore::decode(Decoder& decoder, const Slot& slot, std::uint32_t index) const {
    const Source& source = sources_[slot.source];
    const std::int64_t first = slot.page * source.page_frames;
    decoder.read(first, std::min(source.page_frames, source.whole.frames - first), memory_of(index));
}

// Pages that came first stay, because evicting the oldest would evict a long loop just before each pass needs it.
std::uint32_t SampleStore::slot_to_reuse() {
    if (kept_in_use_ < kept_) return static_cast<std::uint32_t>(kept_in_use_++);
    for (int searched = 0; kept_ > 0 && searched < most_slots_searched; ++searched) {
        kept_hand_ = (kept_hand_ + 1) % kept_;
        const Slot& slot = slots_[kept_hand_];
        const Source& owner = sources_[slot.source];
        const bool orphan = owner.slot_of_page[slot.page] != kept_hand_;
        if (!slot.busy && (orphan || now_ - owner.last_used > stale_seconds))
            return static_cast<std::uint32_t>(kept_hand_);
    }
    do {
        ring_hand_ = (ring_hand_ + 1) % (slots_.size() - kept_);
    } while (slots_[kept_ + ring_hand_].busy);
    return static_cast<std::uint32_t>(kept_ + ring_hand_);
}

std::uint32_t SampleStore::claim(std::size_t source, std::size_t page) {
    const std::uint32_t index = slot_to_reuse();
    Slot& slot = slots_[index];
    if (slot.source != no_slot && sources_[slot.source].slot_of_page[slot.page] == index) {
        sources_[slot.source].slot_of_page[slot.page] = no_slot;
    }
    slot.source = static_cast<std::uint32_t>(source);
    slot.page = static_cast<std::uint32_t>(page);
    sources_[source].slot_of_page[page] = index;
    return index;
}

void SampleStore::collect() {
    for (Finished done{}; busy_ > 0 && finished_.try_dequeue(done); --busy_) {
        Slot& slot = slots_[done.slot];
        slot.busy = false;
        std::uint32_t& listed = sources_[slot.source].slot_of_page[slot.page];
        if (!done.filled && listed == done.slot) listed = no_slot;
    }
}

Samples SampleStore::read(std::size_t clip, std::int64_t frame) {
    Source& source = sources_[clip];
    const Samples& whole = source.whole;
    const auto offset = [&](std::int64_t frames) {
        return static_cast<std::size_t>(frames) * frame_bytes(whole.storage);
    };
    if (source.page_frames == 0) return {whole.data + offset(frame), whole.frames - frame, whole.storage};

    source.last_used = now_;
    const auto page = static_cast<std::size_t>(frame / source.page_frames);
    if (source.slot_of_page[page] != no_slot && slots_[source.slot_of_page[page]].busy) collect();
    std::uint32_t index = source.slot_of_page[page];
    if (index == no_slot || slots_[index].busy) {
        if (index != no_slot) slots_[index].overtaken.store(true, std::memory_order_relaxed);
        index = claim(clip, page);
        decode(*source.decoder, slots_[index], index);
        ++on_the_spot_;
    }
    const std::int64_t into = frame % source.page_frames;
    return {memory_of(index) + offset(into), std::min(source.page_frames - into, whole.frames - frame), whole.storage};
}

bool SampleStore::expect(std::size_t clip, std::int64_t frame, std::int64_t end) {
    Source& source = sources_[clip];
    end = std::min(end, source.whole.frames);
    if (source.page_frames == 0 || frame >= end) return false;
    source.last_used = now_;
    const auto pages =
        std::span{source.slot_of_page}.first(static_cast<std::size_t>(((end - 1) / source.page_frames) + 1));
    const auto first = static_cast<std::size_t>(frame / source.page_frames);
    const auto soon = pages.subspan(first, std::min<std::size_t>(pages_in_hand + 1, pages.size() - first));
    if (std::ranges::count(soon, no_slot) == 0) return false;

    collect();
    const std::size_t busy_before = busy_;
    for (std::size_t page = first; page < std::min(pages.size(), first + pages_ahead) && busy_ < most_busy_; ++page) {
        if (pages[page] != no_slot) continue;
        const std::uint32_t index = claim(clip, page);
        slots_[index].busy = true;
        slots_[index].overtaken.store(false, std::memory_order_relaxed);
        waiting_.try_enqueue(index);
        ++busy_;
    }
    return busy_ > busy_before;
}

void SampleStore::work() {
    for (std::uint32_t index = 0; waiting_.try_dequeue(index);) {
        const Slot& slot = slots_[index];
        Source& source = sources_[slot.source];
        bool filled = false;
        try {
            if (!slot.overtaken.load(std::memory_order_relaxed)) {
                if (!source.workers_decoder) source.workers_decoder = source.clip->decoder();
                decode(*source.workers_decoder, slot, index);
                filled = true;
            }
        } catch (const std::bad_alloc&) {
            // The audio thread has a decoder of its own, and will decode the page when it gets there.
            filled = false;
        }
        finished_.try_enqueue({index, filled});
    }
}

}  // namespace attacca
