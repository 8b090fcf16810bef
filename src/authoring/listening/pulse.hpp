#pragma once

#include <optional>
#include <span>

#include "authoring/listening/features.hpp"

namespace attacca::authoring {

// How closely onsets keep to a tempo, or to its quavers, semiquavers or triplets, up to 1.
double steadiness(std::span<const Onset> onsets, double tempo);
// The tempo in a range that they keep to best.
double steadiest_tempo(std::span<const Onset> onsets, double low, double high);
// The steadiness that so few onsets could have by chance.
double luck_of(std::span<const Onset> onsets);

struct FoundTempo {
    double tempo = 0;
    // From 0 to 1.
    double steadiness = 0;
    // Whether the recording is whole bars at it.
    bool fits_length = false;
};

// From onsets and length together. None for music with no pulse.
std::optional<FoundTempo> find_tempo(const Features& music);
// When the first beat falls, within a beat of the start.
double first_beat(std::span<const Onset> onsets, double tempo);

}  // namespace attacca::authoring
