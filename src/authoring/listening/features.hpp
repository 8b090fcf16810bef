#pragma once

#include <array>
#include <span>
#include <vector>

#include "codec/clip.hpp"

namespace attacca::authoring {

struct Onset {
    double seconds = 0;
    double weight = 0;
    // How many dB the level rises within a few milliseconds.
    double rise = 0;
};

// How strong each pitch class is, from C.
using Chroma = std::array<float, 12>;

// What a listener picks out of one recording.
struct Features {
    static constexpr double level_step = 0.01;

    double seconds = 0;
    std::vector<Onset> onsets;
    // Mean squares, one for each `level_step`.
    std::vector<float> levels;
    std::vector<Chroma> chroma;
    double chroma_step = 1;
    // The share of the sound that is in steady tones.
    double tonality = 0;
    float peak = 0;
    // How alike its two halves are, up to 1, and how alike their first moments.
    double halves_alike = 0;
    double openings_alike = 0;

    // In dB.
    [[nodiscard]] double level_between(double begin, double end) const;
    // The level of its louder moments.
    [[nodiscard]] double body_level() const;
    [[nodiscard]] Chroma chroma_between(double begin, double end) const;
    [[nodiscard]] Features only_pitches() const { return {seconds, {}, {}, chroma, chroma_step}; }
    // As if the two were played together.
    void add(const Features& other);
};

Result<Features> features_of(const Clip& clip);

double decibels(double mean_square);
inline double decibels_of(double amplitude) { return decibels(amplitude * amplitude); }
// The cosine of the angle between them.
double likeness(std::span<const float> one, std::span<const float> other);

}  // namespace attacca::authoring
