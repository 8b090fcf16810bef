#include <array>

#include "base/weak_map.hpp"
#include "codec/formats.hpp"

namespace attacca {
namespace {

WeakMap<const Codec> open_codecs;

}  // namespace

OpenedCodec open_codec(Format format, std::string setup) {
    constexpr std::array openers{open_raw, open_flac, open_vorbis, open_opus, open_mp3};
    const auto index = static_cast<std::size_t>(format);
    if (index >= openers.size()) return fail("its audio is in a format that this version of Attacca does not know");
    const std::string key = static_cast<char>(format) + setup;
    if (auto known = open_codecs.find(key)) return known;
    const OpenedCodec codec = openers[index](std::move(setup));
    if (codec) open_codecs.note(key, *codec);
    return codec;
}

}  // namespace attacca
