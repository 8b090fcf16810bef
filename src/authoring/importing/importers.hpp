#pragma once

#include <string>
#include <vector>

#include "authoring/authoring.hpp"
#include "authoring/score_text.hpp"

namespace attacca::authoring {

// A score that is being made from another engine's file.
struct Import {
    std::string source;
    std::string destination;
    std::string start{};
    // Keys of the top level come first.
    ScoreText settings{};
    ScoreText music{};
    ScoreText states{};
    ScoreText transitions{};
    Names music_names{};
    Names state_names{};
    // What could not be carried over.
    std::vector<std::string> losses{};

    void lose(const std::string& what);
    // A path on disk, as the score must write it.
    [[nodiscard]] std::string from_score(const std::string& path) const;
};

// A gain, in dB as a score writes it.
std::string level_text(double decibels);

Result<> import_godot(std::string_view text, Import& import);
Result<> import_oaml(std::string_view text, Import& import);
Result<Draft> import_text(std::string_view text, const std::string& source, const std::string& path);

}  // namespace attacca::authoring
