#pragma once

#include <span>

#include "plan/plan.hpp"
#include "score/score.hpp"

namespace attacca {

// Where pieces of different rates follow end to start. Each rate is converted apart, and the two sudden edges would not
// add up to an unbroken sound. So each side holds its outermost frame, and the two blend over a few frames.
struct Seam {
    // On the output's clock, or `never` for no seam.
    Frame at = never;
    // In seconds, to each side.
    double reach = 0;
};

// The seam on this frame, if the voices that stop and start there need one.
Seam seam_at(Frame frame, std::span<const Voice> voices, Clock clock);
// Whether the voice comes in, or stops, at full level.
bool starts_whole(const Voice& voice);
bool stops_whole(const Voice& voice);

}  // namespace attacca
