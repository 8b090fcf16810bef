#pragma once

#include <string>

#include "codec/storage.hpp"

// Samples to the bytes of a file.
namespace attacca::authoring {

// `quality` is from 0 to 10. Empty if the encoder refuses.
std::string encode_vorbis(const Samples& samples, int rate, double quality);
// Lossless. Shorts are written as they are stored, and floats as 24 bits; empty if they do not fit in those.
std::string encode_flac(const Samples& samples, int rate);
// FLAC of shorts whose lowest bits are rounded off wherever the music covers that. It is quick to decode.
std::string encode_light(const Samples& samples, Storage storage, int rate, double quality);

}  // namespace attacca::authoring
