#pragma once

#include <string_view>

#include "conductor/moment.hpp"

// The game's inputs: parameters, which glide, and tags.
namespace attacca {

void set_parameter(const Moment& moment, ParameterId id, double value);
// Brings the values up to this frame, and with them the curves and what the layers hear.
void move_parameters(const Moment& moment);

void set_tag(const Moment& moment, std::string_view tag, bool present);
void refresh_tags(const Moment& moment);

}  // namespace attacca
