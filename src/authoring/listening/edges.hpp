#pragma once

#include <optional>

#include "codec/storage.hpp"

// What can be wrong where one piece of audio meets another.
namespace attacca::authoring {

// The height of a jump in the wave at about `frame`, if it stands out from the music round it.
std::optional<double> click_at(const Samples& samples, int rate, std::int64_t frame);

struct Hole {
    double begin = 0;
    double seconds = 0;
    // The level just before it, in dB.
    double level_before = 0;
};

// The silence that holds or touches `frame`, if there is one.
std::optional<Hole> hole_at(const Samples& samples, int rate, std::int64_t frame);

}  // namespace attacca::authoring
