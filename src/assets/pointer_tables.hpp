#pragma once

#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <utility>

namespace attacca {

// Tables of null pointers. They are one allocation that is never written to clear it, so those for hours of music take
// memory only where it has been played.
class PointerTables {
public:
    explicit PointerTables(std::size_t entries)
        : memory_(std::calloc(entries + 1, sizeof(void*)), [](void* it) { std::free(it); }) {
        if (!memory_) throw std::bad_alloc{};
    }

    [[nodiscard]] const std::shared_ptr<void>& memory() const { return memory_; }

    template <class T>
    std::span<T*> take(std::size_t entries) {
        return {static_cast<T**>(memory_.get()) + std::exchange(taken_, taken_ + entries), entries};
    }

private:
    std::shared_ptr<void> memory_;
    std::size_t taken_ = 0;
};

}  // namespace attacca
