#pragma once

#include <array>
#include <optional>

#include "authoring/listening/features.hpp"

namespace attacca::authoring {

// How well one recording goes with another, from -1 to 1, when it is moved down by each number of semitones.
using Agreement = std::array<double, 12>;

// A drum or a drone has no key to clash.
bool has_a_key(const Features& features);
Agreement agreement_of(const Features& one, const Features& other);

struct Clash {
    // From -5 to 6.
    int semitones_above = 0;
    double gain = 0;
};

// Whether it would go much better in another key.
std::optional<Clash> clash_in(const Agreement& agreement);

}  // namespace attacca::authoring
