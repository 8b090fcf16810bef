#pragma once

#include <readerwriterqueue.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "assets/chunk_store.hpp"
#include "assets/dropout.hpp"
#include "assets/reader_pool.hpp"
#include "base/buffer.hpp"

namespace attacca {

// What has gone less than ideally.
struct Mishaps {
    std::uint64_t late_reads = 0;
    std::uint64_t dropouts = 0;
    std::uint64_t failed_reads = 0;

    Mishaps operator+(const Mishaps& other) const {
        return {late_reads + other.late_reads, dropouts + other.dropouts, failed_reads + other.failed_reads};
    }
};

// Has the right samples ready. Compressed clips are decoded in pages: ahead of time by a worker if there is one, and
// otherwise on the spot, so the samples never depend on timing or on what is cached, unless the disk is late.
//
// The audio thread does all the book-keeping. The worker only fills the pages that it is handed.
class SampleStore {
public:
    // Null clips are never read. `streams` is how many may be decoding at once without evicting each other's pages.
    SampleStore(std::vector<std::shared_ptr<const Clip>> clips, std::size_t cache_bytes, std::size_t streams);

    // [audio thread] One frame or more, from `frame` on, valid until the next call on the store.
    Samples read(std::size_t clip, std::int64_t frame);
    // [audio thread] Says that the clip will be read from `frame` up to `end`. True if the worker has been given work.
    bool expect(std::size_t clip, std::int64_t frame, std::int64_t end);
    // [audio thread] Likewise, for a clip that streams and might be read: only its bytes are made ready.
    bool fetch(std::size_t clip, std::int64_t frame, std::int64_t end);
    // [audio thread] Counts time for the cache, which gives up the pages of clips that have long been unused.
    void age(double seconds) { now_ += seconds; }
    // [audio thread] While this is set, reading does the worker's job rather than leave a hole.
    void wait_for_disk(bool waits) { waits_ = waits; }
    [[nodiscard]] Mishaps mishaps() const { return {on_the_spot_, dropouts_, chunks_.failed_reads()}; }
    [[nodiscard]] std::size_t bytes_cached() const { return (kept_in_use_ * page_bytes) + chunks_.bytes_in_use(); }

    // [worker] Reads every chunk, and decodes every page, that is waiting.
    void work();

    [[nodiscard]] bool decodes() const { return !slots_.empty(); }
    // What the clips and the pages for decoding ahead take, without the cache.
    [[nodiscard]] std::size_t bytes_fixed() const { return bytes_fixed_; }

private:
    static constexpr std::size_t page_bytes = 16384;
    static constexpr std::uint32_t no_slot = UINT32_MAX;

    struct Source {
        const Clip* clip = nullptr;
        Samples whole;
        std::int64_t page_frames = 0;
        std::vector<std::uint32_t> slot_of_page;
        double last_used = 0;
        std::size_t team = 0;
        Dropout dropout;

        [[nodiscard]] std::int64_t start_of(std::size_t page) const {
            return std::min(static_cast<std::int64_t>(page) * page_frames, whole.frames);
        }
    };

    // The readers of the clips that share a codec.
    struct Team {
        const Codec* codec = nullptr;
        std::size_t size = 0;
        ReaderPool own;
        ReaderPool workers;
    };

    struct Slot {
        std::uint32_t source = no_slot;
        std::uint32_t page = 0;
        // With the worker.
        bool busy = false;
        // Set when the audio thread could not wait for it.
        std::atomic<bool> overtaken{false};
    };

    struct Finished {
        std::uint32_t slot;
        bool filled;
    };

    [[nodiscard]] std::byte* memory_of(std::uint32_t slot) const { return memory_.data() + (slot * page_bytes); }
    bool decode(ReaderPool& readers, ChunkStore::View chunks, std::uint32_t index) const;
    void collect();
    std::uint32_t slot_to_reuse();
    std::uint32_t claim(std::size_t source, std::size_t page);
    bool is_decoded(const Source& source, std::size_t page);
    bool can_decode(std::size_t clip, std::size_t page);
    Samples read_page(std::size_t clip, std::int64_t frame);
    Samples read_stream(std::size_t clip, std::int64_t frame);

    std::vector<std::shared_ptr<const Clip>> clips_;
    std::vector<Source> sources_;
    std::vector<Team> teams_;
    ChunkStore chunks_;
    // First the cache, whose pages stay; then a ring for the pages that do not fit in it.
    std::vector<Slot> slots_;
    std::size_t kept_ = 0;
    std::size_t kept_in_use_ = 0;
    std::size_t kept_hand_ = 0;
    std::size_t ring_hand_ = 0;
    Buffer memory_;
    std::size_t most_busy_ = 0;
    std::size_t busy_ = 0;
    moodycamel::ReaderWriterQueue<std::uint32_t> waiting_;
    moodycamel::ReaderWriterQueue<Finished> finished_;
    std::mutex working_;
    Dropout::Scratch scratch_{};
    bool waits_ = false;
    double now_ = 0;
    std::uint64_t on_the_spot_ = 0;
    std::uint64_t dropouts_ = 0;
    std::size_t bytes_fixed_ = 0;
};

}  // namespace attacca
