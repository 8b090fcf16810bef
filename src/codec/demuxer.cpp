#include "codec/demuxer.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/limits.hpp"
#include "codec/formats.hpp"
#include "codec/packets.hpp"

namespace attacca {
namespace {

using Opening = std::array<unsigned char, 12>;

Opening head_at(File& file, std::int64_t offset) {
    Opening head{};
    if (offset + std::ssize(head) > file.size() || !file.read(offset, std::as_writable_bytes(std::span{head})))
        return {};
    return head;
}

bool has(const Opening& head, std::string_view mark, std::size_t at = 0) {
    return std::memcmp(head.data() + at, mark.data(), mark.size()) == 0;
}

std::int64_t id3_size(const Opening& head) {
    std::int64_t size = 0;
    for (std::size_t at = 6; at < 10; ++at) size = (size * 128) + (head[at] & 127U);
    return size + 10;
}

}  // namespace

Result<Contents> Demuxer::scan() {
    while (true) {
        const auto packet = next();
        if (!packet) return pass_on(packet);
        if (!*packet) return conclude();
    }
}

std::optional<Contents> Demuxer::skim() {
    const Result<Contents> contents = scan();
    return contents && contents->exact ? std::optional{*contents} : std::nullopt;
}

LoadedClip Demuxer::load() {
    const auto clip = std::make_shared<Clip>();
    clip->memory = Buffer{static_cast<std::size_t>(file_.size() + (file_.size() / 32) + 256)};
    ChunkWriter writer{contents_.facts.rate, [&](const Chunk& chunk, Bytes bytes) { hold_chunk(*clip, chunk, bytes); }};
    while (true) {
        const auto packet = next();
        if (!packet) return pass_on(packet);
        if (!*packet) break;
        writer.add(**packet);
    }
    writer.finish();
    return conclude().and_then([&](Contents contents) -> LoadedClip {
        for (Chunk& chunk : clip->chunks) chunk.first -= contents.skipped;
        clip->facts = std::move(contents.facts);
        clip->codec = std::move(contents.codec);
        return contents.exact ? clip : decoded_whole(*clip);
    });
}

OpenedDemuxer open_demuxer(File& file) {
    if (file.size() == 0) return fail("the file is empty");
    if (file.size() > limits::audio_bytes) return fail("it is larger than the limit of 4 GB");
    const Opening head = head_at(file, 0);
    const bool tagged = has(head, "ID3");
    if (has(head, "OggS")) return demux_ogg(file);
    if (has(tagged ? head_at(file, id3_size(head)) : head, "fLaC")) return demux_flac(file);
    if (tagged || (head[0] == 0xFF && head[1] >= 0xE0)) return demux_mp3(file);
    if (has(head, "WAVE", 8) || has(head, "FORM")) return demux_pcm(file);
    if (has(head, "version http")) return fail("it is a Git LFS pointer; fetch the audio with 'git lfs pull'");
    return fail("it is not WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 audio");
}

}  // namespace attacca
