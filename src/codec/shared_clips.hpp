// Audio that is loaded again while a score still holds it is kept once, and keeps its place in every cache.
#pragma once

#include <memory>
#include <string>
#include "codec/clip.hpp"

namespace attacca {

// Reads the file into memory, unless a clip of that very file is still loaded.
LoadedClip load_clip(const OpenFile& open, const std::string& path);
// Likewise, but it leaves on disk a file that can stream. `open` is then used for as long as the clip lives.
LoadedClip open_clip(const OpenFile& open, const std::string& path);
// The same audio, with all of a loose file in memory.
LoadedClip held_whole(const std::shared_ptr<const Clip>& clip);
// The same audio, with the first chunks of a loose file in memory.
LoadedClip with_head(const std::shared_ptr<const Clip>& clip, std::size_t chunks);
// The clip that is still loaded under this name, if it holds the same audio. Otherwise `clip` takes its place.
std::shared_ptr<const Clip> shared_clip(const std::string& name, std::shared_ptr<const Clip> clip);

}  // namespace attacca
