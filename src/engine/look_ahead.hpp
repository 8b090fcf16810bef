#pragma once

#include "conductor/conductor.hpp"
#include "engine/queues.hpp"
#include "mixer/mixer.hpp"

namespace attacca {

// Has the worker make ready what the players are about to play, and the mix that the messages that wait for a frame
// soon will bring. `offset` is how far their frames are ahead of `now`. True if the worker has been given work.
bool look_ahead(const Conductor& conductor, Mixer& mixer, AssetStore& store, const FixedVector<Message>& waiting,
                Frame now, Frames offset, Clock clock);

}  // namespace attacca
