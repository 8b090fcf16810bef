#pragma once

#include <cstddef>
#include <vector>

namespace attacca {

// A list whose room is set aside up front, so that the audio thread can fill and copy it.
template <class T>
class Bounded {
public:
    explicit Bounded(std::size_t capacity = 0) { items_.reserve(capacity); }
    Bounded(const Bounded& other) : Bounded(other.items_.capacity()) { items_ = other.items_; }
    Bounded(Bounded&&) noexcept = default;
    // Keeps its own room, and so allocates nothing when the items fit.
    Bounded& operator=(const Bounded&) = default;
    Bounded& operator=(Bounded&&) noexcept = default;
    ~Bounded() = default;

    // Returns false when there is no room.
    bool push(const T& item) {
        if (full()) return false;
        items_.push_back(item);
        return true;
    }

    template <class Test>
    std::size_t erase_if(Test test) {
        return std::erase_if(items_, test);
    }

    void pop() { items_.pop_back(); }
    void clear() { items_.clear(); }
    [[nodiscard]] bool full() const { return items_.size() == items_.capacity(); }
    [[nodiscard]] bool empty() const { return items_.empty(); }
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    T& operator[](std::size_t index) { return items_[index]; }
    const T& operator[](std::size_t index) const { return items_[index]; }
    auto begin() { return items_.begin(); }
    auto end() { return items_.end(); }
    [[nodiscard]] auto begin() const { return items_.begin(); }
    [[nodiscard]] auto end() const { return items_.end(); }

private:
    std::vector<T> items_;
};

}  // namespace attacca
