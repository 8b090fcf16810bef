#pragma once

#include <array>
#include <atomic>

namespace attacca {

// Hands the latest value from one writer to one reader. Neither ever waits.
template <class T>
class TripleBuffer {
public:
    explicit TripleBuffer(const T& first) : slots_{first, first, first} {}

    // Holds an older value, which the writer brings up to date.
    T& draft() { return slots_[writing_]; }
    void publish() { writing_ = spare_.exchange(writing_ | fresh, std::memory_order_acq_rel) & ~fresh; }

    const T& latest() {
        if ((spare_.load(std::memory_order_relaxed) & fresh) != 0) {
            reading_ = spare_.exchange(reading_, std::memory_order_acq_rel) & ~fresh;
        }
        return slots_[reading_];
    }

private:
    static constexpr unsigned fresh = 4;
    std::array<T, 3> slots_;
    unsigned writing_ = 0;
    unsigned reading_ = 1;
    std::atomic<unsigned> spare_{2};
};

}  // namespace attacca
