#pragma once

#include <readerwriterqueue.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "codec/reader.hpp"

namespace attacca {

// Has the compressed bytes of streaming clips ready, in memory of a fixed size.
//
// The audio thread chooses which chunk goes in which slot, and the worker reads it from disk. Each keeps a table of its
// own of what is where, and only the worker writes to a slot, so neither can see one change under it.
class ChunkStore {
public:
    // How far ahead of the music the disk is read.
    static constexpr double seconds_ahead = 1;

    ChunkStore(std::span<const std::shared_ptr<const Clip>> clips, std::size_t streams);

    class View final : public ChunkSource {
    public:
        View(const ChunkStore& store, std::span<const std::uint32_t> slots, const Clip& clip)
            : store_(store), slots_(slots), clip_(clip) {}
        Bytes chunk(std::size_t index) override;

    private:
        const ChunkStore& store_;
        std::span<const std::uint32_t> slots_;
        const Clip& clip_;
    };

    // [audio thread] Whether these frames of the clip can be decoded now.
    [[nodiscard]] bool has(std::size_t clip, std::int64_t first, std::int64_t end);
    // [audio thread] Keeps or orders what is needed to decode them. True if the worker has been given work.
    bool want(std::size_t clip, std::int64_t first, std::int64_t end, double now);
    // [audio thread] Valid for what `has` has just confirmed.
    [[nodiscard]] View view(std::size_t clip) const { return {*this, streams_[clip].ready, *streams_[clip].clip}; }
    [[nodiscard]] std::uint64_t failed_reads() const { return failed_reads_; }
    [[nodiscard]] std::size_t bytes_in_use() const { return in_use_ * slot_bytes_; }

    // [worker]
    void work();
    [[nodiscard]] View workers_view(std::size_t clip) const {
        return {*this, streams_[clip].written, *streams_[clip].clip};
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    // Each table has a slot, or none, for each chunk.
    struct Stream {
        const Clip* clip = nullptr;
        std::vector<std::uint32_t> ordered;
        std::vector<std::uint32_t> ready;
        std::vector<std::uint32_t> written;
    };
    struct Order {
        std::uint32_t slot = none;
        std::uint32_t clip = none;
        std::uint32_t chunk = 0;
        bool filled = false;
    };
    struct Slot {
        Order order;
        bool busy = false;
        double last_wanted = 0;
    };

    // The chunks that the frames need and the clip does not hold.
    [[nodiscard]] std::pair<std::size_t, std::size_t> span_of(std::size_t clip, std::int64_t first,
                                                              std::int64_t end) const;
    std::uint32_t slot_to_reuse(double now);
    void collect();

    std::vector<Stream> streams_;
    std::size_t slot_bytes_ = 0;
    std::vector<Slot> slots_;
    std::vector<Order> workers_slots_;
    Buffer memory_;
    std::size_t in_use_ = 0;
    std::size_t hand_ = 0;
    moodycamel::ReaderWriterQueue<Order> waiting_;
    moodycamel::ReaderWriterQueue<Order> finished_;
    std::uint64_t failed_reads_ = 0;
};

}  // namespace attacca
