#include <algorithm>
#include <cmath>

#include "compiler/build.hpp"

namespace attacca {
namespace {

std::optional<Mapping> read_chance(Build& build, const Value& value) {
    if (!value.is(Node::Kind::table)) {
        const auto fixed = value.number(0, 1);
        return fixed ? std::optional{Mapping{{}, {{0, *fixed}}}} : std::nullopt;
    }
    if (!value.table_of({"parameter", "points"})) return std::nullopt;
    if (value["points"]) return build.mapping(value.required("parameter"), value["points"], 0, 1);
    const ParameterId id = value.required("parameter").reference(build.score.parameters, "parameter");
    if (!id) return std::nullopt;
    return Mapping{id, {{build.score.parameters[id].low, 0}, {build.score.parameters[id].high, 1}}};
}

// False if its audio is missing.
bool read_part(Build& build, const std::string& name, const Value& value, BusId bus, Segment& segment) {
    Part part{build.declare(build.score.stems, name, value), {}, 1, bus, {}};
    Value files = value;
    if (value.is(Node::Kind::table) && value.table_of({"file", "gain", "chance", "bus"})) {
        files = value.required("file");
        part.gain = value["gain"].gain().value_or(1);
        part.chance = read_chance(build, value["chance"]);
        part.bus = build.bus(value["bus"], bus);
    }
    const std::vector<Value> paths = files.items();
    if (files && (paths.empty() || paths.size() > limits::variations)) {
        files.error(fmt::format("the stem '{}' needs from 1 to {} files", name, limits::variations));
        return false;
    }
    for (const Value& path : paths) {
        if (const ClipId clip = build.recording(path)) part.takes.push_back({clip});
    }
    if (part.takes.size() > 1) part.variation_slot = build.score.variation_slots++;
    if (part.stem) segment.parts.push_back(part);
    return part.stem && !paths.empty() && part.takes.size() == paths.size();
}

bool read_parts(Build& build, const Value& entry, Segment& segment) {
    const BusId bus = build.bus(entry["bus"], Score::music_bus);
    const std::vector<Value> stems = entry["stems"].entries();
    if (entry["stems"] && !entry["stems"].is(Node::Kind::table)) {
        return false;
    }
    if (entry["file"] && entry["stems"]) entry["stems"].key_error("a segment takes 'file' or 'stems', not both");
    if (stems.size() > limits::stems_in_segment) {
        entry["stems"].error(fmt::format("a segment can have up to {} stems", limits::stems_in_segment));
        return false;
    }
    if (!entry["file"] && stems.empty()) {
        entry.error(fmt::format("the segment '{}' needs a 'file' or some 'stems'", entry.key()));
        return false;
    }
    bool whole = !entry["file"] || read_part(build, entry.key(), entry["file"], bus, segment);
    for (const Value& stem : stems) whole = read_part(build, stem.key(), stem, bus, segment) && whole;
    const float gain = entry["gain"].gain().value_or(1);
    for (Part& part : segment.parts) part.gain *= gain;
    return whole;
}

std::optional<double> tagged_tempo(const Score& score, const Segment& segment) {
    for (const Part& part : segment.parts) {
        for (const Take& take : part.takes) {
            if (const auto tempo = score.recordings[take.clip.index].clip->facts().tempo) return tempo;
        }
    }
    return std::nullopt;
}

void read_grid(Build& build, const Value& entry, Segment& segment) {
    std::optional<double> tempo = entry["tempo"] ? entry["tempo"].tempo() : build.tempo;
    build.incomplete |= entry["tempo"] && !tempo;
    if (!tempo) tempo = tagged_tempo(build.score, segment);
    std::vector<Section> sections{{0, tempo.value_or(120), entry["meter"].meter().value_or(build.meter)}};
    int last_bar = 0;
    for (const Value& change : entry["changes"].items()) {
        if (!change.table_of({"bar", "tempo", "meter"})) continue;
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

// Whether the segment can count in beats and bars. If not, says so at `value`.
bool can_count(const Build& build, const Segment& segment, const Value& value) {
    if (!segment.grid && !build.incomplete) {
        value.error(
            fmt::format("'{}' counts in beats or bars, so the segment or the score needs a tempo", value.key()));
    }
    return static_cast<bool>(segment.grid);
}

std::optional<Position> read_position(const Build& build, const Segment& segment, const Value& value) {
    const auto position = value.position();
    return position && (!position->musical() || can_count(build, segment, value)) ? position : std::nullopt;
}

Timing read_timing(Build& build, const Value& entry, Segment& segment) {
    Timing timing{read_position(build, segment, entry["length"]), read_position(build, segment, entry["loop_start"])};
    if (entry["bars"] && entry["length"]) entry["length"].key_error("a segment takes 'bars' or 'length', not both");
    const auto bars = entry["bars"].number(0.01, limits::bars);
    if (bars && can_count(build, segment, entry["bars"])) timing.length = Position{*bars, {}};
    if (entry["changes"]) can_count(build, segment, entry["changes"]);
    const auto pickup = entry["pickup"].duration();
    if (pickup && (!pickup->musical() || can_count(build, segment, entry["pickup"]))) {
        segment.pickup = pickup->seconds(segment.grid.pace_at(0, {.sample = segment.sample}));
    }
    return timing;
}

void read_markers(Build& build, const Value& table, Segment& segment) {
    for (const Value& entry : table.entries()) {
        const MarkerId name = build.declare(build.score.markers, entry.key(), entry);
        const auto position = read_position(build, segment, entry);
        if (!name || !position || segment.length == 0) continue;
        const double seconds = segment.grid.seconds_of(*position, segment.sample);
        if (seconds >= segment.length - segment.slack()) {
            entry.error(fmt::format("the marker '{}', at {:.3f} s, is not before the segment's end, at {:.3f} s",
                                    entry.key(), seconds, segment.length));
        }
        segment.markers.push_back({name, seconds});
    }
    std::ranges::stable_sort(segment.markers, {}, &Marker::seconds);
}

void read_sequel(Build& build, const Value& entry, Segment& segment) {
    const Value next = entry["next"];
    const bool weighted = next.is(Node::Kind::table);
    for (const Value& each : weighted ? next.entries() : next.items()) {
        const SegmentId id = weighted ? each.key_reference(build.score.segments, "segment")
                                      : each.reference(build.score.segments, "segment");
        if (id) segment.successors.push_back({id, weighted ? each.number(1e-6, 1e6).value_or(1) : 1});
    }
    segment.end = entry["end"].reference(build.score.states, "state");
    segment.loops = entry["loop"].flag().value_or(!entry["end"]);
    if (entry["end"] && (next || segment.loops)) {
        entry["end"].key_error("a segment that loops or has a 'next' never reaches its 'end'");
    }
}

void warn_of_short_stems(const Score& score, const Value& entry, const Segment& segment) {
    if (!segment.loops) return;
    for (const Part& part : segment.parts) {
        for (const Take& take : part.takes) {
            const Recording& recording = score.recordings[take.clip.index];
            const double missing = segment.pickup + segment.length - recording.seconds();
            if (take.fit != Fit::free || missing <= 0) continue;
            entry.warning(
                fmt::format("'{}' ends {:.1f} ms before the segment '{}' does, which leaves a gap in each pass",
                            recording.path, 1000 * missing, entry.key()));
        }
    }
}

void warn_of_odd_length(const Score& score, const Value& entry, const Segment& segment) {
    if (!segment.grid || !segment.loops || entry["bars"] || entry["length"]) return;
    const double tempo = segment.grid.section_of(0).tempo;
    const auto tagged = tagged_tempo(score, segment);
    const Count end = segment.grid.count_at(segment.length);
    if (tagged && std::abs(*tagged - tempo) > 0.5 && !entry["tempo"]) {
        entry.warning(fmt::format(
            "the segment '{}' takes the score's tempo of {:g}, but its audio is tagged {:g}; give it a 'tempo'",
            entry.key(), tempo, *tagged));
    } else if (end.fraction > 0.02 && end.fraction < 0.98) {
        entry.warning(
            fmt::format("the segment '{}' ends off the beat at a tempo of {:g}, {:.2f} beats into bar {}; check the "
                        "tempo, or set 'bars' if the audio has a tail",
                        entry.key(), tempo, end.beat + end.fraction, end.bar + 1));
    }
}

void read_segment(Build& build, const Value& entry, Segment& segment) {
    const bool has_audio = entry.table_of({"file", "stems", "bars", "length", "pickup", "tempo", "meter", "changes",
                                           "markers", "loop", "loop_start", "next", "end", "gain", "bus"}) &&
                           read_parts(build, entry, segment);
    build.incomplete |= !has_audio;
    read_grid(build, entry, segment);
    read_sequel(build, entry, segment);
    if (has_audio) segment.sample = 1.0 / build.score.recordings[segment.parts.front().takes.front().clip.index].rate;
    const Timing timing = read_timing(build, entry, segment);
    build.score.longest_pickup = std::max(build.score.longest_pickup, segment.pickup);
    if (has_audio) {
        if (const Result<> laid = lay_out(build.score, segment, timing); laid) {
            warn_of_short_stems(build.score, entry, segment);
            warn_of_odd_length(build.score, entry, segment);
        } else {
            const Value& cause = segment.loop_start > 0 && entry["loop_start"] ? entry["loop_start"] : entry;
            cause.error(fmt::format("the segment '{}' cannot be played: {}", entry.key(), laid.error().message));
        }
    }
    read_markers(build, entry["markers"], segment);
}

}  // namespace

void read_segments(Build& build, const Value& section) {
    build.each_declared(build.score.segments, section, [&](const Value& entry, SegmentId id) {
        read_segment(build, entry, build.score.segments[id]);
    });
}

}  // namespace attacca
