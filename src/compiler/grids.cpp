#include <format>

#include "compiler/build.hpp"
#include "compiler/midi.hpp"

namespace attacca {
namespace {

void read_written_grid(Build& build, const Value& entry, Segment& segment) {
    std::optional<double> tempo = entry["tempo"] ? entry["tempo"].tempo() : build.tempo;
    build.incomplete |= entry["tempo"] && !tempo;
    if (!tempo) tempo = tagged_tempo(build.score, segment);
    std::vector<Section> sections{{0, tempo.value_or(120), entry["meter"].meter().value_or(build.meter)}};
    int last_bar = 0;
    for (const Value& change : entry["changes"].items()) {
        if (!change.table_of(keys::tempo_change)) continue;
        const auto bar = change.required("bar").whole(1, limits::bars);
        if (!bar) continue;
        if (*bar <= last_bar) {
            change["bar"].error("changes must be in order of bar, one for each bar");
            continue;
        }
        last_bar = *bar;
        if (*bar > 1) sections.push_back({*bar - 1, sections.back().tempo, sections.back().meter});
        sections.back().tempo = change["tempo"].tempo().value_or(sections.back().tempo);
        sections.back().meter = change["meter"].meter().value_or(sections.back().meter);
        if (*bar == 1 && change["tempo"]) tempo = sections.back().tempo;
    }
    if (tempo) segment.grid = Grid{std::move(sections)};
}

FoundMarkers read_midi_grid(Build& build, const Value& entry, Duration pickup, Segment& segment) {
    for (const char* key : {"tempo", "meter", "changes"}) {
        if (entry[key]) entry[key].key_error(std::format("a segment takes 'midi' or '{}', not both", key));
    }
    const std::string* file = build.other_file(entry["midi"]);
    auto map = file != nullptr ? read_tempo_map(bytes_of(*file), pickup, segment.sample) : fail("");
    if (!map) {
        if (file != nullptr) entry["midi"].error("cannot read the MIDI file: " + map.error().message);
        build.incomplete = true;
        return {};
    }
    segment.grid = std::move(map->grid);
    segment.pickup = map->pickup;
    return std::move(map->markers);
}

}  // namespace

std::optional<double> tagged_tempo(const Score& score, const Segment& segment) {
    for (const Part& part : segment.parts) {
        for (const Take& take : part.takes) {
            if (const auto tempo = score.recordings[take.clip].clip->facts.tempo) return tempo;
        }
    }
    return std::nullopt;
}

bool can_count(const Build& build, const Segment& segment, const Value& value) {
    if (!segment.grid && !build.incomplete) {
        value.error(
            std::format("'{}' counts in beats or bars, so the segment or the score needs a tempo", value.key()));
    }
    return static_cast<bool>(segment.grid);
}

FoundMarkers read_grid(Build& build, const Value& entry, Segment& segment) {
    const Duration pickup = entry["pickup"].duration().value_or(Duration{});
    if (entry["midi"]) return read_midi_grid(build, entry, pickup, segment);
    read_written_grid(build, entry, segment);
    if (entry["changes"]) can_count(build, segment, entry["changes"]);
    if (!pickup.musical() || can_count(build, segment, entry["pickup"]))
        segment.pickup = pickup.seconds(segment.grid.tempo_at(0, {.sample = segment.sample}));
    return {};
}

}  // namespace attacca
