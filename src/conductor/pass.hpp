#pragma once

#include <array>
#include <cstdint>

#include "base/limits.hpp"
#include "base/random.hpp"
#include "score/score.hpp"
#include "time/frame.hpp"

namespace attacca {

// Where a playlist has got to, with its dice, so that a copy can look ahead.
struct Cursor {
    struct Level {
        PlaylistId playlist;
        std::uint32_t item = 0;
        std::uint32_t picks = 0;
        int repeats_left = 0;
        std::array<std::uint64_t, limits::playlist_items / 64> drawn{};
    };
    // Outlives a nested playlist's turn, so that its next turn does not open with the same item.
    struct LastPick {
        std::uint16_t playlist = UINT16_MAX;
        std::uint16_t item = 0;
    };

    std::array<Level, limits::nesting> levels{};
    std::uint32_t depth = 0;
    std::array<LastPick, 32> last_picks{};
    Dice dice;
};

// Once through a segment, or a rest.
struct Pass {
    enum class Kind : std::uint8_t { none, entered, looped, follows };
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
    Edge edge = Edge::ramp_before;
    // Seconds of audio before `from`, for a fade that ends there.
    double lead = 0;
    // Crossfades, in seconds after `from` and before the segment's end.
    double fade_in = 0;
    double fade_out = 0;
    // The piece that fades out under `fade_in`.
    SegmentId fading;
    // For a rest: that of the music before it.
    Pace pace;
    Cursor cursor;
    // Unique in the performance, and how many passes of its music came before it.
    std::uint64_t serial = 0;
    std::uint64_t number = 0;
    bool voiced = false;

    explicit operator bool() const { return kind != Kind::none; }
    [[nodiscard]] Instant time_of(double position, Clock clock) const { return clock.after(start, position - from); }
    [[nodiscard]] Instant end(Clock clock) const { return time_of(to, clock); }
    [[nodiscard]] double position_at(Instant at, Clock clock) const { return from + clock.seconds_between(start, at); }
};

// The first pass of some music, from its start. The caller says when.
Pass opening_pass(const Score& score, Music music, Dice dice, Pace pace);
Pass pass_after(const Score& score, Music music, const Pass& pass, Clock clock);
// The first pass of `segment` from `pass` on, if the music gets there soon.
Pass pass_reaching(const Score& score, Music music, Pass pass, SegmentId segment, Clock clock);
// Makes a pass begin at `position`, with no pickup.
void enter_at(const Score& score, Pass& pass, double position);

// As `enter_at`. A position past the end is where a loop would have got to, and otherwise the end.
void enter_near(const Score& score, Music music, Pass& pass, double position);
// `position`, brought inside the segment.
double wrapped(const Segment& segment, double position);
Pace pace_at(const Score& score, const Pass& pass, double position);
// Seconds of audio before the pass's start.
double lead_in(const Score& score, const Pass& pass);
bool starts_at_first_frame(const Score& score, const Pass& pass);

}  // namespace attacca
