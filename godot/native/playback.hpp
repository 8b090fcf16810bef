#pragma once

#include <attacca/attacca.hpp>
#include <cstdint>

#include "variant.hpp"

// An AudioStreamPlaybackAttacca with an engine of its own. One that is `held` waits, paused, before its first frame.
godot::Variant new_playback(const attacca::Score& score, std::uint64_t seed, bool held);
void define_playback();
