#include <algorithm>
#include <format>

#include "compiler/build.hpp"

namespace attacca {
namespace {

PlayerId read_player(const Build& build, const Value& value) {
    const PlayerId named = value.reference(build.score.players, "player");
    return named ? named : Score::main_player;
}

void read_former_names(Score& score, const Value& names, StateId id) {
    for (const Value& each : names.items()) {
        const auto name = each.text();
        if (!name) continue;
        if (score.states.find(*name) || !score.former_names.emplace(*name, id).second)
            each.error(std::format("'{}' is the name, or a former name, of a state already", *name));
    }
}

std::vector<ClipId> read_stinger_files(Build& build, const Value& files) {
    std::vector<ClipId> clips;
    if (files && (files.items().empty() || files.items().size() > limits::variations)) {
        files.error(std::format("a stinger needs from 1 to {} files", limits::variations));
        return clips;
    }
    for (const Value& path : files.items()) {
        if (const ClipId clip = build.recording(path)) clips.push_back(clip);
    }
    return clips;
}

void read_state(Build& build, const Value& entry, StateId id) {
    State& state = build.score.states[id];
    if (!entry.table_of(keys::state)) return;
    state.place = entry.place();
    state.music = build.music(entry["play"]);
    state.stinger = entry["stinger"].reference(build.score.stingers, "stinger");
    state.min_stay = build.duration(entry["min_stay"]).value_or(Duration{});
    state.player = read_player(build, entry["player"]);
    state.priority = entry["priority"].whole(-1000000, 1000000).value_or(0);
    state.gain = entry["gain"].gain().value_or(1);
    read_former_names(build.score, entry["was"], id);
    state.has_mix = static_cast<bool>(entry["mix"]);
    for (const Value& level : entry["mix"].entries()) {
        const StemId stem = level.key_reference(build.score.stems, "stem");
        const auto gain = level.gain();
        if (stem && gain) state.mix.emplace_back(stem, *gain);
    }
    std::ranges::sort(state.mix);
}

void read_stinger(Build& build, const Value& entry, Stinger& stinger) {
    if (!entry.table_of(keys::stinger)) return;
    stinger.clips = read_stinger_files(build, entry["by_chord"] ? entry["file"] : entry.required("file"));
    for (const Value& files : entry["by_chord"].entries()) {
        const ChordId chord = files.key_reference(build.score.chords, "chord");
        std::vector<ClipId> clips = read_stinger_files(build, files);
        if (chord) stinger.by_chord.emplace_back(chord, std::move(clips));
    }
    stinger.player = read_player(build, entry["player"]);
    stinger.at = build.sync(entry["at"]);
    if (stinger.at.on_grid()) build.counted.push_back(entry["at"]);
    stinger.cooldown = build.duration(entry["cooldown"]).value_or(Duration{});
    stinger.gain = entry["gain"].gain().value_or(1);
    stinger.bus = build.bus(entry["bus"], {});

    const auto pickup = entry["pickup"].duration();
    const std::vector<ClipId> clips = stinger.every_clip();
    if (!pickup || clips.empty()) return;
    if (pickup->musical() && !build.tempo)
        entry["pickup"].error("a stinger's pickup in beats needs the score's own tempo");
    const Recording& first = build.score.recordings[clips.front()];
    const Grid grid{{{0, build.tempo.value_or(120), build.meter}}};
    stinger.pickup = pickup->seconds(grid.tempo_at(0, {.sample = 1.0 / first.rate}));
    if (stinger.pickup >= first.seconds()) entry["pickup"].error("the pickup is longer than the stinger");
}

}  // namespace

void read_states(Build& build, const Value& section) {
    build.each_declared(build.score.states, section,
                        [&](const Value& entry, StateId id) { read_state(build, entry, id); });
}

void read_stingers(Build& build, const Value& section) {
    build.each_declared(build.score.stingers, section, [&](const Value& entry, StingerId id) {
        read_stinger(build, entry, build.score.stingers[id]);
    });
}

}  // namespace attacca
