#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>
#include <vector>

namespace attacca {

// A queue from one writer, which never waits, to one reader. When it is full, the oldest item gives way.
template <class T>
    requires std::is_trivially_copyable_v<T>
class OverwritingQueue {
public:
    explicit OverwritingQueue(std::size_t capacity) : slots_(capacity) {}

    // False if an item was dropped to make room.
    bool push(const T& item) {
        const std::uint64_t written = written_.load(std::memory_order_relaxed);
        std::uint64_t oldest = written - slots_.size();
        const bool dropped = written >= slots_.size() && taken_.compare_exchange_strong(oldest, oldest + 1);
        Words words{};
        std::memcpy(words.data(), &item, sizeof item);
        for (std::size_t at = 0; at < words.size(); ++at) slot(written)[at].store(words[at], std::memory_order_release);
        written_.store(written + 1, std::memory_order_release);
        return !dropped;
    }

    struct Front {
        T item;
        std::uint64_t place;
    };
    [[nodiscard]] std::optional<Front> front() {
        while (true) {
            const std::uint64_t place = taken_.load();
            if (place == written_.load(std::memory_order_acquire)) return std::nullopt;
            Words words{};
            for (std::size_t at = 0; at < words.size(); ++at)
                words[at] = slot(place)[at].load(std::memory_order_acquire);
            if (taken_.load() != place) continue;
            Front found{{}, place};
            std::memcpy(static_cast<void*>(&found.item), words.data(), sizeof(T));
            return found;
        }
    }
    // False if the writer has dropped that item meanwhile.
    bool pop(Front found) { return taken_.compare_exchange_strong(found.place, found.place + 1); }

private:
    using Words = std::array<std::uint64_t, (sizeof(T) + 7) / 8>;
    // Atomic, because the reader may be copying a slot while it is written over.
    using Slot = std::array<std::atomic<std::uint64_t>, std::tuple_size_v<Words>>;

    Slot& slot(std::uint64_t place) { return slots_[static_cast<std::size_t>(place % slots_.size())]; }

    std::vector<Slot> slots_;
    std::atomic<std::uint64_t> written_{0};
    std::atomic<std::uint64_t> taken_{0};
};

}  // namespace attacca
