#pragma once

#include <cstddef>
#include <cstdint>

namespace attacca {

// A draw is a hash of a key and a count, so looking ahead in a copy disturbs nothing.
struct Random {
    std::uint64_t key = 0;
    std::uint64_t count = 0;

    // The SplitMix64 finaliser.
    static constexpr std::uint64_t scramble(std::uint64_t bits) {
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
        return bits ^ (bits >> 31U);
    }

    constexpr std::uint64_t bits() { return scramble(scramble(key) + (++count * 0x9E3779B97F4A7C15ULL)); }
    // From 0 up to, but not including, 1.
    constexpr double unit() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
    constexpr Random fork() { return {bits(), 0}; }

    // One of `choices`, but not `last` if there is another.
    constexpr std::uint32_t one_of(std::size_t choices, std::uint32_t last = UINT32_MAX) {
        if (choices < 2) return 0;
        const std::uint64_t drawn = bits();
        return static_cast<std::uint32_t>(last < choices ? (last + 1 + (drawn % (choices - 1))) % choices
                                                         : drawn % choices);
    }

    bool operator==(const Random&) const = default;

    void fields(this auto& self, auto& visit) {
        visit("key", self.key);
        visit("draws", self.count);
    }
};

}  // namespace attacca
