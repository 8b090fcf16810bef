#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "score/condition.hpp"
#include "score/ids.hpp"
#include "time/grid.hpp"

// What a score plays: recordings, segments and playlists. Times are seconds, so one score serves every output rate.
namespace attacca {

struct Clip;

struct Recording {
    std::string path;
    int rate = 0;
    std::int64_t frames = 0;
    // Null once nothing refers to it.
    std::shared_ptr<const Clip> clip;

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
    bool operator==(const Take&) const = default;
};

// A stem within one segment.
struct Part {
    StemId stem;
    std::vector<Take> takes;
    float gain = 1;
    BusId bus;
    std::optional<Mapping> chance;
    // Where a performance remembers which variation it played last.
    std::uint32_t variation_slot = 0;

    bool operator==(const Part& other) const {
        return stem == other.stem && takes == other.takes && gain == other.gain && bus == other.bus &&
               chance == other.chance;
    }
};

struct MarkerName {};

struct Marker {
    MarkerId name;
    double seconds = 0;
    bool operator==(const Marker&) const = default;
};

struct Successor {
    SegmentId segment;
    double weight = 1;
    bool operator==(const Successor&) const = default;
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
    // Made for a file that no score names.
    bool loose = false;
    // In order of time.
    std::vector<Marker> markers;
    std::vector<Successor> successors;
    StateId end;
    bool operator==(const Segment&) const = default;

    // Two frames and a bit: lengths this close are the same length.
    [[nodiscard]] double slack() const { return 2.001 * sample; }
    [[nodiscard]] bool plain_loop() const { return loops && successors.empty(); }
    [[nodiscard]] const Marker* marker(MarkerId name) const;
};

// A segment or a playlist; with neither, silence.
struct Music {
    SegmentId segment;
    PlaylistId playlist;
    bool operator==(const Music&) const = default;

    explicit operator bool() const { return segment || playlist; }
};

struct Item {
    static constexpr int forever = -1;
    // Without it the item is a rest.
    Music music;
    Duration rest;
    double weight = 1;
    int repeat = 1;
    bool operator==(const Item&) const = default;
};

enum class Order : std::uint8_t { sequence, shuffle, random };

struct Playlist {
    std::vector<Item> items;
    Order order = Order::sequence;
    Duration crossfade;
    bool loops = true;
    StateId end;
    bool operator==(const Playlist&) const = default;
};

}  // namespace attacca
