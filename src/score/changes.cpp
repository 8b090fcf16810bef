#include "score/changes.hpp"

#include <algorithm>

namespace attacca {

ScoreChanges::ScoreChanges(const Score& before, const Score& after)
    : segments_(after.segments.slots(), true), playlists_(after.playlists.slots(), true) {
    for (std::size_t index = 0; index < before.segments.slots(); ++index) {
        segments_[index] = before.segments.all()[index] != after.segments.all()[index];
    }
    for (std::size_t index = 0; index < before.playlists.slots(); ++index) {
        playlists_[index] = before.playlists.all()[index] != after.playlists.all()[index];
    }
    // A change also affects whatever leads to it.
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (std::size_t index = 0; index < segments_.size(); ++index) {
            const auto changed = [&](const Successor& next) { return affect({next.segment, {}}); };
            if (segments_[index] || std::ranges::none_of(after.segments.all()[index].successors, changed)) continue;
            segments_[index] = spreading = true;
        }
        for (std::size_t index = 0; index < playlists_.size(); ++index) {
            const auto changed = [&](const Item& item) { return affect(item.music); };
            if (playlists_[index] || std::ranges::none_of(after.playlists.all()[index].items, changed)) continue;
            playlists_[index] = spreading = true;
        }
    }
}

}  // namespace attacca
