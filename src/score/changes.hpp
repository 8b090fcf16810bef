#pragma once

#include <vector>

#include "score/score.hpp"

namespace attacca {

// Which music of one score would not sound the same in the next, whose ids carry on from it.
class ScoreChanges {
public:
    ScoreChanges() = default;
    ScoreChanges(const Score& before, const Score& after);

    [[nodiscard]] bool affect(Music music) const {
        return (music.segment && segments_[music.segment.index]) ||
               (music.playlist && playlists_[music.playlist.index]);
    }

private:
    std::vector<bool> segments_;
    std::vector<bool> playlists_;
};

}  // namespace attacca
