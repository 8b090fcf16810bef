#pragma once

#include <atomic>
#include <memory>
#include <span>
#include "assets/dropout.hpp"
#include "assets/reader_pool.hpp"
#include "codec/clip.hpp"

namespace attacca {

struct Asset;

// Decoded audio.
struct Page {
    static constexpr std::size_t bytes = 16384;

    std::byte* memory = nullptr;
    std::size_t capacity = 0;
    Page* next = nullptr;
    // Null while it holds nothing.
    Asset* asset = nullptr;
    std::size_t number = 0;
    bool cached = false;
    // In a list of the cache's free pages.
    Page* next_free = nullptr;
    // With the worker.
    bool busy = false;
    // Set when the audio thread could not wait for it.
    std::atomic<bool> overtaken{false};
};

// Compressed audio that has been read from disk.
struct ChunkSlot {
    std::byte* memory = nullptr;
    std::size_t capacity = 0;
    ChunkSlot* next = nullptr;
    // The audio thread's: what it has ordered into the slot.
    Asset* asset = nullptr;
    std::size_t number = 0;
    bool busy = false;
    double last_wanted = 0;
    // The worker's: the identity of the clip, and the number of the chunk, that it has put there.
    std::pair<std::uint64_t, std::size_t> written{};
    std::size_t size = 0;
};

// The decoders of the clips that share a codec.
struct Decoders {
    std::shared_ptr<const Codec> codec;
    std::atomic<std::size_t> wanted{0};
    ReaderPool audio_threads;
    ReaderPool workers;
};

// One audio file in an engine, with where its decoded pages and its chunks are.
struct Asset {
    std::shared_ptr<const Clip> clip;
    std::shared_ptr<Decoders> decoders;
    // 0 for a clip that needs no decoding.
    std::int64_t page_frames = 0;
    // Where the three tables below lie.
    std::shared_ptr<void> tables;

    // The audio thread's.
    std::span<Page*> pages;
    std::span<ChunkSlot*> chunks;
    std::size_t users = 0;
    // Until then its tables have not been touched, and need not be looked at.
    bool was_needed = false;
    double last_used = 0;
    // How many pages it has needed since it was last left.
    std::size_t pages_claimed = 0;
    // It has room in the cache, and is in that list.
    bool cached = false;
    Asset* next_cached = nullptr;
    Dropout dropout;

    // The worker's. `source` is the clip of the score that was loaded last.
    std::span<ChunkSlot*> workers_chunks;
    std::shared_ptr<const Clip> source;
    // It is not freed while the worker has any.
    std::atomic<std::size_t> orders{0};

    [[nodiscard]] std::size_t page_of(std::int64_t frame) const {
        return static_cast<std::size_t>(frame / page_frames);
    }

    [[nodiscard]] std::int64_t start_of(std::size_t page) const {
        return std::min(static_cast<std::int64_t>(page) * page_frames, clip->facts.frames);
    }
};

}  // namespace attacca
