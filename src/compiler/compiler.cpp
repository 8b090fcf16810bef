#include "compiler/compiler.hpp"

#include <format>

#include "base/checksum.hpp"
#include "compiler/build.hpp"

namespace attacca {
namespace {

template <class ScoreType, class Visit>
void each_catalog(ScoreType& score, Visit visit) {
    [&](auto&... catalog) { (visit(catalog), ...); }(
        score.segments, score.playlists, score.states, score.stems, score.drives, score.markers, score.parameters,
        score.tags, score.events, score.layers, score.stingers, score.buses, score.ducks);
}

// Keeps the names and their things, and none of what only one score means.
Score retired_copy(const Score& before) {
    Score score = before;
    each_catalog(score, [](auto& catalog) { catalog.retire_all(); });
    for (std::size_t index = 0; index < score.states.slots(); ++index) {
        State& state = score.states[StateId::at(index)];
        state.to_named.clear();
        state.to_any = state.from_any = {};
    }
    score.groups = {};
    score.other_paths.clear();
    score.transitions.clear();
    score.rules.clear();
    score.required.clear();
    score.expectations.clear();
    score.any_to_any = {};
    return score;
}

bool read_format(const Value& format) {
    if (format.whole(1, 1000000).value_or(score_format) <= score_format) return true;
    format.error(std::format("this score is in a newer format than this version of Attacca reads, which is format {}",
                             score_format));
    return false;
}

void declare_names(Build& build, const Value& root) {
    constexpr std::array<std::string_view, 5> settings{"format", "tempo", "meter", "start", "require"};
    Score& score = build.score;
    const auto declare_all = [&](auto& catalog, std::string_view section, std::size_t limit) {
        for (const Value& entry : root[section].entries()) {
            if (!entry.is(Node::Kind::table) && std::ranges::count(settings, entry.key()) > 0) {
                entry.key_error(
                    std::format("'{}' belongs at the top of the score, before the first [table]", entry.key()));
                continue;
            }
            if (entry.key().empty() || entry.key() == "*" || loose_path(entry.key())) {
                entry.key_error(std::format("'{}' cannot be a name", entry.key()));
            }
            build.declare(catalog, entry.key(), entry, limit);
        }
    };
    score.buses.declare("master");
    score.buses[score.buses.declare("music")].parent = Score::master;
    declare_all(score.buses, "buses", limits::buses);
    declare_all(score.ducks, "ducks", limits::ducks);
    declare_all(score.parameters, "parameters", limits::parameters);
    declare_all(score.segments, "segments", limits::names);
    declare_all(score.playlists, "playlists", limits::names);
    declare_all(score.states, "states", limits::names);
    declare_all(score.stingers, "stingers", limits::names);
}

void read_sections(Build& build, const Value& root) {
    build.tempo = root["tempo"].tempo();
    build.incomplete = root["tempo"] && !build.tempo;
    build.meter = root["meter"].meter().value_or(Meter{});
    declare_names(build, root);
    read_parameters(build, root["parameters"]);
    read_buses(build, root["buses"]);
    read_segments(build, root["segments"]);
    read_playlists(build, root["playlists"]);
    read_stingers(build, root["stingers"]);
    read_states(build, root["states"]);
    read_layers(build, root["layers"]);
    read_curves(build, root["curves"]);
    read_ducks(build, root["ducks"]);
    read_transitions(build, root["transitions"]);
    read_rules(build, root["rules"]);
    read_expectations(build, root["expect"]);
    build.score.start = root["start"].reference(build.score.states, "state");
}

Pace default_pace(const Build& build) {
    Pace pace;
    if (!build.score.recordings.empty()) pace.sample = 1.0 / build.score.recordings.front().rate;
    if (build.tempo) return Grid{{{0, *build.tempo, build.meter}}}.pace_at(0, pace);
    for (const SegmentId id : build.score.segments.ids()) {
        if (const Grid& grid = build.score.segments[id].grid) return grid.pace_at(0, pace);
    }
    return pace;
}

std::uint64_t fingerprint(const Score& score, std::string_view text) {
    // A checkout on Windows must not change it.
    std::string facts{text};
    std::erase(facts, '\r');
    for (const Recording& recording : score.recordings)
        facts += std::format("\n{} {}", recording.rate, recording.frames);
    for (const Segment& segment : score.segments.all())
        facts += std::format("\n{} {}", segment.length, segment.loop_start);
    each_catalog(score, [&](const auto& catalog) {
        for (const auto id : catalog.ids()) facts += std::format(" {}", id.index);
    });
    return checksum_of(bytes_of(facts));
}

}  // namespace

std::shared_ptr<Score> compile(ScoreSource& source, const OpenFile& open, Diagnostics& diagnostics,
                               const Score* before) {
    const std::optional<Node> document = parse_toml(source.text, diagnostics);
    if (!document) return nullptr;
    const Value root{&*document, diagnostics};
    if (!read_format(root["format"]) ||
        !root.table_of({"format", "tempo", "meter", "start", "require", "segments", "playlists", "states", "parameters",
                        "layers", "curves", "transitions", "stingers", "rules", "buses", "ducks", "expect"})) {
        return nullptr;
    }

    auto score = std::make_shared<Score>(before != nullptr ? retired_copy(*before) : Score{});
    Build build{*score, source, open, diagnostics};
    for (std::size_t index = 0; index < score->recordings.size(); ++index) {
        build.recordings_by_path.emplace(score->recordings[index].path, ClipId::at(index));
    }
    read_sections(build, root);
    check_required(build, root["require"]);
    check_rule_cycles(build);
    if (!build.incomplete) {
        check_transitions(build);
        check_tempos(build);
    }
    if (diagnostics.errors() > 0) return nullptr;

    check_stems_are_used(build, root);
    score->pace = default_pace(build);
    score->fingerprint = fingerprint(*score, source.text);
    return score;
}

void check_expectations(const Score& score, Diagnostics& diagnostics) {
    if (score.states.ids().empty()) diagnostics.error({}, "the score has no states, so it can play nothing");
    for (const Expectation& expectation : score.expectations) {
        for (const LayerId id : expectation.unmet) {
            const bool wanted = std::ranges::binary_search(expectation.active, id);
            diagnostics.error(expectation.place,
                              std::format("expectation '{}' fails: the layer '{}' (line {}) should be {}, but is {}",
                                          expectation.id, score.layers.name(id), score.layers[id].place.line,
                                          wanted ? "active" : "removed", wanted ? "removed" : "active"));
        }
    }
}

}  // namespace attacca
