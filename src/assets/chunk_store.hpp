#pragma once

#include <span>
#include "assets/open_files.hpp"
#include "assets/slot_pool.hpp"
#include "assets/work_queue.hpp"

namespace attacca {

// Has the compressed bytes of streaming clips ready, in memory of a fixed size.
//
// The audio thread chooses which chunk goes in which slot, and the worker reads it from disk. Each keeps a table of its
// own of what is where, and only the worker writes to a slot, so neither can see one change under it.
class ChunkStore {
public:
    // How far ahead of the music the disk is read.
    static constexpr double seconds_ahead = 1;

    class View final : public ChunkSource {
    public:
        View(const Asset& asset, bool for_worker) : asset_(asset), for_worker_(for_worker) {}
        Bytes chunk(std::size_t index) override;

    private:
        const Asset& asset_;
        bool for_worker_;
    };

    // [one thread at a time] Makes room for `streams` of these assets to play at once.
    void reserve(std::span<const std::shared_ptr<Asset>> assets, std::size_t streams);

    // [audio thread] Whether these frames of the asset can be decoded now.
    [[nodiscard]] bool has(const Asset& asset, std::int64_t first, std::int64_t end);
    // [audio thread] Keeps or orders what is needed to decode them. True if the worker has been given work.
    bool want(Asset& asset, std::int64_t first, std::int64_t end, double now);
    // [audio thread] Says how long the block is, and so how long it may be between two calls of `want` for one chunk.
    void expect_gaps(double seconds);
    [[nodiscard]] bool has_slots() const { return slots_.size() > 0; }
    // [audio thread] Frees the asset's slots for others.
    static void release(Asset& asset);
    [[nodiscard]] std::uint64_t failed_reads() const { return failed_reads_; }
    [[nodiscard]] std::size_t bytes_in_use() const { return slots_.bytes_used(); }

    // [worker]
    void work();
    [[nodiscard]] bool has_open_files() const { return !files_.empty(); }
    [[nodiscard]] const std::string& failure() const { return failure_; }

private:
    ChunkSlot* slot_to_reuse(std::size_t bytes, double now);
    void collect();

    SlotPool<ChunkSlot> slots_;
    WorkQueue<ChunkSlot> queue_;
    std::uint64_t failed_reads_ = 0;
    double gap_ = 0;

    OpenFiles files_;
    std::string failure_;
};

}  // namespace attacca
