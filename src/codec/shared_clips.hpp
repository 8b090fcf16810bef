// Audio that is loaded again while a score still holds it is kept once, and keeps its place in every cache.
#pragma once

#include <memory>
#include <string>
#include "codec/clip.hpp"

namespace attacca {

// Reads the file, unless a clip of that very file is still loaded.
LoadedClip load_clip(const OpenFile& open, const std::string& path);
// The clip that is still loaded under this name, if it holds the same audio. Otherwise `clip` takes its place.
std::shared_ptr<const Clip> shared_clip(const std::string& name, std::shared_ptr<const Clip> clip);

}  // namespace attacca
