#include "compiler/compiler.hpp"

#include <format>

#include "compiler/build.hpp"
#include "compiler/residence.hpp"

namespace attacca {
namespace {

bool read_format(const Value& format) {
    if (format.whole(1, 1000000).value_or(score_format) <= score_format) return true;
    format.error(std::format("this score is in a newer format than this version of Attacca reads, which is format {}",
                             score_format));
    return false;
}

void declare_names(Build& build, const Value& root) {
    constexpr std::array<std::string_view, 6> settings{"format", "tempo", "meter", "start", "require", "include"};
    Score& score = build.score;
    const auto declare_all = [&](auto& catalog, std::string_view section, std::size_t limit) {
        for (const Value& entry : root[section].entries()) {
            if (!entry.is(Node::Kind::table) && std::ranges::count(settings, entry.key()) > 0) {
                entry.key_error(
                    std::format("'{}' belongs at the top of the score, before the first [table]", entry.key()));
                continue;
            }
            if (entry.key().empty() || entry.key() == "*" || entry.key().starts_with(loose_prefix)) {
                entry.key_error(std::format("'{}' cannot be a name", entry.key()));
            }
            build.declare(catalog, entry.key(), entry, limit);
        }
    };
    declare_all(score.players, "players", limits::players);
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
    read_players(build, root);
    read_transitions(build, root["transitions"]);
    read_layers(build, root["layers"]);
    read_curves(build, root["curves"]);
    read_ducks(build, root["ducks"]);
    read_rules(build, root["rules"]);
    read_expectations(build, root["expect"]);
}

Tempo default_tempo(const Build& build) {
    Tempo tempo;
    if (!build.score.recordings.empty()) tempo.sample = 1.0 / build.score.recordings.all().front().rate;
    if (build.tempo) return Grid{{{0, *build.tempo, build.meter}}}.tempo_at(0, tempo);
    for (const SegmentId id : build.score.segments.ids()) {
        if (const Grid& grid = build.score.segments[id].grid) return grid.tempo_at(0, tempo);
    }
    return tempo;
}

}  // namespace

std::shared_ptr<Score> compile(ScoreSource& source, const OpenFile& open, Diagnostics& diagnostics) {
    auto score = std::make_shared<Score>();
    Build build{*score, source, open, diagnostics};
    const std::size_t errors = diagnostics.errors();
    const std::optional<Node> document = read_document(build);
    // What a missing file would have given must not be reported as missing too.
    if (!document || diagnostics.errors() > errors) return nullptr;
    const Value root{&*document, diagnostics};
    if (!read_format(root["format"]) || !root.table_of(keys::score)) return nullptr;
    read_sections(build, root);
    check_required(build, root["require"]);
    check_rule_cycles(build);
    check_endings(build, root);
    if (!build.incomplete) {
        check_transitions(build);
        check_tempos(build);
    }
    if (diagnostics.errors() == 0) choose_residence(*score, source, diagnostics);
    if (diagnostics.errors() > 0) return nullptr;

    check_stems_are_used(build, root);
    score->tempo = default_tempo(build);
    sign_music(*score);
    return score;
}

std::optional<Node> whole_document(ScoreSource& source, Diagnostics& diagnostics) {
    Score unused;
    const OpenFile open = open_on_disk;
    Build build{unused, source, open, diagnostics};
    return read_document(build);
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
