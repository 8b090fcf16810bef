#include "compiler/document.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include <format>
#include "base/text.hpp"
#include "compiler/toml_library.hpp"

namespace attacca {
namespace {

constexpr int deepest = 64;

Place place_of(const toml::source_region& region, int file) {
    return {static_cast<int>(region.begin.line), static_cast<int>(region.begin.column), file};
}

Node converted(const toml::node& value, std::string_view key, int file, int depth) {
    Node node;
    node.key = key;
    node.key_place = node.place = place_of(value.source(), file);
    node.kind = Node::Kind::other;
    if (depth > deepest) return node;
    if (const auto* table = value.as_table()) {
        node.kind = Node::Kind::table;
        for (const auto& [name, entry] : *table) {
            node.children.push_back(converted(entry, name.str(), file, depth + 1));
            node.children.back().key_place = place_of(name.source(), file);
        }
        std::ranges::stable_sort(node.children, {}, &Node::key_place);
    } else if (const auto* list = value.as_array()) {
        node.kind = Node::Kind::list;
        for (const toml::node& item : *list) node.children.push_back(converted(item, key, file, depth + 1));
    } else if (const auto* text = value.as_string()) {
        node.kind = Node::Kind::text;
        node.text = text->get();
    } else if (const auto* flag = value.as_boolean()) {
        node.kind = Node::Kind::flag;
        node.flag = flag->get();
    } else if (value.is_number()) {
        node.kind = Node::Kind::number;
        node.number = value.value_or(std::nan(""));
    }
    return node;
}

// The TOML library would sort the keys, but their order counts: a segment's first stem gives it its rate.
std::string key_text(const std::string& key) {
    constexpr std::string_view bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    return !key.empty() && key.find_first_not_of(bare) == std::string::npos ? key : toml_string(key);
}

std::string entry_text(const Node& entry);

std::string value_text(const Node& node) {
    switch (node.kind) {
        case Node::Kind::table:
            return std::format("{{ {} }}", joined(node.children | std::views::transform(entry_text), ", "));
        case Node::Kind::list:
            return std::format("[{}]", joined(node.children | std::views::transform(value_text), ", "));
        case Node::Kind::number: return std::format("{}", node.number);
        case Node::Kind::flag: return std::format("{}", node.flag);
        default: return toml_string(node.text);
    }
}

std::string entry_text(const Node& entry) { return key_text(entry.key) + " = " + value_text(entry); }

bool holds_tables(const Node& node) {
    const auto is_table = [](const Node& child) { return child.kind == Node::Kind::table; };
    return !node.children.empty() && std::ranges::all_of(node.children, is_table);
}

// The TOML library's own words seldom name the cause of the commonest slips.
std::string hint_for(std::string_view text, Place place) {
    if (text.contains('\0')) return "; save the score as UTF-8 text";
    const auto lines = split(text, '\n');
    const auto number = static_cast<std::size_t>(place.line);
    if (number < 1 || number > lines.size()) return "";
    const std::string_view line = lines[number - 1];
    const auto has = [&](std::string_view part) { return line.contains(part); };
    if (has("\u201c") || has("\u201d") || has("\u2018")) return "; use straight quotes (\"), not curly ones";
    if (has("\u2212") || has("\u2013")) return "; use a plain hyphen (-) for a minus sign";
    if (has("\u00a0")) return "; the line holds a non-breaking space";
    if (has("\\")) return "; write a path with / or in 'single quotes'";
    const std::string_view key = line.substr(0, line.find_first_of("=#\"'"));
    if (std::ranges::any_of(key, [](unsigned char byte) { return byte > 127; }))
        return "; a name with signs in it needs \"quotes\"";
    // The value that the fault is in.
    const std::size_t equals = line.rfind('=', static_cast<std::size_t>(place.column));
    if (equals == std::string_view::npos) return "";
    const std::string_view rest = line.substr(equals + 1);
    const std::string value{trimmed(rest.substr(0, rest.find_first_of("}#")))};
    const std::string word = lower_case(value.substr(0, value.find_first_of(", ")));
    if (word == "true" || word == "yes" || word == "on") return "; write true, in lower case";
    if (word == "false" || word == "no" || word == "off") return "; write false, in lower case";
    if (value.find_first_of("\"'[{") != 0)
        return "; text or a number with a unit needs quotes, and a number a decimal point, as in \"2 s\" or 0.5";
    return "";
}

// The TOML library follows a dotted key by recursion, with no limit. Decimal points are not counted.
std::optional<Place> too_many_dots(std::string_view text) {
    constexpr int most_dots = 2000;
    Place place{1, 1};
    int dots = 0;
    bool in_number = false;
    bool after_dot = false;
    for (const char letter : text) {
        if (letter == '\n') {
            ++place.line;
            dots = 0;
        }
        if (letter == '.' && (after_dot || !in_number) && ++dots > most_dots) return place;
        in_number = letter >= '0' && letter <= '9';
        after_dot = letter == '.' || (after_dot && letter != ',');
    }
    return std::nullopt;
}

}  // namespace

Node Node::of_text(std::string key, std::string text) {
    Node node = of_table(std::move(key), {});
    node.kind = Kind::text;
    node.text = std::move(text);
    return node;
}

Node Node::of_number(std::string key, double number) {
    Node node = of_table(std::move(key), {});
    node.kind = Kind::number;
    node.number = number;
    return node;
}

Node Node::of_list(std::string key, std::vector<Node> items) {
    Node node = of_table(std::move(key), std::move(items));
    node.kind = Kind::list;
    return node;
}

Node Node::of_table(std::string key, std::vector<Node> entries) {
    Node node;
    node.key = std::move(key);
    node.children = std::move(entries);
    return node;
}

const Node* Node::find(std::string_view name) const {
    const auto found = std::ranges::find(children, name, &Node::key);
    return kind == Kind::table && found != children.end() ? &*found : nullptr;
}

std::optional<Node> parse_toml(std::string_view text, Diagnostics& diagnostics, int file) {
    if (const auto place = too_many_dots(text)) {
        diagnostics.error({place->line, place->column, file},
                          "the line passes the limit of 2000 dots in names and keys");
        return std::nullopt;
    }
    const toml::parse_result parsed = toml::parse(text);
    if (parsed) return converted(parsed.table(), "", file, 0);
    const Place place = place_of(parsed.error().source(), file);
    diagnostics.error(place, std::string{parsed.error().description()} + hint_for(text, place));
    return std::nullopt;
}

std::string toml_string(const std::string& text) {
    std::ostringstream quoted;
    quoted << toml::toml_formatter{toml::value{text}, toml::format_flags::allow_unicode_strings};
    return quoted.str();
}

std::string print_toml(const Node& table) {
    std::string top;
    std::string sections;
    for (const Node& entry : table.children) {
        if (!holds_tables(entry)) {
            top += entry_text(entry) + '\n';
            continue;
        }
        for (const Node& section : entry.children) {
            sections += entry.kind == Node::Kind::list
                            ? std::format("\n[[{}]]\n", key_text(entry.key))
                            : std::format("\n[{}.{}]\n", key_text(entry.key), key_text(section.key));
            for (const Node& each : section.children) sections += entry_text(each) + '\n';
        }
    }
    return top + sections;
}

}  // namespace attacca
