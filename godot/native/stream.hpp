#pragma once

#include <attacca/attacca.hpp>
#include <cstdint>
#include <string>

#include "classes.hpp"

inline constexpr godot::Type stream_type{GDEXTENSION_VARIANT_TYPE_OBJECT, "AudioStreamAttacca"};

// AudioStreamAttacca: a score, with the bytes of its files so that it can be saved as one resource.
struct Stream {
    // "path" is the score's, and "files" holds the bytes of it and its audio by path.
    godot::Variant data = godot::Variant::dictionary({});
    attacca::Score score;
    // The errors and warnings of the last load, and every path that it asked for.
    std::string report;
    godot::Variant sources = godot::Variant::empty(godot::texts.variant);
    std::int64_t seed = 0;
    bool holds_next_playback = false;
};

void define_stream();
