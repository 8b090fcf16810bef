#pragma once

#include <memory>
#include <string_view>

#include "codec/clip.hpp"
#include "codec/ogg.hpp"

// What the loaders of the formats share.
namespace attacca {

using LoadedClip = Result<std::shared_ptr<const Clip>>;

LoadedClip load_pcm(File& file);
LoadedClip load_flac(Buffer bytes);
LoadedClip load_mp3(Buffer bytes);
LoadedClip load_vorbis(OggStream stream);
LoadedClip load_opus(OggStream stream);

// For a clip that cannot be decoded from the middle to the same bits as from the start.
LoadedClip decoded_whole(const Clip& clip);

// Refuses a layout that is past a limit, or that holds no audio.
Result<> check_layout(std::int64_t rate, int channels, std::int64_t frames);
// Keeps the loop if it lies inside the clip, and warns if not.
void adopt_loop(ClipFacts& facts, LoopPoints loop);
// Reads loop points and tempo from Vorbis comments, once `facts` has its length.
void read_comments(ClipFacts& facts, std::span<const std::string_view> comments);

}  // namespace attacca
