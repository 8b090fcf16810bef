#include "base/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>
#include <numeric>

namespace attacca {
namespace {

constexpr std::size_t longest_compared = 128;
constexpr std::size_t most_listed = 20;

// Edits between two names; swapping neighbours is one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> previous(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const char* end = std::to_address(text.end());
    const auto parsed = fast_float::from_chars(std::to_address(text.begin()), end, value);
    if (parsed.ec != std::errc{} || parsed.ptr != end || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::optional<double> parse_clock_time(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ':');
    if (parts.size() > 3) return std::nullopt;
    double seconds = 0;
    for (const std::string_view& part : parts) {
        const auto number = parse_number(part);
        if (!number || part.starts_with('-') || (&part != &parts.front() && *number >= 60)) return std::nullopt;
        if (&part != &parts.back() && *number != std::floor(*number)) return std::nullopt;
        seconds = (60 * seconds) + *number;
    }
    return seconds;
}

std::string lower_case(std::string_view text) {
    std::string result{text};
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::string as_utf8(std::string_view text) {
    using nlohmann::json;
    return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        pieces.push_back(trimmed(text.substr(0, end)));
        text.remove_prefix(end + 1);
    }
    pieces.push_back(trimmed(text));
    return pieces;
}

std::optional<std::string_view> nearest_name(std::string_view name, std::span<const std::string_view> candidates) {
    if (name.size() > longest_compared) return std::nullopt;
    const std::string typed = lower_case(name);
    std::size_t best = std::max<std::size_t>(typed.size() / 3, typed.size() > 1 ? 1 : 0) + 1;
    std::optional<std::string_view> nearest;
    for (const std::string_view candidate : candidates) {
        if (candidate.size() >= typed.size() + best || typed.size() >= candidate.size() + best) continue;
        const std::size_t distance = edit_distance(typed, lower_case(candidate));
        if (distance < best) {
            best = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> candidates) {
    std::string problem = std::format("unknown {} '{}'", kind, name);
    if (const auto nearest = nearest_name(name, candidates)) {
        return std::format("{}; did you mean '{}'?", problem, *nearest);
    }
    if (candidates.empty()) return problem + "; the score has none";
    if (candidates.size() > most_listed) return problem;
    return std::format("{}; the choices are {}", problem, joined(candidates, ", "));
}

}  // namespace attacca
