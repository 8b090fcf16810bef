#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>
#include "base/buffer.hpp"

namespace attacca {

// Slots of memory that one thread adds to while the audio thread uses them. They last as long as the pool.
// A Slot has the members `memory`, `capacity` and `next`.
template <class Slot>
class SlotPool {
public:
    // [one thread at a time] Sees to it that there are `count` slots of at least `bytes`.
    void reserve(std::size_t count, std::size_t bytes) {
        const std::size_t missing = count - std::min(count, size(bytes));
        if (missing == 0) return;
        auto block = std::make_unique<Block>(missing, bytes);
        for (std::size_t index = 0; index < missing; ++index) {
            block->slots[index].memory = block->memory.data() + (index * bytes);
            block->slots[index].capacity = bytes;
        }
        block->older = newest_.load(std::memory_order_relaxed);
        newest_.store(blocks_.emplace_back(std::move(block)).get(), std::memory_order_release);
    }

    // [any thread] How many slots hold at least `bytes`.
    [[nodiscard]] std::size_t size(std::size_t bytes = 0) const {
        std::size_t count = 0;
        for (const Block* block = newest_.load(std::memory_order_acquire); block != nullptr; block = block->older)
            count += block->slots.front().capacity >= bytes ? block->slots.size() : 0;
        return count;
    }

    // [audio thread] A slot that has never been used, or null.
    Slot* take_new(std::size_t bytes = 0) {
        for (Block* block = newest_.load(std::memory_order_acquire); block != nullptr; block = block->older) {
            if (block->taken == block->slots.size() || block->slots.front().capacity < bytes) continue;
            Slot* slot = &block->slots[block->taken++];
            slot->next = hand_ != nullptr ? std::exchange(hand_->next, slot) : slot;
            ++used_;
            bytes_used_ += slot->capacity;
            return hand_ = slot;
        }
        return nullptr;
    }

    // [audio thread] Goes round the slots that have been used, of which there must be one.
    Slot& next_used() { return *(hand_ = hand_->next); }
    [[nodiscard]] std::size_t used() const { return used_; }
    [[nodiscard]] std::size_t bytes_used() const { return bytes_used_; }

private:
    struct Block {
        Block(std::size_t count, std::size_t bytes) : slots(count), memory(count * bytes, Buffer::Use::sparse) {}

        std::vector<Slot> slots;
        Buffer memory;
        Block* older = nullptr;
        std::size_t taken = 0;
    };

    std::vector<std::unique_ptr<Block>> blocks_;
    std::atomic<Block*> newest_{nullptr};
    Slot* hand_ = nullptr;
    std::size_t used_ = 0;
    std::size_t bytes_used_ = 0;
};

}  // namespace attacca
