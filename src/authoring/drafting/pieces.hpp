#pragma once

#include <memory>
#include <string>
#include <vector>

#include "authoring/file_names.hpp"
#include "authoring/listening/features.hpp"
#include "codec/clip.hpp"

// How the files of a folder belong together.
namespace attacca::authoring {

struct Sound {
    // From the score's folder.
    std::string path;
    std::string folder;
    FileName name;
    std::shared_ptr<const Clip> clip;
    Features features;
    std::optional<double> tempo_in_godot;
};

struct StemDraft {
    std::string name;
    // More than one are variations.
    std::vector<const Sound*> sounds;
    int rank = 0;
};

// What will be one segment.
struct Passage {
    std::string name;
    std::vector<StemDraft> stems;

    [[nodiscard]] const Sound& first() const { return *stems.front().sounds.front(); }
};

// What will be one state.
struct Piece {
    std::string name;
    Mood mood = Mood::none;
    std::vector<Passage> intros{};
    std::vector<Passage> body{};
    std::vector<Passage> outros{};
};

struct Grouping {
    std::vector<Piece> pieces;
    std::vector<StemDraft> stingers;
};

Grouping group_sounds(const std::vector<Sound>& sounds);

}  // namespace attacca::authoring
