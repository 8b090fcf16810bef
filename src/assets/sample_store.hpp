#pragma once

#include <readerwriterqueue/readerwriterqueue.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "codec/decoder.hpp"

namespace attacca {

// Interleaved stereo, valid until the next call on the store.
struct Samples {
    const std::byte* data = nullptr;
    std::int64_t frames = 0;
    Storage storage = Storage::shorts;
};

// Has the right samples ready. Compressed clips are decoded in pages: ahead of time by a worker if there is one, and
// otherwise on the spot, so the samples never depend on timing or on what is cached.
//
// The audio thread does all the book-keeping. The worker only fills the pages that it is handed.
class SampleStore {
public:
    // Null clips are never read. `streams` is how many may be decoding at once without evicting each other's pages.
    SampleStore(std::vector<std::shared_ptr<const Clip>> clips, std::size_t cache_bytes, std::size_t streams);

    // [audio thread] One frame or more, from `frame` on.
    Samples read(std::size_t clip, std::int64_t frame);
    // [audio thread] Says that the clip will be read from `frame` up to `end`. True if the worker has been given work.
    bool expect(std::size_t clip, std::int64_t frame, std::int64_t end);
    // [audio thread] Counts time for the cache, which gives up the pages of clips that have long been unused.
    void age(double seconds) { now_ += seconds; }
    [[nodiscard]] std::uint64_t pages_decoded_on_the_spot() const { return on_the_spot_; }
    [[nodiscard]] std::size_t bytes_cached() const { return kept_in_use_ * page_bytes; }

    // [worker] Decodes every page that is waiting.
    void work();

    [[nodiscard]] bool decodes() const { return !slots_.empty(); }
    // What the clips and the pages for decoding ahead take, without the cache.
    [[nodiscard]] std::size_t bytes_fixed() const { return bytes_fixed_; }

private:
    static constexpr std::size_t page_bytes = 16384;
    static constexpr std::uint32_t no_slot = UINT32_MAX;

    struct Source {
        std::shared_ptr<const Clip> clip;
        Samples whole;
        std::int64_t page_frames = 0;
        std::vector<std::uint32_t> slot_of_page;
        double last_used = 0;
        std::unique_ptr<Decoder> decoder;
        std::unique_ptr<Decoder> workers_decoder;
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
    void decode(Decoder& decoder, const Slot& slot, std::uint32_t index) const;
    void collect();
    std::uint32_t slot_to_reuse();
    std::uint32_t claim(std::size_t source, std::size_t page);

    std::vector<Source> sources_;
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
    double now_ = 0;
    std::uint64_t on_the_spot_ = 0;
    std::size_t bytes_fixed_ = 0;
};

}  // namespace attacca
