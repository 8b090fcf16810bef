#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "score/condition.hpp"
#include "score/ids.hpp"
#include "time/grid.hpp"

// What a score plays: recordings, segments and playlists. Times are seconds, so one score serves every output rate.
namespace attacca {

struct Clip;

// Its name in a score is its path as the score writes it.
struct Recording {
    std::string path;
    int rate = 0;
    std::int64_t frames = 0;
    std::shared_ptr<const Clip> clip;
    // The clip's own.
    std::uint64_t identity = 0;
    // Where the score first names it.
    Place place{};

    [[nodiscard]] double seconds() const { return static_cast<double>(frames) / rate; }
};

// How a file's length meets its segment's.
enum class Fit : std::uint8_t {
    // It ends with the pass, give or take two frames.
    flush,
    // It ends when it ends: it has a tail, or it is short.
    free,
    // It goes on past the loop's end, and that part is not played.
    trimmed,
};

struct Take {
    ClipId clip;
    Fit fit = Fit::free;
    int repeats = 1;
};

// A stem within one segment.
struct Part {
    StemId stem;
    std::vector<Take> takes;
    float gain = 1;
    // Without it, its player's.
    BusId bus;
    std::optional<Mapping> chance;
    // Seconds by which it is late against the grid.
    double offset = 0;
    // For a part with variations.
    DrawId draw{};
};

// Tells whether some music is the same in another score.
struct Signature {
    // All that a place in the music depends on. It is the same on every machine.
    std::uint64_t layout = 0;
    // That, and the audio itself.
    std::uint64_t sound = 0;
};

struct Chord {};

struct ChordChange {
    ChordId chord;
    double seconds = 0;
};

struct MarkerName {};

struct Marker {
    MarkerId name;
    double seconds = 0;
};

struct Successor {
    SegmentId segment;
    double weight = 1;
};

struct Segment {
    std::vector<Part> parts;
    Grid grid;
    double pickup = 0;
    double length = 0;
    double loop_start = 0;
    // The seconds before its end in which it fades into what precedes its loop start.
    double crossfade = 0;
    // The most that rings on after its end, if the score says.
    std::optional<double> tail;
    // How long a frame of its first file lasts.
    double sample = 0;
    bool loops = true;
    // Neither it nor any that can follow it plays once.
    bool endless = true;
    // In order of time.
    std::vector<Marker> markers;
    std::vector<ChordChange> chords;
    std::vector<Successor> successors;
    StateId end;
    // The most seconds by which an `offset` brings a stem forward.
    double earliest_stem = 0;
    Signature signature;

    // Two frames and a bit: lengths this close are the same length.
    [[nodiscard]] double slack() const { return 2.001 * sample; }
    [[nodiscard]] bool plain_loop() const { return loops && successors.empty(); }
    // Two such loops crossfade without restarting.
    [[nodiscard]] bool in_step_with(const Segment& other) const {
        return plain_loop() && other.plain_loop() && grid == other.grid &&
               std::abs(length - other.length) <= std::max(slack(), other.slack());
    }
    [[nodiscard]] const Marker* marker(MarkerId name) const;
    [[nodiscard]] ChordId chord_at(double seconds) const;
};

// A segment or a playlist; with neither, silence.
struct Music {
    SegmentId segment;
    PlaylistId playlist;
    bool operator==(const Music&) const = default;

    explicit operator bool() const { return segment || playlist; }

    void fields(this auto& self, auto& visit) {
        visit("segment", self.segment);
        visit("playlist", self.playlist);
    }
};

struct Item {
    static constexpr int forever = -1;
    // Without it the item is a rest.
    Music music;
    Duration rest{};
    // The other end of a rest that is drawn.
    std::optional<Duration> longest_rest{};
    double weight = 1;
    int repeat = 1;
    Condition when{};
};

enum class Order : std::uint8_t { sequence, shuffle, random };

struct Playlist {
    std::vector<Item> items;
    Order order = Order::sequence;
    Duration crossfade;
    bool loops = true;
    StateId end;
    // Some item of it, or of a playlist in it, has a condition.
    bool conditional = false;
    Signature signature;
};

}  // namespace attacca
