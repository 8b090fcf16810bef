#pragma once

#include <cstdint>
#include <span>
#include <vector>
#include "engine/stage.hpp"

namespace attacca {

// Raised whenever the words below change their meaning. A save of another layout is restored by its names.
inline constexpr int still_layout = 1;

// Loose files get their ids in the order in which a game plays them, so those differ from run to run.
struct LooseIds {
    StateId state;
    SegmentId segment;
    StemId stem;
    ClipId clip;

    [[nodiscard]] StateId of(StateId /*kind*/) const { return state; }
    [[nodiscard]] SegmentId of(SegmentId /*kind*/) const { return segment; }
    [[nodiscard]] StemId of(StemId /*kind*/) const { return stem; }
    [[nodiscard]] ClipId of(ClipId /*kind*/) const { return clip; }
};

struct Renumbering {
    LooseIds saved;
    LooseIds loaded;
};

// Every field of a still as a whole number, except the tags, which a save keeps by name.
std::vector<std::int64_t> still_to_words(const Still& still);
// Fills a fresh still of the same score. False if the words do not describe one.
bool still_from_words(std::span<const std::int64_t> words, const Score& score, std::span<const Renumbering> files,
                      Still& still);

}  // namespace attacca
