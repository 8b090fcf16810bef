#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <vector>

#include "base/limits.hpp"
#include "score/ids.hpp"

namespace attacca {

using TagSet = std::bitset<limits::tags>;
using ParameterValues = std::array<double, limits::parameters>;

using PlayerStates = std::array<StateId, limits::players>;

// All that a condition can ask about.
struct Situation {
    // That of each player.
    PlayerStates states{};
    ParameterValues values{};
    // The score's tags that are satisfied.
    TagSet tags;
    // In a player, the score whose ids these are.
    const struct Score* score = nullptr;
};

struct Range {
    ParameterId parameter;
    double low = 0;
    double high = 0;
};

// Holds when all of its parts do. An empty list asks nothing.
struct Condition {
    std::vector<StateId> one_of_states;
    std::vector<Range> ranges;
    std::vector<TagId> tags;
    std::vector<Condition> all;
    std::vector<Condition> any;
    std::vector<Condition> none;

    [[nodiscard]] bool asks_nothing() const {
        return one_of_states.empty() && ranges.empty() && tags.empty() && all.empty() && any.empty() && none.empty();
    }

    [[nodiscard]] bool holds(const Situation& situation) const;
};

// Straight lines between points, level beyond the first and the last.
struct Mapping {
    struct Point {
        double in = 0;
        double out = 0;
        bool operator==(const Point&) const = default;
    };
    ParameterId parameter;
    std::vector<Point> points;
    bool operator==(const Mapping&) const = default;

    [[nodiscard]] double at(const ParameterValues& values) const;
};

}  // namespace attacca
