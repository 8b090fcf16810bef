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

// All that a condition can ask about.
struct Situation {
    StateId state;
    ParameterValues values{};
    // The score's tags that are satisfied.
    TagSet tags;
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

    // Whether its own list of states lets it hold in this one.
    [[nodiscard]] bool allows(StateId state) const {
        return one_of_states.empty() || std::ranges::binary_search(one_of_states, state);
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
