#pragma once

#include <optional>

#include "conductor/performance.hpp"
#include "engine/wires.hpp"
#include "mixer/mixer.hpp"

namespace attacca {

// The mix of the playing music that the commands waiting for a frame up to `until` will bring, if there are any. It is
// only a hint for decoding ahead, and stays out of the plan so that no save depends on when the worker looked.
std::optional<ComingMix> forecast_mix(const Score& score, const Performance& show, const Bounded<Dispatch>& waiting,
                                      Frame until);

}  // namespace attacca
