#pragma once

#include <optional>
#include <string>
#include <vector>

#include "authoring/drafting/pieces.hpp"

namespace attacca::authoring {

// A key of a segment, with where its value came from and how sure that is.
struct Setting {
    std::string key;
    std::string value;
    std::string reason;
};

struct Timeline {
    std::optional<double> tempo;
    std::string meter = "4/4";
    double seconds = 0;
    std::vector<Setting> settings;
    // For the summary.
    std::string account;
};

// Finds the tempo, the length and the loop. `body` is the piece's own timeline, for an intro or an outro; and `fellows`
// are the passages that take turns with this one.
Timeline timeline_of(const Passage& passage, const std::vector<Passage>& fellows, const Timeline* body);

}  // namespace attacca::authoring
