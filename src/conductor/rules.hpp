#pragma once

#include "conductor/moment.hpp"

namespace attacca {

void answer_event(const Moment& moment, EventId event);
// Fires the rules that need no event, and any whose minimum stay is over.
void follow_rules(const Moment& moment);

}  // namespace attacca
