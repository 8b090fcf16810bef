#pragma once

#include <format>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/compiler.hpp"
#include "compiler/keys.hpp"
#include "compiler/reader.hpp"

// What the readers of a score's sections share.
namespace attacca {

struct Build {
    Score& score;
    ScoreSource& source;
    const OpenFile& open;
    Diagnostics& diagnostics;

    std::optional<double> tempo{};
    Meter meter{};
    // Set when a segment could not be read, which would make later checks report echoes of that fault.
    bool incomplete = false;
    // Where the score counts in beats or bars, outside a segment.
    std::vector<Value> counted{};
    // The score and the files that it includes, as paths from its folder, by the numbers that places give them.
    std::vector<std::string> files{""};
    std::vector<Value> transition_sources{};
    std::set<const void*> full_catalogs{};

    // A path that `where` gives, from the score's own folder.
    [[nodiscard]] std::string path_from(const Value& where, std::string_view written) const;
    // Loads the file that `path` names.
    ClipId recording(const Value& path);
    // The contents of the file that `path` names.
    const std::string* other_file(const Value& path);
    // As Value::duration, and notes one that needs a tempo.
    std::optional<Duration> duration(const Value& value);
    Sync sync(const Value& value) const;
    Music music(const Value& value) const;
    // "line 12", with its file if that is not the one that `from` is in.
    [[nodiscard]] std::string line_of(Place place, Place from) const;
    BusId bus(const Value& value, BusId otherwise) const;
    Condition condition(const Value& value, std::size_t depth = 0);
    std::optional<Mapping> mapping(const Value& parameter, const Value& points, std::string_view unit, double low,
                                   double high) const;

    // None, with an error, past the limit.
    template <class T>
    Id<T> declare(Catalog<T>& catalog, const std::string& name, const Value& where, std::size_t limit = limits::names) {
        if (const Id<T> known = catalog.find(name)) return known;
        if (catalog.size() < limit) return catalog.declare(name);
        if (full_catalogs.insert(&catalog).second)
            where.error(std::format("'{}' is past the limit of {} of its kind", name, limit));
        return {};
    }

    // Calls `read` with each entry of a section such as [states], and the thing that its key declared.
    template <class T, class Read>
    void each_declared(Catalog<T>& catalog, const Value& section, Read read) {
        for (const Value& entry : section.entries()) {
            if (const Id<T> id = catalog.find(entry.key())) read(entry, id);
        }
    }
};

// The score's text with the tables of all that it includes.
std::optional<Node> read_document(Build& build);
void read_players(Build& build, const Value& root);
void read_buses(Build& build, const Value& section);
void read_ducks(Build& build, const Value& section);
void read_curves(Build& build, const Value& section);
void read_parameters(Build& build, const Value& section);
void read_segments(Build& build, const Value& section);
void read_playlists(Build& build, const Value& section);
void read_states(Build& build, const Value& section);
void read_stingers(Build& build, const Value& section);
void read_transitions(Build& build, const Value& section);
void read_rules(Build& build, const Value& section);
void read_layers(Build& build, const Value& section);
void read_expectations(Build& build, const Value& section);

// For each player, the segments that it can play.
std::vector<std::set<SegmentId>> segments_by_player(const Score& score);
// Sets the signature of each segment and playlist.
void sign_music(Score& score);

void check_required(Build& build, const Value& list);
void check_transitions(Build& build);
void check_endings(Build& build, const Value& root);
void check_tempos(Build& build);
void check_rule_cycles(Build& build);
void check_stems_are_used(Build& build, const Value& root);

// Markers from the segment's own files, in seconds from the start of bar 1.
using FoundMarkers = std::vector<std::pair<std::string, double>>;
// Sets the segment's grid and pickup, from its keys, its MIDI file or its audio. Returns the MIDI file's markers.
FoundMarkers read_grid(Build& build, const Value& entry, Segment& segment);
// Whether the segment can count in beats and bars. If not, says so at `value`.
bool can_count(const Build& build, const Segment& segment, const Value& value);
std::optional<double> tagged_tempo(const Score& score, const Segment& segment);

ClipId add_recording(Score& score, const std::string& name, const std::string& path, std::shared_ptr<const Clip> clip);

// What a segment's own keys say about its timeline.
struct Timing {
    std::optional<Position> length;
    std::optional<Position> loop_start;
};
// Sets the length, the loop start and each take's fit, from `timing` and failing that from the audio.
Result<> lay_out(const Score& score, Segment& segment, const Timing& timing);

}  // namespace attacca
