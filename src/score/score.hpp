#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/catalog.hpp"
#include "base/diagnostics.hpp"
#include "score/condition.hpp"
#include "score/music.hpp"
#include "time/fader.hpp"

namespace attacca {

inline constexpr int score_format = 1;

// Which moments a change may land on.
struct Sync {
    enum class Kind : std::uint8_t { now, beats, bars, marker, end };
    Kind kind = Kind::now;
    int every = 1;
    // Without it, any marker will do.
    MarkerId marker{};

    [[nodiscard]] bool on_grid() const { return kind == Kind::beats || kind == Kind::bars; }
};

enum class Enter : std::uint8_t { automatic, start, same, resume, marker };

struct Transition {
    Sync at;
    std::optional<Duration> fade_out;
    std::optional<Duration> fade_in;
    Curve curve = Curve::equal_power;
    bool fade_ends_on_sync = false;
    Enter enter = Enter::automatic;
    MarkerId marker;
    SegmentId via;
    Place place;
};

struct State {
    Music music;
    bool has_mix = false;
    // Gains, in order of stem.
    std::vector<std::pair<StemId, float>> mix;
    StingerId stinger;
    Duration min_stay;
    // The transitions that leave for a named state, in order of that state; that leave for any; that come from any.
    std::vector<std::pair<StateId, TransitionId>> to_named;
    TransitionId to_any;
    TransitionId from_any;
    Place place;

    [[nodiscard]] std::optional<float> mix_of(StemId stem) const;
};

struct Stem {
    std::vector<LayerId> layers;
    DriveId drive;
};

// The curves from parameters to one stem's level, in dB.
struct Drive {
    std::vector<Mapping> curves;
};

struct Parameter {
    double low = 0;
    double high = 1;
    double initial = 0;
    Duration rise;
    Duration fall;
    // How long layers wait before they follow it back across a threshold.
    Duration hold{1};
    // The ends of the layers' ranges, in order.
    std::vector<double> range_lows;
    std::vector<double> range_highs;

    [[nodiscard]] double clamped(double value) const { return std::clamp(value, low, high); }
    // Values in one zone turn on the same layers. Zones rise with the value.
    [[nodiscard]] int zone(double value) const;
};

struct Tag {};
struct GameEvent {};
struct LayerGroup {};

struct Layer {
    StemId stem;
    float gain = 1;
    Condition when;
    GroupId group;
    Sync at;
    Duration fade;
    Place place;
};

using LayerSet = std::bitset<limits::layers>;

struct Stinger {
    std::vector<ClipId> clips;
    Sync at;
    double pickup = 0;
    Duration cooldown;
    float gain = 1;
    BusId bus;
};

struct Rule {
    // In order; empty for any state.
    std::vector<StateId> from;
    EventId on;
    Condition when;
    Duration after;
    EventId quiet_event;
    Duration quiet_for;
    std::optional<Duration> min_stay;
    StateId to;
    Place place;

    [[nodiscard]] bool leaves(StateId state) const { return from.empty() || std::ranges::binary_search(from, state); }
    [[nodiscard]] bool instant() const { return !on && after.amount == 0 && quiet_for.amount == 0; }
};

// A cut-off is counted in octaves below 20 kHz, so that 0 is wide open and a glide is even in pitch.
float octaves_closed(double hertz);

struct Bus {
    BusId parent;
    float gain = 1;
    // The cut-off, and the curves from parameters to it, in octaves closed.
    float closed = 0;
    std::vector<Mapping> curves;
    std::optional<float> ceiling;
};

struct Duck {
    BusId bus;
    float gain = 1;
    Duration attack;
    Duration release;
    // It also ducks while this bus, or the game's own signal, is over the threshold, and for `hold` after.
    BusId key;
    float threshold = 0;
    Duration hold;
};

struct Expectation {
    std::string id;
    std::vector<LayerId> active;
    std::vector<LayerId> removed;
    // Those of either list that the resolver does not bear out.
    std::vector<LayerId> unmet;
    Place place;
};

// A compiled score. It never changes once it is made.
struct Score {
    std::vector<Recording> recordings;
    std::vector<std::string> other_paths;
    Catalog<Segment> segments;
    Catalog<Playlist> playlists;
    Catalog<State> states;
    Catalog<Stem> stems;
    Catalog<Drive> drives;
    Catalog<MarkerName> markers;
    Catalog<Parameter> parameters;
    Catalog<Tag> tags;
    Catalog<GameEvent> events;
    Catalog<Layer> layers;
    Catalog<LayerGroup> groups;
    Catalog<Stinger> stingers;
    Catalog<Bus> buses;
    Catalog<Duck> ducks;
    std::vector<Transition> transitions;
    std::vector<Rule> rules;
    std::vector<StemId> required;
    std::vector<Expectation> expectations;

    StateId start;
    TransitionId any_to_any;
    // Serves when no music is playing to give one.
    Pace pace;
    double longest_pickup = 0;
    // Whether this score, or one before it, has a transition that resumes.
    bool resumes = false;
    // By the names of segment and stem, so that a part keeps its slot from one score to the next.
    std::map<std::pair<std::string, std::string>, std::uint32_t> variation_slots;
    // Equal for scores that are built from the same text and audio lengths, with the same ids.
    std::uint64_t fingerprint = 0;

    static constexpr BusId master{0};
    static constexpr BusId music_bus{1};

    // None when the default applies.
    [[nodiscard]] TransitionId transition_between(StateId from, StateId to) const;
    [[nodiscard]] bool comes_to_an_end(Music music) const {
        return music.playlist ? !playlists[music.playlist].loops : !segments[music.segment].endless;
    }
    // Each segment that can sound while `music` plays, once.
    [[nodiscard]] std::vector<SegmentId> segments_of(Music music) const;
};

std::set<StemId> stems_of(const Score& score, Music music);

}  // namespace attacca
