#pragma once

#include <attacca/attacca.hpp>
#include <string>

#include "classes.hpp"

inline constexpr godot::Type score_type{GDEXTENSION_VARIANT_TYPE_OBJECT, "AttaccaNativeScore"};

struct NativeScore {
    attacca::Score score;
    // The errors and warnings of the last load.
    std::string report;
};

void define_score();
