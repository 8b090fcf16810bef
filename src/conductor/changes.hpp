#pragma once

#include "conductor/moment.hpp"

// A change of state goes through three steps: it is planned, it commits when it can first be heard, and it lands on
// its sync point. Until it lands, another request cancels it.
namespace attacca {

// Replaces any earlier request. Nothing is planned until `steer`.
void request_state(const Moment& moment, const Request& request);
// Plans the latest request, and takes the steps that are due. True if a change landed.
bool steer(const Moment& moment);
// Enters the first state, with no transition.
void start(const Moment& moment, StateId state);
// Cancels a pending change and has it planned again.
void plan_again(const Moment& moment);
// Plans the change to the state that the music names as its end, in time for it to follow on. True if it has.
bool follow_ending(const Moment& moment);

}  // namespace attacca
