#pragma once

#include "conductor/moment.hpp"

namespace attacca {

// Ignored while the stinger is pending or cooling down.
void trigger_stinger(const Moment& moment, StingerId id);
// Has the stingers that are not yet sounding find their place again, on the grid of new music.
void move_waiting_stingers(const Moment& moment);
void play_stingers(const Moment& moment);
void silence_stingers(const Moment& moment, Fade fade);

}  // namespace attacca
