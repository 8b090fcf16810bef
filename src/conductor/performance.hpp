#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/bounded.hpp"
#include "base/random.hpp"
#include "conductor/pass.hpp"
#include "plan/plan.hpp"
#include "score/score.hpp"

namespace attacca {

struct MixChange {
    StateId state;
    Fade up{};
    Fade down{};
};

// One segment or playlist in progress: the music that is current, is coming in, or is dying away.
struct Deck {
    bool used = false;
    Music music;
    // Whose levels it plays at.
    StateId state;
    Pass pass;
    Pass next;
    Pass after_next;
    // When it is first heard.
    Frame opens = long_ago;
    // No pass starts at or after this frame.
    Frame until = never;
    bool finished = false;
    Dice dice;
    // The last few changes of level, oldest first, for a stem that first appears in the middle of one.
    std::array<MixChange, 4> mixes{};

    // The pass that a loop's crossfade blends in is heard before its start.
    [[nodiscard]] bool reaches(const Pass& coming) const {
        return coming && (coming.start.frame() < until || coming.edge == Pass::Edge::blended);
    }
};

// Why the music changes.
struct Cause {
    enum class Kind : std::uint8_t { game, start, rule, end, new_score };
    Kind kind = Kind::game;
    // The rule's.
    int line = 0;
};

struct Request {
    StateId to;
    Cause cause;
    std::optional<double> fade_out{};
    std::optional<double> fade_in{};
};

// A change of state that has its sync point.
struct Change {
    bool pending = false;
    Request request;
    int transition_line = 0;
    Instant sync;
    Pace pace;
    // From this frame it can be heard, and so it sets the levels.
    Frame commits = never;
    bool committed = false;
    // None for silence.
    DeckId deck;
    bool new_deck = false;
    // The old music ends by itself, so its tails ring on.
    bool lets_ring = false;
    bool from_silence = false;
    Fade out;
    Fade in;
};

struct ParameterMotion {
    double from = 0;
    double target = 0;
    Frame start = long_ago;
    Frames length{};
    // Which way the layers last followed it across a threshold: -1, 0 or 1.
    int direction = 0;
    int zone = 0;
    Frame zone_entered = long_ago;
    // When the layers will follow it back, if it stays where it is.
    Frame followed_at = never;
};

struct LayerMove {
    LayerId layer;
    Frame lands;
    Fade fade;
    bool begun = false;
};

struct Layering {
    // What the resolver is asked: the state that sets the levels, and parameters with their jitter taken out.
    Situation heard;
    bool stale = false;
    LayerSet wanted;
    LayerSet live;
    LayerSet announced;
    LayerSet last_added;
    LayerSet last_removed;
    Bounded<LayerMove> moves;
};

struct StingerStatus {
    bool pending = false;
    // 0 until it has a voice.
    std::uint64_t serial = 0;
    Frame lands = never;
    Frame ready = long_ago;
    std::uint32_t variation = UINT32_MAX;
};

struct RuleStatus {
    std::vector<Frame> events_seen;
    // A rule that has matched and is waiting out the minimum stay.
    std::optional<Request> held;
    Duration held_for;
    // The states that instant rules have left since anything else happened. They do not return to one.
    Bounded<StateId> trail;
    // The last rule to fire had waited, so the trail lasts only until its change lands.
    bool waited = false;
};

// How far the beats and markers of the current pass have been reported.
struct Pulse {
    std::uint64_t serial = 0;
    Count beat;
    std::uint32_t marker = 0;
};

// Where each segment, then each playlist, was left. It is large and seldom changes, so copying skips an equal one.
class Bookmarks {
public:
    Bookmarks() = default;
    Bookmarks(const Bookmarks&) = default;
    Bookmarks& operator=(const Bookmarks& other) {
        if (this != &other && edition_ != other.edition_) {
            edition_ = other.edition_;
            segments_ = other.segments_;
            playlists_ = other.playlists_;
        }
        return *this;
    }
    ~Bookmarks() = default;

    void resize(std::size_t segments, std::size_t playlists);
    // Null if the score never resumes.
    [[nodiscard]] const Pass* of(Music music) const;
    void set(Music music, const Pass& pass);
    // Makes this differ from every copy that was made of `replaced`.
    void succeed(std::uint64_t replaced) { edition_ = std::max(edition_, replaced) + 1; }
    [[nodiscard]] std::uint64_t edition() const { return edition_; }
    [[nodiscard]] std::vector<Music> musics() const;

private:
    std::uint64_t edition_ = 0;
    std::vector<Pass> segments_;
    std::vector<Pass> playlists_;
};

// The whole musical state. Copying one into another of the same score allocates nothing.
struct Performance {
    Plan plan;
    std::array<Deck, deck_count> decks;
    DeckId current;

    bool started = false;
    bool stopped = false;
    StateId state;
    Frame entered;
    Pace pace_on_entry;
    Request request;
    bool request_is_new = false;
    Change change;
    std::optional<Position> seek;
    MarkerId seek_marker;

    // The latest requested state, with the parameters and tags as they stand.
    Situation situation;
    std::vector<ParameterMotion> parameters;
    bool parameters_moved = false;
    Bounded<std::string_view> tags;
    Layering layering;
    std::vector<StingerStatus> stingers;
    RuleStatus rules;
    Pulse pulse;
    std::vector<std::uint32_t> last_variations;
    Bookmarks bookmarks;

    Dice dice;
    std::uint64_t serials = 0;
    std::uint64_t voices_refused = 0;
    Frame next_due;

    Performance(const Score& score, std::size_t voice_room, std::uint64_t seed);
    // Gives each table a row for every id of the score.
    void size_for(const Score& score);
    [[nodiscard]] const Deck* current_deck() const { return current ? &decks[current.index] : nullptr; }
};

// Enough voices for the score's busiest segment on every deck.
std::size_t voices_needed(const Score& score);

}  // namespace attacca
