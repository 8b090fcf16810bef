#pragma once

#include "player/playlist_walk.hpp"
#include "time/frame.hpp"

namespace attacca {

// Once through a segment, or a rest.
struct Pass {
    using Kind = Step::Kind;
    // How audio that starts in the middle of its file comes in.
    enum class Edge : std::uint8_t { ramp_before, ramp_after, covered, blended };

    Kind kind = Kind::none;
    // None in a rest.
    SegmentId segment;
    // When the segment's time `from` sounds. It plays until its time `to`.
    Instant start;
    double from = 0;
    double to = 0;
    bool with_pickup = false;
    bool bridge = false;
    // A rest that lasts until the condition of an item holds.
    bool waiting = false;
    Edge edge = Edge::ramp_before;
    // Seconds of audio before `from`, for a fade that ends there.
    double lead = 0;
    // Crossfades, in seconds after `from` and before the segment's end.
    double fade_in = 0;
    double fade_out = 0;
    // The piece that fades out under `fade_in`.
    SegmentId fading;
    // For a rest: that of the music before it.
    Tempo tempo;
    Cursor cursor;
    // Unique in the player, and how many passes of its music came before it.
    std::uint64_t serial = 0;
    std::uint64_t number = 0;
    bool voiced = false;

    explicit operator bool() const { return kind != Kind::none; }
    [[nodiscard]] Instant time_of(double position, Clock clock) const { return clock.after(start, position - from); }
    [[nodiscard]] Instant end(Clock clock) const { return time_of(to, clock); }
    [[nodiscard]] double position_at(Instant at, Clock clock) const { return from + clock.seconds_between(start, at); }

    void adopt(const ScoreMap& map) {
        segment = map(segment);
        fading = map(fading);
        cursor.adopt(map);
    }

    void fields(this auto& self, auto& visit) {
        visit("kind", self.kind);
        visit("segment", self.segment);
        visit("start", self.start);
        visit("from", self.from);
        visit("to", self.to);
        visit("with_pickup", self.with_pickup);
        visit("bridge", self.bridge);
        visit("waiting", self.waiting);
        visit("edge", self.edge);
        visit("lead", self.lead);
        visit("fade_in", self.fade_in);
        visit("fade_out", self.fade_out);
        visit("fading", self.fading);
        visit("tempo", self.tempo);
        visit("cursor", self.cursor);
        visit("serial", self.serial);
        visit("number", self.number);
        visit("voiced", self.voiced);
    }
};

// The passes of one segment or playlist, in a situation.
class Sequence {
public:
    // A situation of another score says nothing about this one, which then has its defaults.
    Sequence(const Score& score, Music music, const Situation& situation, Clock clock)
        : score_(score),
          music_(music),
          situation_(situation.score == &score ? situation : score.defaults),
          tempo_(situation.score != nullptr ? situation.score->tempo : score.tempo),
          clock_(clock) {}

    [[nodiscard]] const Situation& situation() const { return situation_; }

    // The first pass, from its start. The caller says when. With `anywhere`, a playlist's first piece is drawn.
    [[nodiscard]] Pass opening(Random random, Tempo tempo, bool anywhere = false) const;
    [[nodiscard]] Pass after(const Pass& pass) const;
    // The first pass of the next item, and the crossfade into it as its `fade_in`.
    [[nodiscard]] Pass skip_from(const Pass& pass) const;
    // The same for the item of a playlist at this cursor, or for the one before it.
    [[nodiscard]] Pass replay(const Cursor& cursor, bool the_one_before) const;
    // As near as it has to a place in another version of it: that time in that segment, or else its start.
    [[nodiscard]] Pass nearest(SegmentId segment, double position, Random random, Tempo tempo) const;

    // Makes a pass begin at `position`, with no pickup.
    void enter_at(Pass& pass, double position) const;
    // As `enter_at`. A position past the end is where a loop would have got to, and otherwise the end.
    void enter_near(Pass& pass, double position) const;

    [[nodiscard]] Tempo tempo_at(const Pass& pass, double position) const;
    // Whether a pass from a save is one of these.
    [[nodiscard]] bool has(const Pass& pass) const;

private:
    [[nodiscard]] Step next_of_segment(SegmentId id, Random& random) const;
    void make_room_for_crossfade(Pass& pass) const;
    void take_step(Pass& pass, const Step& step) const;
    void take_jump(Pass& pass, const Step& step) const;

    const Score& score_;
    Music music_;
    const Situation& situation_;
    // For a segment with none of its own.
    Tempo tempo_;
    Clock clock_;
};

// `position`, brought inside the segment.
double wrapped(const Segment& segment, double position);
// Seconds of audio before the pass's start.
double lead_in(const Score& score, const Pass& pass);

}  // namespace attacca
