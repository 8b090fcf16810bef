#pragma once

#include <array>
#include <bitset>
#include "base/random.hpp"
#include "score/score_map.hpp"

namespace attacca {

// Where a playlist has got to, with its random numbers, so that a copy can look ahead.
struct Cursor {
    struct Level {
        PlaylistId playlist;
        std::uint32_t item = 0;
        std::uint32_t picks = 0;
        int repeats_left = 0;
        std::array<std::uint64_t, limits::playlist_items / 64> drawn{};
        bool operator==(const Level&) const = default;

        void fields(this auto& self, auto& visit) {
            visit("playlist", self.playlist);
            visit("item", self.item);
            visit("picks", self.picks);
            visit("repeats_left", self.repeats_left);
            visit("drawn", self.drawn);
        }
    };

    // Outlives a nested playlist's turn, so that its next turn does not open with the same item.
    struct LastPick {
        PlaylistId playlist;
        std::uint32_t item = 0;
        bool operator==(const LastPick&) const = default;

        void fields(this auto& self, auto& visit) {
            visit("playlist", self.playlist);
            visit("item", self.item);
        }
    };

    std::array<Level, limits::nesting> levels{};
    std::uint32_t depth = 0;
    std::array<LastPick, 32> last_picks{};
    Random random;
    bool operator==(const Cursor&) const = default;

    void adopt(const ScoreMap& map);
    // Whether it is a place in this playlist, or with none, in no playlist.
    [[nodiscard]] bool is_in(const Score& score, PlaylistId playlist) const;

    void fields(this auto& self, auto& visit) {
        visit("levels", self.levels);
        visit("depth", self.depth);
        visit("last_picks", self.last_picks);
        visit("random", self.random);
    }
};

// What comes next in some music, before it is given a time.
struct Step {
    enum class Kind : std::uint8_t { none, entered, looped, follows };

    Kind kind = Kind::none;
    // None for a rest.
    SegmentId segment{};
    // Null outside a playlist, and for the silence in which it waits for an item's condition to hold.
    const Item* item = nullptr;
    Duration crossfade{};
};

// Moves a cursor from item to item.
class PlaylistWalk {
public:
    PlaylistWalk(const Score& score, const Situation& situation, Cursor& cursor)
        : score_(score), situation_(situation), cursor_(cursor) {}

    // With `anywhere`, it opens on a piece that is drawn, whatever the order.
    Step open(PlaylistId playlist, bool anywhere);
    Step next();
    // As `next`, but it drops the repeats that are left.
    Step skip();
    // The piece before this one in a sequence. If there is none, this one again.
    Step back();

private:
    bool holds(const Item& item);
    std::optional<std::size_t> draw_item(Cursor::Level& level);
    bool pick(Cursor::Level& level);
    void choose(Cursor::Level& level, std::size_t item) const;
    Step descend(Step::Kind kind);
    [[nodiscard]] Cursor::Level& innermost() const { return cursor_.levels[cursor_.depth - 1]; }

    const Score& score_;
    const Situation& situation_;
    Cursor& cursor_;
    bool anywhere_ = false;
    // The playlists in which no item holds, so that none is searched twice.
    std::bitset<limits::names> closed_;
};

// The index of one of the allowed choices, by weight.
template <class Choices, class Allowed>
std::size_t draw_by_weight(Random& random, const Choices& choices, Allowed allowed) {
    double total = 0;
    for (std::size_t index = 0; index < choices.size(); ++index) total += allowed(index) ? choices[index].weight : 0;
    double left = random.unit() * total;
    std::size_t chosen = 0;
    for (std::size_t index = 0; index < choices.size() && left >= 0; ++index) {
        if (!allowed(index)) continue;
        chosen = index;
        left -= choices[index].weight;
    }
    return chosen;
}

}  // namespace attacca
