#include "compiler/builder.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace attacca {
namespace {

Node range_node(const std::string& key, double low, double high) {
    return Node::of_list(key, {Node::of_number("", low), Node::of_number("", high)});
}

Node names_node(const std::string& key, const std::vector<std::string>& names) {
    Node list = Node::of_list(key, {});
    for (const std::string& name : names) list.children.push_back(Node::of_text("", name));
    return list;
}

void add_text(Node& table, const std::string& key, const std::string& text) {
    if (!text.empty()) table.children.push_back(Node::of_text(key, text));
}

void merge_into(Node& table, Node entry) {
    const auto known = std::ranges::find(table.children, entry.key, &Node::key);
    if (known == table.children.end()) {
        table.children.push_back(std::move(entry));
    } else if (known->kind == Node::Kind::table && entry.kind == Node::Kind::table) {
        for (Node& child : entry.children) merge_into(*known, std::move(child));
    } else if (known->kind == Node::Kind::list && entry.kind == Node::Kind::list && table.key.empty()) {
        std::ranges::move(entry.children, std::back_inserter(known->children));
    } else {
        *known = std::move(entry);
    }
}

}  // namespace

void Builder::add(Node entry) { merge_into(root_, std::move(entry)); }

Result<> Builder::merge(std::string_view toml) {
    Diagnostics diagnostics{"text"};
    std::optional<Node> parsed = parse_toml(toml, diagnostics);
    if (!parsed) return fail(diagnostics.text());
    for (Node& entry : parsed->children) add(std::move(entry));
    return {};
}

void Builder::add_stem(const std::string& segment, const std::string& stem, const std::string& path, bool required) {
    add(Node::of_table("segments", {Node::of_table(segment, {Node::of_table("stems", {Node::of_text(stem, path)})})}));
    if (required) add(names_node("require", {stem}));
}

void Builder::add_state(const std::string& name, const std::string& play) {
    Node state = Node::of_table(name, {});
    add_text(state, "play", play);
    add(Node::of_table("states", {state}));
    if (root_.find("start") == nullptr) add(Node::of_text("start", name));
}

void Builder::add_parameter(const std::string& name, double low, double high, double initial) {
    add(Node::of_table("parameters",
                       {Node::of_table(name, {range_node("range", low, high), Node::of_number("default", initial)})}));
}

void Builder::add_layer(const LayerSpec& layer) {
    Node when = Node::of_table("when", {});
    add_text(when, "state", layer.state);
    add_text(when, "tag", layer.tag);
    if (!layer.parameter.empty()) when.children.push_back(range_node(layer.parameter, layer.low, layer.high));
    Node entry = Node::of_table("", {Node::of_text("stem", layer.stem), Node::of_number("gain", layer.gain), when});
    add_text(entry, "id", layer.id);
    add_text(entry, "group", layer.group);
    add(Node::of_list("layers", {entry}));
}

void Builder::add_expectation(const ExpectationSpec& expectation) {
    Node settings = Node::of_table("set", {});
    for (const auto& [name, value] : expectation.settings) merge_into(settings, Node::of_number(name, value));
    Node entry =
        Node::of_table("", {settings, names_node("tags", expectation.tags), names_node("active", expectation.active),
                            names_node("removed", expectation.removed)});
    add_text(entry, "id", expectation.id);
    add_text(entry, "state", expectation.state);
    add(Node::of_list("expect", {entry}));
}

void Builder::add_default_arrangement(const std::string& folder, const std::string& ending) {
    const std::string segment = "arena";
    const std::string sunset = "Context.Sunset";
    const auto path = [&](const char* stem) { return (folder.empty() ? "" : folder + "/") + stem + ending; };
    for (const char* stem : {"AmbientPad", "Bass", "Drums", "Strings"}) add_stem(segment, stem, path(stem), true);
    for (const char* stem : {"Brass", "Melody", "Choir"}) add_stem(segment, stem, path(stem), false);
    add_parameter("intensity", 0, 1, 0);

    const std::vector<std::pair<std::string, std::vector<std::string>>> table{
        {"Exploration", {"AmbientPad", "Melody", "Strings"}},
        {"Tension", {"AmbientPad", "Bass", "Strings"}},
        {"Combat", {"Bass", "Drums", "Brass", "Melody"}},
        {"Victory", {"Choir"}},
        {"Defeat", {"AmbientPad"}},
        {"Menu", {"AmbientPad"}},
    };
    const auto id = [](const std::string& state_and_stem) { return "Music.Layer." + state_and_stem; };
    std::vector<std::string> all_but_the_choir;
    for (const auto& [state, stems] : table) {
        add_state(state, segment);
        for (const std::string& stem : stems) {
            const std::string name = id(state).append(".").append(stem);
            add_layer(
                {name, stem, 0, state, stem == "Drums" ? "intensity" : "", 0.25, 1, stem == "Strings" ? sunset : ""});
            if (stem != "Choir") all_but_the_choir.push_back(name);
        }
    }
    add_expectation({"combat-drums-enter", "Combat", {{"intensity", 0.25}}, {}, {id("Combat.Drums")}, {}});
    add_expectation(
        {"sunset-strings-swell", "Exploration", {}, {sunset}, {id("Exploration.Strings")}, {id("Tension.Strings")}});
    add_expectation({"state-driven-add-remove",
                     "Tension",
                     {},
                     {},
                     {id("Tension.AmbientPad"), id("Tension.Bass")},
                     {id("Exploration.AmbientPad"), id("Exploration.Melody"), id("Tension.Strings")}});
    add_expectation(
        {"inactive-layers-removed", "Victory", {{"intensity", 1}}, {sunset}, {id("Victory.Choir")}, all_but_the_choir});
}

}  // namespace attacca
