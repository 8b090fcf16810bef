#include "compiler/contract.hpp"

#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "score/resolver.hpp"

namespace attacca {
namespace {

using json = nlohmann::ordered_json;

json decibels(float gain) { return gain > 0 ? json(std::round(2000 * std::log10(double{gain})) / 100) : json(); }

template <class T>
json name_of(const Catalog<T>& catalog, Id<T> id) {
    return id ? json(catalog.name(id)) : json();
}

template <class T>
json names_of(const Catalog<T>& catalog, const std::vector<Id<T>>& ids) {
    json names = json::array();
    for (const Id<T> id : ids) names.push_back(catalog.name(id));
    return names;
}

template <class T, class Describe>
json each(const Catalog<T>& catalog, const char* label, Describe describe) {
    json list = json::array();
    for (const Id<T> id : catalog.ids()) {
        json& entry = list.emplace_back(json{{label, catalog.name(id)}});
        describe(entry, catalog[id], id);
    }
    return list;
}

json condition_json(const Score& score, const Condition& condition) {
    json result = json::object();
    if (!condition.one_of_states.empty()) result["state"] = names_of(score.states, condition.one_of_states);
    for (const Range& range : condition.ranges)
        result[score.parameters.name(range.parameter)] = {range.low, range.high};
    if (!condition.tags.empty()) result["tag"] = names_of(score.tags, condition.tags);
    for (const auto& [word, parts] :
         {std::pair{"all", &condition.all}, {"any", &condition.any}, {"not", &condition.none}}) {
        for (const Condition& part : *parts) result[word].push_back(condition_json(score, part));
    }
    return result;
}

// For each stem that the state plays: its level with no layer active, and the layers that can raise it there.
json stems_json(const Score& score, StateId state) {
    json result = json::object();
    for (const StemId stem : stems_of(score, score.states[state].music)) {
        std::vector<LayerId> layers = score.stems[stem].layers;
        std::erase_if(layers, [&](LayerId id) { return !score.allows(score.layers[id].when, state); });
        result[score.stems.name(stem)] = {{"level", decibels(stem_level(score, state, {}, stem, false))},
                                          {"layers", names_of(score.layers, layers)}};
    }
    return result;
}

json expectations_json(const Score& score) {
    json list = json::array();
    for (const Expectation& expectation : score.expectations) {
        list.push_back({{"id", expectation.id},
                        {"line", expectation.place.line},
                        {"holds", expectation.unmet.empty()},
                        {"active", names_of(score.layers, expectation.active)},
                        {"removed", names_of(score.layers, expectation.removed)},
                        {"unmet", names_of(score.layers, expectation.unmet)}});
    }
    return list;
}

json duration_json(Duration duration) {
    constexpr std::array units{"s", "beats", "bars", "samples"};
    return duration.amount > 0
               ? json(std::format("{:g} {}", duration.amount, units[static_cast<std::size_t>(duration.unit)]))
               : json();
}

json rules_json(const Score& score) {
    json list = json::array();
    for (const Rule& rule : score.rules) {
        const auto target = [&](Action::Kind kind) {
            return name_of(score.states, rule.action.kind == kind ? rule.action.state : StateId{});
        };
        list.push_back({{"line", rule.place.line},
                        {"from", names_of(score.states, rule.from)},
                        {"to", target(Action::Kind::request)},
                        {"push", target(Action::Kind::push)},
                        {"pop", target(Action::Kind::pop)},
                        {"stinger", name_of(score.stingers, rule.action.stinger)},
                        {"player", score.players.name(rule.player)},
                        {"on", name_of(score.events, rule.on)},
                        {"after", duration_json(rule.after)},
                        {"when", condition_json(score, rule.when)},
                        {"quiet", name_of(score.events, rule.quiet_event)},
                        {"quiet_for", duration_json(rule.quiet_for)}});
    }
    return list;
}

void add_timeline(json& entry, const Score& score, const Segment& segment) {
    entry["pickup"] = segment.pickup;
    entry["loop_start"] = segment.loop_start;
    entry["bars"] = entry["markers"] = entry["parts"] = json::array();
    for (int bar = 0;
         segment.grid && bar < limits::bars && segment.grid.seconds_of(Count{bar}) < segment.length - segment.slack();
         ++bar)
        entry["bars"].push_back(segment.grid.seconds_of(Count{bar}));
    for (const Marker& marker : segment.markers)
        entry["markers"].push_back({{"name", score.markers.name(marker.name)}, {"seconds", marker.seconds}});
    for (const Part& part : segment.parts) {
        const Take& take = part.takes.front();
        const Recording& recording = score.recordings[take.clip];
        entry["parts"].push_back({{"stem", score.stems.name(part.stem)},
                                  {"file", recording.path},
                                  {"seconds", recording.seconds()},
                                  {"repeats", take.repeats},
                                  {"rings", take.fit == Fit::free},
                                  {"variations", part.takes.size()}});
    }
}

}  // namespace

std::string contract_json(const Score& score) {
    const auto segment = [&](json& entry, const Segment& it, SegmentId) {
        entry["seconds"] = it.length;
        entry["tempo"] = it.grid ? json(it.grid.section_of(0).tempo) : json();
        entry["loops"] = it.plain_loop();
        for (const Part& part : it.parts) entry["stems"].push_back(score.stems.name(part.stem));
        add_timeline(entry, score, it);
    };
    const auto state = [&](json& entry, const State& it, StateId id) {
        entry["play"] =
            it.music.playlist ? name_of(score.playlists, it.music.playlist) : name_of(score.segments, it.music.segment);
        entry["player"] = score.players.name(it.player);
        entry["priority"] = it.priority;
        entry["stems"] = stems_json(score, id);
    };
    const auto player = [&](json& entry, const PlayerSpec& it, PlayerId) {
        entry["start"] = name_of(score.states, it.start);
        entry["bus"] = name_of(score.buses, it.bus);
        entry["sync"] = name_of(score.players, it.leader);
    };
    const auto parameter = [](json& entry, const Parameter& it, ParameterId) {
        entry["range"] = {it.low, it.high};
        entry["default"] = it.initial;
    };
    const auto layer = [&](json& entry, const Layer& it, LayerId) {
        entry["line"] = it.place.line;
        entry["stem"] = score.stems.name(it.stems.front());
        entry["stems"] = names_of(score.stems, it.stems);
        entry["gain"] = decibels(it.gain);
        entry["group"] = name_of(score.groups, it.group);
        entry["when"] = condition_json(score, it.when);
    };
    std::vector<std::string> files(score.recordings.size());
    std::ranges::transform(score.recordings.all(), files.begin(), &Recording::path);
    files.insert(files.end(), score.other_paths.begin(), score.other_paths.end());
    const json contract{
        {"format", score_format},
        {"start", name_of(score.states, score.players[Score::main_player].start)},
        {"players", each(score.players, "name", player)},
        {"files", files},
        {"stems", score.stems.names()},
        {"require", names_of(score.stems, score.required)},
        {"segments", each(score.segments, "name", segment)},
        {"states", each(score.states, "name", state)},
        {"parameters", each(score.parameters, "name", parameter)},
        {"tags", score.tags.names()},
        {"events", score.events.names()},
        {"stingers", score.stingers.names()},
        {"markers", score.markers.names()},
        {"playlists", score.playlists.names()},
        {"chords", score.chords.names()},
        {"buses", score.buses.names()},
        {"ducks", score.ducks.names()},
        {"layers", each(score.layers, "id", layer)},
        {"rules", rules_json(score)},
        {"expectations", expectations_json(score)},
    };
    return contract.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace attacca
