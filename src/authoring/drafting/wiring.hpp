#pragma once

#include "authoring/authoring.hpp"
#include "authoring/drafting/pieces.hpp"
#include "authoring/score_text.hpp"

namespace attacca::authoring {

// Chooses a wiring model for the pieces and writes the score. Notes in the draft what it chose and left out.
ScoreText wire(Grouping grouping, Draft& draft, const Progress& progress);

}  // namespace attacca::authoring
