#include <algorithm>
#include <cmath>
#include <format>

#include "compiler/build.hpp"

namespace attacca {
namespace {

std::optional<Mapping> read_chance(Build& build, const Value& value) {
    if (!value.is(Node::Kind::table)) {
        const auto fixed = value.number(0, 1);
        return fixed ? std::optional{Mapping{{}, {{0, *fixed}}}} : std::nullopt;
    }
    if (!value.table_of(keys::chance)) return std::nullopt;
    if (value["points"]) return build.mapping(value.required("parameter"), value["points"], "", 0, 1);
    const ParameterId id = value.required("parameter").reference(build.score.parameters, "parameter");
    if (!id) return std::nullopt;
    return Mapping{id, {{build.score.parameters[id].low, 0}, {build.score.parameters[id].high, 1}}};
}

// False if its audio is missing.
bool read_part(Build& build, const std::string& owner, const std::string& name, const Value& value, BusId bus,
               Segment& segment) {
    Part part{build.declare(build.score.stems, name, value), {}, 1, bus, {}};
    Value files = value;
    if (value.is(Node::Kind::table) && value.table_of(keys::stem)) {
        files = value.required("file");
        part.gain = value["gain"].gain().value_or(1);
        part.chance = read_chance(build, value["chance"]);
        part.bus = build.bus(value["bus"], bus);
        part.offset = value["offset"].shift(limits::longest_offset).value_or(0);
        segment.earliest_stem = std::max(segment.earliest_stem, -part.offset);
    }
    const std::vector<Value> paths = files.items();
    if (files && (paths.empty() || paths.size() > limits::variations)) {
        files.error(std::format("the stem '{}' needs from 1 to {} files", name, limits::variations));
        return false;
    }
    for (const Value& path : paths) {
        if (const ClipId clip = build.recording(path)) part.takes.push_back({clip});
    }
    if (part.takes.size() > 1) part.draw = build.score.draws.declare(owner + "/" + name);
    if (part.stem) segment.parts.push_back(part);
    return part.stem && !paths.empty() && part.takes.size() == paths.size();
}

bool read_parts(Build& build, const Value& entry, Segment& segment) {
    const BusId bus = build.bus(entry["bus"], {});
    const std::vector<Value> stems = entry["stems"].entries();
    if (entry["stems"] && !entry["stems"].is(Node::Kind::table)) {
        return false;
    }
    if (entry["file"] && entry["stems"]) entry["stems"].key_error("a segment takes 'file' or 'stems', not both");
    if (stems.size() > limits::stems_in_segment) {
        entry["stems"].error(std::format("a segment can have up to {} stems", limits::stems_in_segment));
        return false;
    }
    if (!entry["file"] && stems.empty()) {
        entry.error(std::format("the segment '{}' needs a 'file' or some 'stems'", entry.key()));
        return false;
    }
    bool whole = !entry["file"] || read_part(build, entry.key(), entry.key(), entry["file"], bus, segment);
    for (const Value& stem : stems) whole = read_part(build, entry.key(), stem.key(), stem, bus, segment) && whole;
    const float gain = entry["gain"].gain().value_or(1);
    for (Part& part : segment.parts) part.gain *= gain;
    return whole;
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
    if (const Value end = entry["loop_end"]) {
        if (timing.length) end.key_error("a segment takes one of 'bars', 'length' and 'loop_end'");
        if (!segment.loops) end.key_error("'loop_end' is where a loop goes round, and this segment does not loop");
        timing.length = read_position(build, segment, end);
        segment.tail = 0;
    }
    if (const auto tail = entry["tail"].duration();
        tail && (!tail->musical() || can_count(build, segment, entry["tail"]))) {
        const double end = timing.length ? segment.grid.seconds_of(*timing.length, segment.sample) : 0;
        segment.tail = tail->seconds(segment.grid.tempo_at(end, {.sample = segment.sample}));
    }
    return timing;
}

void read_crossfade(const Build& build, const Value& value, Segment& segment) {
    const auto length = value.duration();
    if (!length || (length->musical() && !can_count(build, segment, value))) return;
    segment.crossfade = length->seconds(segment.grid.tempo_at(segment.loop_start, {.sample = segment.sample}));
    if (!segment.plain_loop()) {
        value.error("'crossfade' joins the end of a loop to its start, and this segment does not loop");
    } else if (segment.crossfade > segment.pickup + segment.loop_start + segment.slack()) {
        value.error("the crossfade needs as much audio before the loop's start; give a later 'loop_start'");
    } else if (2 * segment.crossfade > segment.length - segment.loop_start) {
        value.error("the crossfade is longer than half of the loop");
    }
    segment.crossfade = std::min(segment.crossfade, segment.pickup + segment.loop_start);
}

// From the MIDI file, or else from the first audio file that has any.
void adopt_markers(Build& build, const Value& entry, FoundMarkers found, Segment& segment) {
    for (const Part& part : segment.parts) {
        if (!found.empty() || part.takes.empty()) continue;
        const ClipFacts& facts = build.score.recordings[part.takes.front().clip].clip->facts;
        for (const FileMarker& marker : facts.markers)
            found.emplace_back(marker.name, (static_cast<double>(marker.frame) / facts.rate) - segment.pickup);
    }
    for (const auto& [name, seconds] : found) {
        if (seconds < -segment.slack() || seconds >= segment.length - segment.slack()) continue;
        if (const MarkerId id = build.declare(build.score.markers, name, entry))
            segment.markers.push_back({id, std::max(seconds, 0.0)});
    }
}

// In seconds, if it is within the segment.
std::optional<double> seconds_within(const Segment& segment, const Position& position, const Value& where,
                                     const std::string& what) {
    if (segment.length == 0) return std::nullopt;
    const double seconds = segment.grid.seconds_of(position, segment.sample);
    if (seconds < segment.length - segment.slack()) return seconds;
    where.error(
        std::format("{}, at {:.3f} s, is not before the segment's end, at {:.3f} s", what, seconds, segment.length));
    return std::nullopt;
}

void read_markers(Build& build, const Value& table, Segment& segment) {
    for (const Value& entry : table.entries()) {
        const MarkerId name = build.declare(build.score.markers, entry.key(), entry);
        if (entry.items().empty()) entry.error(std::format("the list of '{}' is empty", entry.key()));
        for (const Value& place : entry.items()) {
            const auto position = read_position(build, segment, place);
            if (!name || !position) continue;
            if (const auto seconds = seconds_within(segment, *position, place, "the marker '" + entry.key() + "'"))
                segment.markers.push_back({name, *seconds});
        }
    }
    std::ranges::stable_sort(segment.markers, {}, &Marker::seconds);
}

void read_chords(Build& build, const Value& value, Segment& segment) {
    const auto add = [&](const Value& chord, const Position& position) {
        const auto name = chord.text();
        if (!name) return;
        const ChordId id = build.declare(build.score.chords, *name, chord);
        if (position.musical() && !can_count(build, segment, chord)) return;
        if (const auto seconds = seconds_within(segment, position, chord, "the chord '" + *name + "'"))
            segment.chords.push_back({id, *seconds});
    };
    if (value.is(Node::Kind::text)) return add(value, {});
    for (const Value& entry : value.entries()) {
        if (const auto position = entry.key_position()) add(entry, *position);
    }
    std::ranges::stable_sort(segment.chords, {}, &ChordChange::seconds);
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
            const Recording& recording = score.recordings[take.clip];
            const double missing = segment.pickup + segment.length - recording.seconds();
            if (take.fit != Fit::free || missing <= 0) continue;
            entry.warning(
                std::format("'{}' ends {:.1f} ms before the segment '{}' does, which leaves a gap in each pass",
                            recording.path, 1000 * missing, entry.key()));
        }
    }
}

void warn_of_odd_length(const Score& score, const Value& entry, const Segment& segment) {
    if (!segment.grid || !segment.loops || entry["bars"] || entry["length"]) return;
    const double tempo = segment.grid.section_of(0).tempo;
    const auto tagged = tagged_tempo(score, segment);
    const Count end = segment.grid.count_at(segment.length);
    if (tagged && std::abs(*tagged - tempo) > 0.5 && !entry["tempo"] && !entry["midi"]) {
        entry.warning(std::format(
            "the segment '{}' takes the score's tempo of {:g}, but its audio is tagged {:g}; give it a 'tempo'",
            entry.key(), tempo, *tagged));
    } else if (end.fraction > 0.02 && end.fraction < 0.98) {
        entry.warning(
            std::format("the segment '{}' ends off the beat at a tempo of {:g}, {:.2f} beats into bar {}; check the "
                        "tempo, or set 'bars' if the audio has a tail",
                        entry.key(), tempo, end.beat + end.fraction, end.bar + 1));
    }
}

// Works back from the segments that play once.
void find_endings(Score& score) {
    std::multimap<SegmentId, SegmentId> leading_to;
    std::vector<SegmentId> waiting;
    for (const SegmentId id : score.segments.ids()) {
        const Segment& segment = score.segments[id];
        for (const Successor& next : segment.successors) leading_to.emplace(next.segment, id);
        if (!segment.loops && segment.successors.empty()) waiting.push_back(id);
    }
    while (!waiting.empty()) {
        const SegmentId id = waiting.back();
        waiting.pop_back();
        if (!std::exchange(score.segments[id].endless, false)) continue;
        for (auto [each, end] = leading_to.equal_range(id); each != end; ++each) waiting.push_back(each->second);
    }
}

void read_segment(Build& build, const Value& entry, Segment& segment) {
    const bool has_audio = entry.table_of(keys::segment) && read_parts(build, entry, segment);
    build.incomplete |= !has_audio;
    read_sequel(build, entry, segment);
    if (has_audio) segment.sample = 1.0 / build.score.recordings[segment.parts.front().takes.front().clip].rate;
    FoundMarkers found = read_grid(build, entry, segment);
    const Timing timing = read_timing(build, entry, segment);
    build.score.longest_pickup = std::max(build.score.longest_pickup, segment.pickup + segment.earliest_stem);
    if (has_audio) {
        if (const Result<> laid = lay_out(build.score, segment, timing); laid) {
            read_crossfade(build, entry["crossfade"], segment);
            if (!entry["markers"]) adopt_markers(build, entry, std::move(found), segment);
            warn_of_short_stems(build.score, entry, segment);
            warn_of_odd_length(build.score, entry, segment);
        } else {
            const Value& cause = segment.loop_start > 0 && entry["loop_start"] ? entry["loop_start"] : entry;
            cause.error(std::format("the segment '{}' cannot be played: {}", entry.key(), laid.error().message));
        }
    }
    read_markers(build, entry["markers"], segment);
    read_chords(build, entry["chords"], segment);
}

}  // namespace

void read_segments(Build& build, const Value& section) {
    build.each_declared(build.score.segments, section, [&](const Value& entry, SegmentId id) {
        read_segment(build, entry, build.score.segments[id]);
    });
    find_endings(build.score);
}

}  // namespace attacca
