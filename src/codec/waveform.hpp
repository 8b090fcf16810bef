#pragma once

#include <span>

#include "codec/clip.hpp"

namespace attacca {

// The peak of each of so many equal parts of the clip.
Result<> draw_waveform(const Clip& clip, std::span<float> peaks);

}  // namespace attacca
