#include "score/condition.hpp"

#include <algorithm>

namespace attacca {

bool Condition::holds(const Situation& situation) const {
    const auto listed = [&](StateId state) { return state && std::ranges::binary_search(one_of_states, state); };
    if (!one_of_states.empty() && std::ranges::none_of(situation.states, listed)) return false;
    for (const Range& range : ranges) {
        const double value = situation.values[range.parameter.index];
        if (value < range.low || value > range.high) return false;
    }
    for (const TagId tag : tags) {
        if (!situation.tags[tag.index]) return false;
    }
    if (all.empty() && any.empty() && none.empty()) return true;
    const auto met = [&](const Condition& part) { return part.holds(situation); };
    return std::ranges::all_of(all, met) && (any.empty() || std::ranges::any_of(any, met)) &&
           std::ranges::none_of(none, met);
}

double Mapping::at(const ParameterValues& values) const {
    const double in = parameter ? values[parameter.index] : 0;
    const auto above = std::ranges::upper_bound(points, in, {}, &Point::in);
    if (above == points.begin()) return above->out;
    const Point& below = *std::prev(above);
    if (above == points.end()) return below.out;
    return below.out + ((above->out - below.out) * (in - below.in) / (above->in - below.in));
}

}  // namespace attacca
