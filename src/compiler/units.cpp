#include "compiler/units.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <format>
#include <numeric>

#include "base/text.hpp"

namespace attacca {
namespace {

struct UnitName {
    std::string_view name;
    Unit unit;
    double size;
    double most;
};

constexpr double most_beats = static_cast<double>(limits::bars) * limits::notes_in_bar;
constexpr double most_samples = limits::longest_seconds * limits::highest_rate;
constexpr std::array unit_names{
    UnitName{"s", Unit::seconds, 1, limits::longest_seconds},
    UnitName{"ms", Unit::seconds, 1000, limits::longest_seconds},
    UnitName{"beats", Unit::beats, 1, most_beats},
    UnitName{"bars", Unit::bars, 1, limits::bars},
    UnitName{"samples", Unit::samples, 1, most_samples},
    UnitName{"seconds", Unit::seconds, 1, limits::longest_seconds},
};

std::optional<int> whole_number(std::string_view text, int most) {
    const auto number = parse_number(text);
    if (!number || *number < 1 || *number > most || *number != std::floor(*number)) return std::nullopt;
    return static_cast<int>(*number);
}

// "1.5" or "1/3".
std::optional<double> parse_fraction(std::string_view text) {
    const std::size_t slash = text.find('/');
    const auto top = parse_number(text.substr(0, slash));
    if (slash == std::string_view::npos || !top) return top;
    return whole_number(text.substr(slash + 1), 1000).transform([&](int bottom) { return *top / bottom; });
}

}  // namespace

Result<Duration> parse_duration(std::string_view text) {
    text = trimmed(text);
    if (text.contains(':')) {
        const auto seconds = parse_clock_time(text);
        if (seconds && *seconds <= limits::longest_seconds) return Duration{*seconds};
        return fail(std::format(R"('{}' is not a time such as "1:23.25", in minutes and seconds)", text));
    }
    const std::size_t digits = std::min(text.find_first_not_of("0123456789.,+-/"), text.size());
    const auto amount = parse_fraction(text.substr(0, digits));
    if (!amount) {
        return fail(std::format(R"('{}' is not a duration such as "2 s", "500 ms", "1.5 beats" or "2 bars")", text));
    }
    std::string_view rest = text.substr(digits);
    // Word processors, and Option-Space, put this between a number and its unit.
    if (constexpr std::string_view no_break = "\u00a0"; rest.starts_with(no_break)) rest.remove_prefix(no_break.size());
    const std::string word = digits == text.size() ? "s" : lower_case(trimmed(rest));
    const auto unit = std::ranges::find_if(unit_names, [&](const UnitName& each) {
        return each.name == word || (each.name.size() > 2 && each.name == word + "s");
    });
    if (unit == unit_names.end()) {
        std::vector<std::string_view> names(unit_names.size());
        std::ranges::transform(unit_names, names.begin(), &UnitName::name);
        return fail(unknown_name("unit", word, names));
    }
    if (*amount < 0) return fail(std::format("the duration '{}' is negative", text));
    if (*amount / unit->size > unit->most) return fail(std::format("the duration '{}' is over the limit", text));
    return Duration{*amount / unit->size, unit->unit};
}

Result<Position> parse_position(std::string_view text) {
    const std::string lower = lower_case(trimmed(text));
    if (!lower.starts_with("bar"))
        return parse_duration(text).transform([](Duration more) { return Position{0, more}; });
    const std::string_view rest = std::string_view{lower}.substr(3);
    const std::size_t word = rest.find("beat");
    const auto bar = whole_number(trimmed(rest.substr(0, word)), limits::bars + 1);
    const auto beat = word == std::string_view::npos ? 1.0 : parse_number(trimmed(rest.substr(word + 4))).value_or(0);
    if (!bar || beat < 1 || beat >= limits::notes_in_bar + 1) {
        return fail(
            std::format(R"('{}' is not a position such as "bar 5" or "bar 5 beat 2"; both count from 1)", text));
    }
    return Position{*bar - 1.0, {beat - 1, Unit::beats}};
}

std::optional<double> parse_quantity(std::string_view text, std::string_view unit) {
    std::string number = lower_case(text);
    // As word processors write them.
    for (const auto& [written, plain] :
         {std::pair<std::string_view, std::string_view>{"\u2212", "-"}, {"\u00a0", " "}}) {
        if (const std::size_t at = number.find(written); at != std::string::npos)
            number.replace(at, written.size(), plain);
    }
    std::string_view rest = trimmed(number);
    if (rest.ends_with(lower_case(unit))) rest.remove_suffix(unit.size());
    const bool thousands = unit == "Hz" && rest.ends_with('k');
    if (thousands) rest.remove_suffix(1);
    return parse_number(trimmed(rest)).transform([&](double value) { return thousands ? 1000 * value : value; });
}

Result<Meter> parse_meter(std::string_view text) {
    const auto refusal = fail(std::format(R"('{}' is not a meter such as "4/4", "3+3/8" or "2+2+3/8")", text));
    const auto halves = split(text, '/');
    const auto note = whole_number(halves.back(), limits::notes_in_bar);
    if (halves.size() != 2 || !note || !std::has_single_bit(static_cast<unsigned>(*note))) return refusal;
    Meter meter{{}, *note};
    for (const std::string_view group : split(halves.front(), '+')) {
        const auto notes = whole_number(group, limits::notes_in_bar);
        if (!notes) return refusal;
        meter.groups.push_back(*notes);
    }
    if (meter.groups.size() == 1) meter.groups.assign(static_cast<std::size_t>(meter.groups.front()), 1);
    if (std::accumulate(meter.groups.begin(), meter.groups.end(), 0) > limits::notes_in_bar) return refusal;
    return meter;
}

}  // namespace attacca
