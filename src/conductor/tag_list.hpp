#pragma once

#include <algorithm>
#include <ranges>
#include <string_view>
#include "base/fixed_vector.hpp"
#include "base/limits.hpp"

namespace attacca {

// The tags that are set, with their text, in the order in which they were set.
class TagList {
public:
    [[nodiscard]] auto all() const {
        return std::string_view{text_.begin(), text_.end()} | std::views::split('\0') | std::views::take(count_) |
               std::views::transform([](auto letters) { return std::string_view{letters}; });
    }

    // These two return false if nothing has changed.
    bool add(std::string_view tag) {
        if (count_ == limits::tags_set || tag.empty() || tag.size() > limits::tag_bytes || tag.contains('\0') ||
            holds(tag))
            return false;
        std::ranges::copy(tag, text_.extend(tag.size() + 1).begin());
        ++count_;
        return true;
    }

    bool remove(std::string_view tag) {
        for (const std::string_view each : all()) {
            if (each != tag) continue;
            const auto from = static_cast<std::size_t>(each.data() - &text_[0]);
            text_.erase(from, from + tag.size() + 1);
            --count_;
            return true;
        }
        return false;
    }

    [[nodiscard]] bool holds(std::string_view tag) const { return std::ranges::contains(all(), tag); }

private:
    // Each ends in a NUL.
    FixedVector<char> text_{limits::tags_set * (limits::tag_bytes + 1)};
    std::size_t count_ = 0;
};

}  // namespace attacca
