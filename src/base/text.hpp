#pragma once

#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace attacca {

// The whole text as a finite number, whatever the locale.
std::optional<double> parse_number(std::string_view text);
// "1:23.25" or "0:01:23.25", as seconds.
std::optional<double> parse_clock_time(std::string_view text);
std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
// For names in files that state no encoding. What is not UTF-8 becomes U+FFFD.
std::string as_utf8(std::string_view text);
// The pieces between separators, trimmed; empty ones are kept.
std::vector<std::string_view> split(std::string_view text, char separator);

template <std::ranges::input_range Texts>
std::string joined(Texts&& texts, std::string_view separator) {
    return std::forward<Texts>(texts) | std::views::join_with(separator) | std::ranges::to<std::string>();
}

// The candidate that `name` is most likely a slip for.
std::optional<std::string_view> nearest_name(std::string_view name, std::span<const std::string_view> candidates);
// "unknown state 'combta'; did you mean 'combat'?"
std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> candidates);

}  // namespace attacca
