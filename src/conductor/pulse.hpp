#pragma once

#include "conductor/moment.hpp"

namespace attacca {

// Reports the current music's passes, bars, beats and markers on their frames.
void report_pulse(const Moment& moment);

}  // namespace attacca
