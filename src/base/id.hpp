#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace attacca {

// An index into the table of Ts, or none.
template <class T>
struct Id {
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t index = none;

    static constexpr Id at(std::size_t position) { return {static_cast<std::uint32_t>(position)}; }
    constexpr explicit operator bool() const { return index != none; }
    auto operator<=>(const Id&) const = default;
};

}  // namespace attacca
