#include <algorithm>
#include <format>

#include "compiler/build.hpp"

namespace attacca {
namespace {

void read_state(Build& build, const Value& entry, State& state) {
    if (!entry.table_of({"play", "mix", "stinger", "min_stay"})) return;
    state.place = entry.place();
    state.music = build.music(entry["play"]);
    state.stinger = entry["stinger"].reference(build.score.stingers, "stinger");
    state.min_stay = build.duration(entry["min_stay"]).value_or(Duration{});
    state.has_mix = static_cast<bool>(entry["mix"]);
    for (const Value& level : entry["mix"].entries()) {
        const StemId stem = level.key_reference(build.score.stems, "stem");
        const auto gain = level.gain();
        if (stem && gain) state.mix.emplace_back(stem, *gain);
    }
    std::ranges::sort(state.mix);
}

void read_stinger(Build& build, const Value& entry, Stinger& stinger) {
    if (!entry.table_of({"file", "at", "pickup", "cooldown", "gain", "bus"})) return;
    const Value files = entry.required("file");
    if (files && (files.items().empty() || files.items().size() > limits::variations)) {
        files.error(std::format("a stinger needs from 1 to {} files", limits::variations));
        return;
    }
    for (const Value& path : files.items()) {
        if (const ClipId clip = build.recording(path)) stinger.clips.push_back(clip);
    }
    stinger.at = build.sync(entry["at"]);
    if (stinger.at.on_grid()) build.counted.push_back(entry["at"]);
    stinger.cooldown = build.duration(entry["cooldown"]).value_or(Duration{});
    stinger.gain = entry["gain"].gain().value_or(1);
    stinger.bus = build.bus(entry["bus"], Score::music_bus);

    const auto pickup = entry["pickup"].duration();
    if (!pickup || stinger.clips.empty()) return;
    if (pickup->musical() && !build.tempo)
        entry["pickup"].error("a stinger's pickup in beats needs the score's own tempo");
    const Recording& first = build.score.recordings[stinger.clips.front().index];
    const Grid grid{{{0, build.tempo.value_or(120), build.meter}}};
    stinger.pickup = pickup->seconds(grid.pace_at(0, {.sample = 1.0 / first.rate}));
    if (stinger.pickup >= first.seconds()) entry["pickup"].error("the pickup is longer than the stinger");
}

}  // namespace

void read_states(Build& build, const Value& section) {
    build.each_declared(build.score.states, section,
                        [&](const Value& entry, StateId id) { read_state(build, entry, build.score.states[id]); });
}

void read_stingers(Build& build, const Value& section) {
    build.each_declared(build.score.stingers, section, [&](const Value& entry, StingerId id) {
        read_stinger(build, entry, build.score.stingers[id]);
    });
}

}  // namespace attacca
