#include "compiler/build.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "codec/shared_clips.hpp"
#include "compiler/units.hpp"

namespace attacca {
namespace {

// Loads the file that `path` names, once, or says why it cannot.
template <class T, class Load>
const T* file_at(Build& build, const Value& path, std::map<std::string, T>& loaded, const char* verb, Load load) {
    const auto written = path.text();
    if (!written || build.diagnostics.full()) return nullptr;
    if (std::ranges::any_of(*written, [](unsigned char letter) { return letter < ' '; })) {
        path.error("a backslash in double quotes has become a control character; write the path with /");
        return nullptr;
    }
    const std::string key = build.path_from(path, *written);
    if (const auto known = loaded.find(key); known != loaded.end()) return &known->second;
    const std::string full = path_beside(build.source.path, key);
    Result<T> result = build.source.packed ? fail("the bank does not hold it") : load(build.open, full);
    if (result) return &loaded.emplace(key, std::move(*result)).first->second;

    const std::string cause = cause_seen_from(
        full.substr(0, full.size() - std::min(full.size(), path_beside("", *written).size())), result.error().message);
    path.error(std::format("cannot {} '{}': {}", verb, *written, cause));
    return nullptr;
}

void read_range(Build& build, const Value& entry, Condition& condition) {
    const ParameterId id = entry.key_reference(build.score.parameters, "parameter");
    const auto range = entry.range();
    if (!id || !range) return;
    const Parameter& parameter = build.score.parameters[id];
    if (range->first > parameter.high || range->second < parameter.low) {
        entry.error(std::format("'{}' stays within [{}, {}], so it never reaches [{}, {}]", entry.key(), parameter.low,
                                parameter.high, range->first, range->second));
    } else if (range->first < parameter.low || range->second > parameter.high) {
        const auto slip = parse_number(std::format("{}.{}", range->first, range->second));
        entry.warning(
            std::format("'{}' stays within [{}, {}], so [{}, {}] reaches past it{}", entry.key(), parameter.low,
                        parameter.high, range->first, range->second,
                        slip && *slip < parameter.high
                            ? std::format("; if that is a decimal comma, write [{}, {}]", *slip, parameter.high)
                            : ""));
    }
    condition.ranges.push_back({id, range->first, range->second});
}

}  // namespace

ClipId add_recording(Score& score, const std::string& name, const std::string& path, std::shared_ptr<const Clip> clip) {
    const ClipId id = score.recordings.declare(name);
    const Clip& audio = *clip;
    score.recordings[id] = {path, audio.facts.rate, audio.facts.frames, std::move(clip), audio.identity};
    return id;
}

std::string Build::path_from(const Value& where, std::string_view written) const {
    return path_beside(files[static_cast<std::size_t>(where.place().file)], written);
}

std::string Build::line_of(Place place, Place from) const {
    return std::format("line {}{}", place.line, place.file != from.file ? " of " + diagnostics.file(place) : "");
}

ClipId Build::recording(const Value& path) {
    const auto* clip = file_at(*this, path, source.clips, "play", [&](const OpenFile& opener, const std::string& full) {
        return source.streams ? open_clip(opener, full) : load_clip(opener, full);
    });
    if (clip == nullptr) return {};
    const std::string written = path.text().value_or("");
    const std::string name = path_from(path, written);
    if (const ClipId known = score.recordings.find(name)) return known;
    for (const std::string& text : (*clip)->facts.warnings) path.warning(std::format("'{}': {}", written, text));
    const ClipId id = add_recording(score, name, path_beside(source.path, name), *clip);
    score.recordings[id].place = path.place();
    return id;
}

const std::string* Build::other_file(const Value& path) {
    if (const auto written = path.text())
        score.other_paths.push_back(path_beside(source.path, path_from(path, *written)));
    return file_at(*this, path, source.other_files, "read",
                   [](const OpenFile& opener, const std::string& full) { return read_text(opener, full); });
}

std::optional<Duration> Build::duration(const Value& value) {
    const auto read = value.duration();
    if (read && read->musical()) counted.push_back(value);
    if (read && read->amount >= 100 && value.is(Node::Kind::number) && value.key().contains("fade")) {
        value.warning(std::format(R"(a bare number is seconds; for milliseconds write "{:g} ms")", read->amount));
    }
    return read;
}

Sync Build::sync(const Value& value) const {
    const auto word = value.text();
    if (!word || *word == "now") return {};
    if (*word == "beat") return {Sync::Kind::beats};
    if (*word == "bar") return {Sync::Kind::bars};
    if (*word == "end") return {Sync::Kind::end};
    if (const MarkerId marker = score.markers.find(*word); marker || *word == "marker") {
        return {Sync::Kind::marker, 1, marker};
    }
    if ((word->front() < '0' || word->front() > '9') && word->front() != '.') {
        std::vector<std::string_view> words{"now", "beat", "bar", "4 bars", "marker", "end"};
        std::ranges::copy(score.markers.names(), std::back_inserter(words));
        value.error(unknown_name("sync point", *word, words));
        return {};
    }
    const auto span = value.duration();
    if (!span) return {};
    if (!span->musical() || span->amount < 1.0 / limits::notes_in_bar) {
        value.error(std::format(R"('{}' is no sync point: count beats or bars, as in "4 bars" or "1/2 beat")", *word));
        return {};
    }
    return {span->unit == Unit::bars ? Sync::Kind::bars : Sync::Kind::beats, span->amount};
}

Music Build::music(const Value& value) const {
    const auto name = value.text();
    if (!name) return {};
    const Music found{score.segments.find(*name), score.playlists.find(*name)};
    if (!found && !diagnostics.full()) {
        std::vector<std::string_view> names = score.segments.names();
        std::ranges::copy(score.playlists.names(), std::back_inserter(names));
        value.error(unknown_name("segment or playlist", *name, names));
    }
    return found;
}

BusId Build::bus(const Value& value, BusId otherwise) const {
    const BusId named = value.reference(score.buses, "bus");
    return named ? named : otherwise;
}

Condition Build::condition(const Value& value, std::size_t depth) {
    Condition result;
    if (depth > limits::nesting) {
        value.error(std::format("conditions nest deeper than the limit of {}", limits::nesting));
        return result;
    }
    const std::map<std::string_view, std::vector<Condition>*> nested{
        {"all", &result.all}, {"any", &result.any}, {"not", &result.none}};
    for (const Value& entry : value.entries()) {
        if (entry.items().empty()) {
            entry.error(std::format("the list of '{}' is empty", entry.key()));
        } else if (entry.key() == "state") {
            result.one_of_states = entry.references(score.states, "state");
        } else if (entry.key() == "tag") {
            for (const Value& item : entry.items()) {
                const auto name = item.text();
                if (const TagId tag = name ? declare(score.tags, *name, item, limits::tags) : TagId{}) {
                    result.tags.push_back(tag);
                }
            }
        } else if (const auto list = nested.find(entry.key()); list != nested.end()) {
            for (const Value& item : entry.items()) list->second->push_back(condition(item, depth + 1));
        } else {
            read_range(*this, entry, result);
        }
    }
    return result;
}

std::optional<Mapping> Build::mapping(const Value& parameter, const Value& points, std::string_view unit, double low,
                                      double high) const {
    Mapping result{parameter.reference(score.parameters, "parameter"), {}};
    for (const Value& item : points.items()) {
        const std::vector<Value> both = item.items();
        if (both.size() != 2) {
            std::ignore = item.pair();
            return std::nullopt;
        }
        const auto in = both[0].number();
        const auto out = unit.empty() ? both[1].number(low, high) : both[1].quantity(unit, low, high);
        if (!in || !out) return std::nullopt;
        if (!result.points.empty() && *in <= result.points.back().in) {
            item.error("the points must be in rising order of the parameter");
            return std::nullopt;
        }
        if (result.parameter && score.parameters[result.parameter].clamped(*in) != *in) {
            item.warning(std::format("'{}' never reaches {:g}", score.parameters.name(result.parameter), *in));
        }
        result.points.push_back({*in, *out});
    }
    if (points && result.points.size() < 2)
        points.error("a curve needs two points or more, such as [[0, -60], [1, 0]]");
    if (!result.parameter || result.points.size() < 2) return std::nullopt;
    return result;
}

}  // namespace attacca
