#pragma once

#include "player/playhead.hpp"

namespace attacca {

// Steps through the current playlist, and remembers the items that it has played so that it can step back.
class Jukebox {
public:
    // Notes the item that the current playhead is on.
    void follow(const Playhead* current);
    void clear() { history_.clear(); }

    // These two return false if the music has nowhere to go.
    static bool skip(const Tick& tick, Plan& plan, const Situation& situation, Playhead& playhead);
    bool previous(const Tick& tick, Plan& plan, const Situation& situation, Playhead& playhead);

    void adopt(const ScoreMap& map);
    // Drops what is no place in the current playlist.
    void settle_in(const Playhead* current);

    void fields(this auto& self, auto& visit) {
        visit("history", self.history_);
        visit("noted", self.noted_);
    }

private:
    static constexpr std::size_t longest_history = 16;

    // Oldest first. The last is the piece that is playing, or that played last.
    FixedVector<Cursor> history_{longest_history};
    // The serial of the pass that was looked at last.
    std::uint64_t noted_ = 0;
};

}  // namespace attacca
