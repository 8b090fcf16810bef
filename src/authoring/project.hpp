#pragma once

#include <string>
#include <vector>

#include "authoring/authoring.hpp"
#include "compiler/compiler.hpp"

namespace attacca::authoring {

// A score or a bank, opened and compiled.
struct Project {
    ScoreSource source;
    std::shared_ptr<Score> score;
    Diagnostics diagnostics;

    [[nodiscard]] std::vector<std::string> inputs() const;
};

Result<Project> open_project(const std::string& path);
// Compiles the draft as the score at `source.path`, and notes how that went. Null if it did not load.
std::shared_ptr<Score> try_out(Draft& draft, ScoreSource source);
// An error about a whole file, as the compiler would print it.
std::unexpected<Error> fail_at(const std::string& path, const std::string& message, Place place = {});

}  // namespace attacca::authoring
