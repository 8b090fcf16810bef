#pragma once

#include "authoring/drafting/pieces.hpp"
#include "authoring/drafting/score_text.hpp"

namespace attacca::authoring {

// Chooses a wiring model for the pieces and writes the score. Says what it chose in `summary`.
ScoreText wire(Grouping grouping, std::vector<std::string>& summary, const Progress& progress);

}  // namespace attacca::authoring
