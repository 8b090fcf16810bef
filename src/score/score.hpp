#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <tuple>
#include "base/catalog.hpp"
#include "base/diagnostics.hpp"
#include "score/bus_controls.hpp"
#include "score/condition.hpp"
#include "score/music.hpp"
#include "time/fader.hpp"

namespace attacca {

inline constexpr int score_format = 1;

// Which moments a change may land on.
struct Sync {
    enum class Kind : std::uint8_t { now, beats, bars, marker, end };
    Kind kind = Kind::now;
    // How many beats or bars, which may be a fraction.
    double every = 1;
    // Without it, any marker will do.
    MarkerId marker{};

    [[nodiscard]] bool on_grid() const { return kind == Kind::beats || kind == Kind::bars; }
};

enum class Enter : std::uint8_t { automatic, start, same, resume, marker, position, random };

struct Transition {
    Sync at;
    std::optional<Duration> fade_out;
    std::optional<Duration> fade_in;
    Curve curve = Curve::equal_power;
    bool fade_ends_on_sync = false;
    Enter enter = Enter::automatic;
    MarkerId marker;
    Position position;
    // One of them is played in between.
    std::vector<SegmentId> via;
    DrawId via_draw;
    StingerId stinger;
    Condition when;
    Place place;
};

struct PlayerSpec {
    StateId start;
    BusId bus;
    // The player whose grid it follows.
    PlayerId leader;
};

struct State {
    Music music;
    PlayerId player{0};
    int priority = 0;
    float gain = 1;
    bool has_mix = false;
    // Gains, in order of stem.
    std::vector<std::pair<StemId, float>> mix;
    StingerId stinger;
    Duration min_stay;
    // The transitions that leave for a named state, in order of that state; that leave for any; that come from any.
    // Of those for one pair, the ones with a condition come first.
    std::vector<std::pair<StateId, TransitionId>> to_named;
    std::vector<TransitionId> to_any;
    std::vector<TransitionId> from_any;
    Place place;

    [[nodiscard]] std::optional<float> mix_of(StemId stem) const;
};

struct Stem {
    std::vector<LayerId> layers;
    GainCurveId curve;
};

// The curves from parameters to one stem's level, in dB.
struct GainCurve {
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
// A choice that is never the same twice running, and so needs a player to remember it.
struct Draw {};
// A rule that fires once each time that it comes to hold, and so needs a player to remember whether it has.
struct Trigger {};

struct Layer {
    std::vector<StemId> stems;
    // The one that reports it.
    PlayerId player{0};
    float gain = 1;
    Condition when;
    GroupId group;
    Sync at;
    Duration fade_in;
    Duration fade_out;
    Place place;
};

using LayerSet = std::bitset<limits::layers>;

struct Stinger {
    std::vector<ClipId> clips;
    std::vector<std::pair<ChordId, std::vector<ClipId>>> by_chord;
    PlayerId player{0};
    Sync at;
    double pickup = 0;
    Duration cooldown;
    float gain = 1;
    BusId bus;

    // The files to draw from over this chord.
    [[nodiscard]] const std::vector<ClipId>& clips_for(ChordId chord) const;
    [[nodiscard]] std::vector<ClipId> every_clip() const;
};

// What a rule does.
struct Action {
    enum class Kind : std::uint8_t { none, request, push, pop };

    Kind kind = Kind::none;
    StateId state;
    StingerId stinger;
    int line = 0;

    void fields(this auto& self, auto& visit) {
        visit("kind", self.kind);
        visit("state", self.state);
        visit("stinger", self.stinger);
        visit("line", self.line);
    }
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
    Action action;
    PlayerId player{0};
    TriggerId trigger;
    Place place;

    [[nodiscard]] bool leaves(StateId state) const { return from.empty() || std::ranges::binary_search(from, state); }
    [[nodiscard]] bool instant() const { return !on && after.amount == 0 && quiet_for.amount == 0; }
};

struct Bus {
    BusId parent;
    float gain = 1;
    // Each control's amount, and the curves from parameters to it.
    PerControl<float> amounts{};
    PerControl<std::vector<Mapping>> curves;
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

// A compiled score. It never changes once it is made, and its ids mean nothing in any other.
struct Score {
    Catalog<Recording> recordings;
    std::vector<std::string> other_paths;

    Catalog<Segment> segments;
    Catalog<Playlist> playlists;
    Catalog<PlayerSpec> players;
    Catalog<State> states;
    Catalog<Stem> stems;
    // Each has the name of its stem.
    Catalog<GainCurve> gain_curves;
    Catalog<MarkerName> markers;
    Catalog<Chord> chords;
    Catalog<Parameter> parameters;
    Catalog<Tag> tags;
    Catalog<GameEvent> events;
    Catalog<Layer> layers;
    Catalog<LayerGroup> groups;
    Catalog<Stinger> stingers;
    Catalog<Bus> buses;
    Catalog<Duck> ducks;
    Catalog<Draw> draws;
    Catalog<Trigger> triggers;

    std::vector<Transition> transitions;
    std::vector<TransitionId> any_to_any;
    std::vector<Rule> rules;
    std::vector<StemId> required;
    std::vector<Expectation> expectations;
    // The states by the names that they once had.
    std::map<std::string, StateId, std::less<>> former_names;

    // Serves when no music is playing to give one.
    Tempo tempo;
    // No state, no tags, and every parameter at its default.
    Situation defaults;
    // The most seconds of audio that come before a sync point.
    double longest_pickup = 0;
    // Whether a transition resumes.
    bool resumes = false;
    // It was made for a file that no score names, and has that file as its one state.
    bool loose = false;

    static constexpr BusId master{0};
    static constexpr BusId music_bus{1};
    static constexpr PlayerId main_player{0};

    // With the buses and the player that every score has.
    Score();

    template <class T>
    [[nodiscard]] const Catalog<T>& catalog() const {
        return std::get<const Catalog<T>&>(std::tie(recordings, segments, playlists, players, states, stems,
                                                    gain_curves, markers, parameters, events, layers, stingers, buses,
                                                    ducks, draws, triggers));
    }

    // As a catalog's own, but it also finds a state by a former name.
    template <class T>
    [[nodiscard]] Id<T> find(std::string_view name) const {
        const Id<T> id = catalog<T>().find(name);
        if constexpr (std::is_same_v<T, State>) {
            if (const auto former = former_names.find(name); !id && former != former_names.end()) return former->second;
        }
        return id;
    }

    // Calls `chosen` with the transitions that serve a pair, best first, until it returns true. Returns that one.
    template <class Chosen>
    TransitionId find_transition(StateId from, StateId to, Chosen chosen, bool returning = false) const {
        if (from) {
            const auto& named = states[from].to_named;
            for (const auto& each : std::ranges::equal_range(named, to, {}, &std::pair<StateId, TransitionId>::first)) {
                if (chosen(each.second)) return each.second;
            }
        }
        std::array ranks{to ? &states[to].from_any : nullptr, from ? &states[from].to_any : nullptr, &any_to_any};
        if (returning) std::swap(ranks[0], ranks[1]);
        for (const auto* rank : ranks) {
            if (rank == nullptr) continue;
            if (const auto found = std::ranges::find_if(*rank, chosen); found != rank->end()) return *found;
        }
        return {};
    }

    // None when the default applies.
    [[nodiscard]] TransitionId transition_between(StateId from, StateId to, const Situation& situation,
                                                  bool returning) const;
    // Every one that some situation could pick. The last is none if that can be the default.
    [[nodiscard]] std::vector<TransitionId> transitions_between(StateId from, StateId to) const;

    [[nodiscard]] bool comes_to_an_end(Music music) const {
        return music.playlist ? !playlists[music.playlist].loops : !segments[music.segment].endless;
    }

    [[nodiscard]] Signature signature_of(Music music) const;
    // Each segment that can sound while `music` plays, once.
    [[nodiscard]] std::vector<SegmentId> segments_of(Music music) const;
    // Whether the condition's own list of states lets it hold in this one.
    [[nodiscard]] bool allows(const Condition& condition, StateId state) const;
    // The defaults, with a player in this state.
    [[nodiscard]] Situation situation_in(StateId state) const;
};

// A state of the score that is playing, of a file's, or of one that has been replaced.
struct StateRef {
    const Score* score = nullptr;
    StateId id;

    static StateRef of(const Score& score, StateId id) { return id ? StateRef{&score, id} : StateRef{}; }
    bool operator==(const StateRef&) const = default;
    explicit operator bool() const { return bool{id}; }
    const State* operator->() const { return &score->states[id]; }
    // None if it belongs to another score.
    [[nodiscard]] StateId in(const Score& other) const { return score == &other ? id : StateId{}; }
    [[nodiscard]] Music music() const { return id ? score->states[id].music : Music{}; }
};

std::set<StemId> stems_of(const Score& score, Music music);

// What the name of a file's state starts with.
inline constexpr std::string_view loose_prefix = "file:";

}  // namespace attacca
