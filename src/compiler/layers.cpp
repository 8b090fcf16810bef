#include <algorithm>
#include <array>
#include <format>
#include <set>

#include "compiler/build.hpp"
#include "score/resolver.hpp"

namespace attacca {
namespace {

void note_thresholds(Score& score, const Condition& condition) {
    for (const Range& range : condition.ranges) {
        score.parameters[range.parameter].range_lows.push_back(range.low);
        score.parameters[range.parameter].range_highs.push_back(range.high);
    }
    for (const auto* parts : {&condition.all, &condition.any, &condition.none}) {
        for (const Condition& part : *parts) note_thresholds(score, part);
    }
}

LayerId declare_layer(Build& build, const Value& entry) {
    Catalog<Layer>& layers = build.score.layers;
    if (const auto name = entry["id"].text()) {
        const LayerId twin = layers.find(*name);
        if (!twin) return build.declare(layers, *name, entry["id"], limits::layers);
        entry["id"].error(
            std::format("the id '{}' is already used on {}", *name, build.line_of(layers[twin].place, entry.place())));
        return {};
    }
    const std::vector<Value> stems = entry["stem"].items();
    if (stems.size() > 1) entry.error("a layer of several stems needs an 'id'");
    const std::string stem = stems.empty() ? "" : stems.front().text().value_or("");
    std::string name = stem;
    for (int number = 2; layers.find(name); ++number) name = std::format("{}.{}", stem, number);
    return build.declare(layers, name, entry, limits::layers);
}

Layer read_layer(Build& build, const Value& entry) {
    Layer layer;
    layer.place = entry.place();
    layer.stems = entry.required("stem").references(build.score.stems, "stem");
    if (entry["stem"] && entry["stem"].items().empty()) entry["stem"].error("the list of 'stem' is empty");
    layer.gain = entry["gain"].gain().value_or(1);
    layer.when = build.condition(entry["when"]);
    if (const auto group = entry["group"].text()) {
        layer.group = build.declare(build.score.groups, *group, entry["group"], limits::layers);
    }
    layer.at = build.sync(entry["at"]);
    if (layer.at.on_grid()) build.counted.push_back(entry["at"]);
    const Duration fade =
        build.duration(entry["fade"]).value_or(Duration{layer.at.kind == Sync::Kind::now ? 1.0 : 0.0});
    layer.fade_in = build.duration(entry["fade_in"]).value_or(fade);
    layer.fade_out = build.duration(entry["fade_out"]).value_or(fade);
    return layer;
}

// The first player that plays each stem, or else "main".
std::vector<PlayerId> players_of_stems(const Score& score) {
    std::vector<PlayerId> players(score.stems.size(), Score::main_player);
    if (score.players.size() == 1) return players;
    const auto segments = segments_by_player(score);
    for (const PlayerId player : std::views::reverse(score.players.ids())) {
        for (const SegmentId id : segments[player.index]) {
            for (const Part& part : score.segments[id].parts) players[part.stem.index] = player;
        }
    }
    return players;
}

Situation read_situation(Build& build, const Value& entry) {
    const Score& score = build.score;
    Situation situation = score.situation_in(entry.required("state").reference(score.states, "state"));
    for (const Value& setting : entry["set"].entries()) {
        const ParameterId id = setting.key_reference(score.parameters, "parameter");
        const auto value = setting.number();
        if (id && value) situation.values[id.index] = score.parameters[id].clamped(*value);
    }
    for (const Value& tag : entry["tags"].items()) satisfy_tags(score, tag.text().value_or(""), situation.tags);
    return situation;
}

}  // namespace

void read_parameters(Build& build, const Value& section) {
    build.each_declared(build.score.parameters, section, [&](const Value& entry, ParameterId id) {
        constexpr std::array<std::string_view, 5> reserved{"state", "tag", "not", "any", "all"};
        if (std::ranges::count(reserved, entry.key()) > 0) {
            entry.key_error(std::format("'{}' cannot name a parameter, because conditions use the word", entry.key()));
        }
        if (!entry.table_of(keys::parameter)) return;
        Parameter& parameter = build.score.parameters[id];
        std::tie(parameter.low, parameter.high) = entry["range"].range().value_or(std::pair{0.0, 1.0});
        if (parameter.low == parameter.high)
            entry["range"].error(std::format("the range of '{}' is empty", entry.key()));
        parameter.initial = entry["default"].number(parameter.low, parameter.high).value_or(parameter.clamped(0));
        build.score.defaults.values[id.index] = parameter.initial;
        parameter.rise = build.duration(entry["rise"]).value_or(parameter.rise);
        parameter.fall = build.duration(entry["fall"]).value_or(parameter.fall);
        parameter.hold = build.duration(entry["hold"]).value_or(parameter.hold);
    });
}

void read_layers(Build& build, const Value& section) {
    Score& score = build.score;
    const std::vector<PlayerId> players = players_of_stems(score);
    for (const Value& entry : section.items()) {
        if (build.full_catalogs.contains(&score.layers)) break;
        if (!entry.table_of(keys::layer)) continue;
        const LayerId id = declare_layer(build, entry);
        const Layer layer = read_layer(build, entry);
        if (!id) continue;
        score.layers[id] = layer;
        for (const StemId stem : layer.stems) score.stems[stem].layers.push_back(id);
        if (!layer.stems.empty()) score.layers[id].player = players[layer.stems.front().index];
        note_thresholds(score, layer.when);
    }
    for (const ParameterId id : score.parameters.ids()) {
        std::ranges::sort(score.parameters[id].range_lows);
        std::ranges::sort(score.parameters[id].range_highs);
    }
}

void read_expectations(Build& build, const Value& section) {
    Score& score = build.score;
    std::set<std::string> ids;
    for (const Value& entry : section.items()) {
        if (!entry.table_of(keys::expectation)) continue;
        const std::string id = entry["id"].text().value_or(std::format("line {}", entry.place().line));
        if (!ids.insert(id).second) entry["id"].error(std::format("the id '{}' is already used", id));
        if (entry["active"].items().empty() && entry["removed"].items().empty()) {
            entry.warning(std::format("the expectation '{}' lists no layer, so it checks nothing", id));
        }
        if (ids.size() > limits::layers) {
            entry.error(std::format("a score can have up to {} expectations", limits::layers));
            return;
        }
        Expectation expected{id,
                             entry["active"].references(score.layers, "layer"),
                             entry["removed"].references(score.layers, "layer"),
                             {},
                             entry.place()};
        const LayerSet active = resolve_layers(score, read_situation(build, entry));
        const auto is_active = [&](LayerId layer) { return active[layer.index]; };
        std::ranges::remove_copy_if(expected.active, std::back_inserter(expected.unmet), is_active);
        std::ranges::copy_if(expected.removed, std::back_inserter(expected.unmet), is_active);
        score.expectations.push_back(std::move(expected));
    }
}

}  // namespace attacca
