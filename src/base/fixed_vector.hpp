#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace attacca {

// A list whose room is set aside up front, so that the audio thread can fill and copy it.
template <class T>
class FixedVector {
public:
    FixedVector() = default;
    explicit FixedVector(std::size_t capacity) { items_.reserve(capacity); }
    FixedVector(const FixedVector& other) : FixedVector(other.items_.capacity()) { items_ = other.items_; }
    FixedVector(FixedVector&&) noexcept = default;
    // Keeps its own room, and so allocates nothing when the items fit.
    FixedVector& operator=(const FixedVector&) = default;
    FixedVector& operator=(FixedVector&&) noexcept = default;
    ~FixedVector() = default;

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

    // Makes room by dropping the oldest item.
    void push_over(const T& item) {
        if (full()) items_.erase(items_.begin());
        items_.push_back(item);
    }

    void erase(std::size_t from, std::size_t to) {
        items_.erase(items_.begin() + static_cast<std::ptrdiff_t>(from),
                     items_.begin() + static_cast<std::ptrdiff_t>(to));
    }

    // Adds `count` blank items and returns them, or none if they do not fit.
    std::span<T> extend(std::size_t count) {
        if (count > items_.capacity() - size()) return {};
        items_.resize(size() + count);
        return std::span{items_}.last(count);
    }

    // Moves the items into the room of an empty list, as far as they fit, and leaves it the old room.
    void move_into(FixedVector& room) {
        for (const T& item : items_) room.push(item);
        items_.swap(room.items_);
    }

    void pop() { items_.pop_back(); }
    void clear() { items_.clear(); }
    [[nodiscard]] bool full() const { return items_.size() == items_.capacity(); }
    [[nodiscard]] bool empty() const { return items_.empty(); }
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] std::size_t capacity() const { return items_.capacity(); }
    T& back() { return items_.back(); }
    [[nodiscard]] const T& back() const { return items_.back(); }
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
