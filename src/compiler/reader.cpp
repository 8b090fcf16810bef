#include "compiler/reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <limits>

#include "base/limits.hpp"
#include "base/math.hpp"
#include "compiler/units.hpp"

namespace attacca {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

constexpr std::array examples{
    Pair{"stems", R"({ pad = "pad.ogg" })"},
    Pair{"mix", "{ pad = 0 }"},
    Pair{"when", "{ intensity = [0.5, 1] }"},
    Pair{"quiet", R"({ event = "hit", for = "8 s" })"},
    Pair{"meter", R"("3/4")"},
    Pair{"at", R"("4 bars")"},
};
// What other tools call our keys.
constexpr std::array synonyms{Pair{"bpm", "tempo"}, Pair{"volume", "gain"}, Pair{"path", "file"},
                              Pair{"time_signature", "meter"}};

}  // namespace

template <class T>
std::optional<T> Value::reported(Result<T> result) const {
    if (result) return std::move(*result);
    error(result.error().message);
    return std::nullopt;
}

bool Value::must_be(Node::Kind kind, std::string_view description) const {
    if (node_ == nullptr || node_->kind == kind) return is(kind);
    const auto example = std::ranges::find(examples, key(), &Pair::first);
    error(std::format("'{}' must be {}{}", key(), description,
                      example != examples.end() ? std::format(", as in {} = {}", key(), example->second) : ""));
    return is(kind);
}

Value Value::operator[](std::string_view name) const {
    return {node_ != nullptr ? node_->find(name) : nullptr, *diagnostics_};
}

Value Value::required(std::string_view name) const {
    const Value value = (*this)[name];
    if (value || !is(Node::Kind::table)) return value;
    // A misspelt key has been reported already.
    const auto misspelt = [&](const Node& entry) { return nearest_name(entry.key, {&name, 1}).has_value(); };
    if (std::ranges::none_of(node_->children, misspelt)) error(std::format("'{}' needs the key '{}'", key(), name));
    return value;
}

bool Value::table_of(std::span<const std::string_view> known) const {
    for (const Value& entry : entries()) {
        if (std::ranges::find(known, entry.key()) == known.end() && !diagnostics_->full()) {
            const auto synonym = std::ranges::find(synonyms, lower_case(entry.key()), &Pair::first);
            const bool meant = synonym != synonyms.end() && std::ranges::count(known, synonym->second) > 0;
            entry.key_error(meant ? std::format("unknown key '{}'; did you mean '{}'?", entry.key(), synonym->second)
                                  : unknown_name("key", entry.key(), known));
        }
    }
    return is(Node::Kind::table);
}

std::vector<Value> Value::entries() const {
    std::vector<Value> values;
    if (!must_be(Node::Kind::table, "a table")) return values;
    for (const Node& child : node_->children) values.emplace_back(&child, *diagnostics_);
    return values;
}

std::vector<Value> Value::items() const {
    if (node_ == nullptr) return {};
    if (!is(Node::Kind::list)) return {*this};
    std::vector<Value> values;
    values.reserve(node_->children.size());
    for (const Node& child : node_->children) values.emplace_back(&child, *diagnostics_);
    return values;
}

std::optional<std::string> Value::text() const {
    if (!must_be(Node::Kind::text, "text in quotes")) return std::nullopt;
    if (!node_->text.empty()) return node_->text;
    error(std::format("'{}' is empty", key()));
    return std::nullopt;
}

std::optional<bool> Value::flag() const {
    return must_be(Node::Kind::flag, "true or false, without quotes") ? std::optional{node_->flag} : std::nullopt;
}

std::optional<double> Value::number(double low, double high) const {
    if (!must_be(Node::Kind::number, "a number, without quotes or a unit")) return std::nullopt;
    return within(node_->number, low, high);
}

std::optional<double> Value::within(double value, double low, double high) const {
    if (value >= low && value <= high) return value;
    error(std::isinf(low) ? std::format("'{}' must be at most {}, not {}", key(), high, value)
                          : std::format("'{}' must be from {} to {}, not {}", key(), low, high, value));
    return std::nullopt;
}

std::optional<double> Value::quantity(std::string_view unit, double low, double high) const {
    if (node_ == nullptr || is(Node::Kind::number)) return number(low, high);
    if (const auto value = parse_quantity(node_->text, unit)) return within(*value, low, high);
    error(std::format("'{}' must be a number of {}{}", key(), unit,
                      node_->text.contains(',') ? ", with a decimal point and not a comma" : ""));
    return std::nullopt;
}

std::optional<int> Value::whole(int low, int high) const {
    const auto value = number(low, high);
    if (!value) return std::nullopt;
    if (*value == std::floor(*value)) return static_cast<int>(*value);
    error(std::format("'{}' must be a whole number, not {}", key(), *value));
    return std::nullopt;
}

std::optional<std::pair<double, double>> Value::pair() const {
    if (node_ == nullptr) return std::nullopt;
    const std::vector<Value> both = items();
    if (both.size() != 2) {
        error(std::format("'{}' needs two numbers here, such as [0, 1]{}", key(),
                          both.size() > 2 ? "; a decimal takes a point, not a comma" : ""));
        return std::nullopt;
    }
    const auto first = both[0].number();
    const auto second = both[1].number();
    if (!first || !second) return std::nullopt;
    return std::pair{*first, *second};
}

std::optional<std::pair<double, double>> Value::range() const {
    const auto ends = pair();
    if (!ends || ends->first <= ends->second) return ends;
    error(std::format("the range of '{}' runs backwards: write [{}, {}]", key(), ends->second, ends->first));
    return std::nullopt;
}

std::optional<float> Value::gain() const {
    const auto db = quantity("dB", -std::numeric_limits<double>::infinity(), limits::loudest_db);
    return db ? std::optional{math::gain_of_db(*db)} : std::nullopt;
}

std::optional<double> Value::tempo() const { return quantity("bpm", limits::slowest_tempo, limits::fastest_tempo); }

std::optional<Meter> Value::meter() const {
    const auto written = text();
    return written ? reported(parse_meter(*written)) : std::nullopt;
}

std::optional<Duration> Value::duration() const {
    if (is(Node::Kind::text)) return reported(parse_duration(node_->text));
    if (!must_be(Node::Kind::number, R"(a number of seconds, or text such as "2 bars")")) return std::nullopt;
    const auto seconds = number(0, limits::longest_seconds);
    return seconds ? std::optional{Duration{*seconds}} : std::nullopt;
}

std::optional<double> Value::shift(double most) const {
    if (!is(Node::Kind::text)) return number(-most, most);
    const bool in_milliseconds = lower_case(trimmed(node_->text)).ends_with("ms");
    if (const auto amount = parse_quantity(node_->text, in_milliseconds ? "ms" : "s"))
        return within(in_milliseconds ? *amount / 1000 : *amount, -most, most);
    error(std::format(R"('{}' must be a time such as "-20 ms" or "0.05 s")", key()));
    return std::nullopt;
}

std::optional<Position> Value::key_position() const {
    const auto position = parse_position(key());
    if (position) return *position;
    key_error(position.error().message);
    return std::nullopt;
}

std::optional<Position> Value::position() const {
    if (is(Node::Kind::text)) return reported(parse_position(node_->text));
    const auto more = duration();
    return more ? std::optional{Position{0, *more}} : std::nullopt;
}

std::optional<std::size_t> Value::choice(std::initializer_list<std::string_view> words) const {
    const auto word = text();
    if (!word) return std::nullopt;
    const auto found = std::ranges::find(words, *word);
    if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
    error(unknown_name(key(), *word, words));
    return std::nullopt;
}

}  // namespace attacca
