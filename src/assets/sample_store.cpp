#include "assets/sample_store.hpp"

#include <algorithm>
#include <map>

namespace attacca {
namespace {

// When the page this far ahead is missing, the worker is given a batch: decoding in batches keeps its tables warm.
constexpr std::size_t pages_in_hand = 4;
constexpr std::size_t pages_ahead = 12;
constexpr std::size_t ring_pages_per_stream = pages_ahead + 4;
constexpr double stale_seconds = 30;
constexpr int most_slots_searched = 16;

}  // namespace

SampleStore::SampleStore(std::vector<std::shared_ptr<const Clip>> clips, std::size_t cache_bytes, std::size_t streams)
    : clips_(std::move(clips)),
      sources_(clips_.size()),
      chunks_(clips_, streams),
      waiting_(streams * ring_pages_per_stream),
      finished_(streams * ring_pages_per_stream) {
    std::map<std::pair<Format, std::string_view>, std::size_t> teams;
    std::size_t pages = 0;
    std::size_t compressed = 0;
    for (std::size_t index = 0; index < clips_.size(); ++index) {
        if (!clips_[index]) continue;
        Source& source = sources_[index];
        source.clip = clips_[index].get();
        const ClipFacts& facts = source.clip->facts;
        source.whole = {source.clip->held.data(), facts.frames, facts.storage};
        bytes_fixed_ += source.clip->held.size();
        const Codec* codec = source.clip->codec.get();
        if (codec == nullptr) continue;
        source.page_frames = static_cast<std::int64_t>(page_bytes / frame_bytes(facts.storage));
        source.slot_of_page.assign(static_cast<std::size_t>(((facts.frames - 1) / source.page_frames) + 1), no_slot);
        source.team = teams.try_emplace({codec->format, codec->setup}, teams.size()).first->second;
        // One to spare, for a pass that starts while the last still rings.
        if (source.team == teams_.size()) teams_.push_back({codec, 1, {}, {}});
        teams_[source.team].size = std::min(teams_[source.team].size + 1, streams);
        pages += source.slot_of_page.size();
        ++compressed;
    }
    if (compressed == 0) return;
    for (Team& team : teams_) team.own.fill(*team.codec, team.size);
    kept_ = std::min(pages, cache_bytes / page_bytes);
    const std::size_t ring = std::min(streams, 2 * compressed) * ring_pages_per_stream;
    // Some of the ring is always left for the audio thread.
    most_busy_ = ring - pages_in_hand;
    slots_ = std::vector<Slot>(kept_ + ring);
    memory_ = Buffer{slots_.size() * page_bytes};
    bytes_fixed_ += ring * page_bytes;
}

bool SampleStore::decode(ReaderPool& readers, ChunkStore::View chunks, std::uint32_t index) const {
    const Slot& slot = slots_[index];
    const Source& source = sources_[slot.source];
    const std::int64_t first = source.start_of(slot.page);
    return readers.reader_for(*source.clip, first)
        .read(*source.clip, chunks, first, source.start_of(slot.page + 1) - first, memory_of(index));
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

bool SampleStore::is_decoded(const Source& source, std::size_t page) {
    const std::uint32_t& index = source.slot_of_page[page];
    if (index != no_slot && slots_[index].busy) collect();
    return index != no_slot && !slots_[index].busy;
}

bool SampleStore::can_decode(std::size_t clip, std::size_t page) {
    const Source& source = sources_[clip];
    return !source.clip->streams() || chunks_.has(clip, source.start_of(page), source.start_of(page + 1));
}

Samples SampleStore::read_page(std::size_t clip, std::int64_t frame) {
    Source& source = sources_[clip];
    source.last_used = now_;
    const auto page = static_cast<std::size_t>(frame / source.page_frames);
    if (!is_decoded(source, page)) {
        const std::uint32_t late = source.slot_of_page[page];
        if (late != no_slot) slots_[late].overtaken.store(true, std::memory_order_relaxed);
        decode(teams_[source.team].own, chunks_.view(clip), claim(clip, page));
        ++on_the_spot_;
    }
    const Storage storage = source.whole.storage;
    return {memory_of(source.slot_of_page[page]) + bytes_in(frame - source.start_of(page), storage),
            source.start_of(page + 1) - frame, storage};
}

Samples SampleStore::read_stream(std::size_t clip, std::int64_t frame) {
    Source& source = sources_[clip];
    const auto page = static_cast<std::size_t>(frame / source.page_frames);
    const auto playable = [&](std::size_t which) { return is_decoded(source, which) || can_decode(clip, which); };
    const std::int64_t end = source.start_of(page + 1);
    for (int attempt = 0; waits_ && attempt < 2 && !playable(page); ++attempt) {
        // The moment moves on a little, so that all else counts as older.
        now_ += 1e-9;
        chunks_.want(clip, source.start_of(page), end, now_);
        work();
    }
    if (!playable(page)) {
        if (source.dropout.miss(frame, now_)) ++dropouts_;
        scratch_.fill(0);
        return {reinterpret_cast<const std::byte*>(scratch_.data()), Dropout::ramp, Storage::floats};
    }
    const bool near_end = end - frame <= Dropout::ramp;
    if (!waits_ && near_end && end < source.whole.frames && !playable(page + 1)) source.dropout.foresee(end, now_);
    Samples samples = read_page(clip, frame);
    // It stops in time to see whether the next page has come.
    if (!near_end) samples.frames -= Dropout::ramp;
    return source.dropout.shape(samples, frame, now_, scratch_);
}

Samples SampleStore::read(std::size_t clip, std::int64_t frame) {
    const Source& source = sources_[clip];
    const Samples& whole = source.whole;
    if (source.page_frames == 0)
        return {whole.data + bytes_in(frame, whole.storage), whole.frames - frame, whole.storage};
    return source.clip->streams() ? read_stream(clip, frame) : read_page(clip, frame);
}

bool SampleStore::fetch(std::size_t clip, std::int64_t frame, std::int64_t end) {
    const Source& source = sources_[clip];
    const auto page_of = [&](std::int64_t at) { return static_cast<std::size_t>(at / source.page_frames); };
    const auto ahead = static_cast<std::int64_t>(ChunkStore::seconds_ahead * source.clip->facts.rate);
    // One page more than is played, because reading looks for the next page before it ends one.
    const std::size_t stop = std::min(page_of(std::min(end, frame + ahead)) + 2, source.slot_of_page.size());
    std::size_t page = page_of(frame);
    while (page < stop && source.slot_of_page[page] < kept_ && !slots_[source.slot_of_page[page]].busy) ++page;
    if (page >= stop) return false;
    return chunks_.want(clip, source.start_of(page), source.start_of(stop), now_);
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
        if (!can_decode(clip, page)) break;
        const std::uint32_t index = claim(clip, page);
        slots_[index].busy = true;
        slots_[index].overtaken.store(false, std::memory_order_relaxed);
        waiting_.try_enqueue(index);
        ++busy_;
    }
    return busy_ > busy_before;
}

void SampleStore::work() {
    const std::scoped_lock lock{working_};
    chunks_.work();
    for (std::uint32_t index = 0; waiting_.try_dequeue(index);) {
        const Slot& slot = slots_[index];
        Team& team = teams_[sources_[slot.source].team];
        bool filled = false;
        try {
            if (!slot.overtaken.load(std::memory_order_relaxed)) {
                team.workers.fill(*team.codec, team.size);
                filled = decode(team.workers, chunks_.workers_view(slot.source), index);
            }
        } catch (const std::bad_alloc&) {
            // The audio thread has a decoder of its own, and will decode the page when it gets there.
            filled = false;
        }
        finished_.try_enqueue({index, filled});
    }
}

}  // namespace attacca
