#pragma once

#include <memory>
#include <string>

#include "mixdown.hpp"
#include "variant.hpp"

// An AudioStreamPlayback that gives one of the routed buses, or with no name the master.
godot::Variant new_output(std::shared_ptr<Mixdown> mixdown, std::string bus);
void define_output();
