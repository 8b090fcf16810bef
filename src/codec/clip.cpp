#include "codec/clip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "base/limits.hpp"
#include "codec/formats.hpp"

namespace attacca {
namespace {

using Head = std::array<unsigned char, 12>;

Head head_at(File& file, std::int64_t offset) {
    Head head{};
    if (offset + std::ssize(head) > file.size() || !file.read(offset, std::as_writable_bytes(std::span{head})))
        return {};
    return head;
}

bool has(const Head& head, std::string_view mark, std::size_t at = 0) {
    return std::memcmp(head.data() + at, mark.data(), mark.size()) == 0;
}

std::int64_t id3_size(const Head& head) {
    std::int64_t size = 0;
    for (std::size_t at = 6; at < 10; ++at) size = (size * 128) + (head[at] & 127U);
    return size + 10;
}

LoadedClip load_ogg(const Buffer& bytes) {
    return read_ogg(bytes.bytes()).and_then([](OggStream stream) {
        return stream.is_opus ? load_opus(std::move(stream)) : load_vorbis(std::move(stream));
    });
}

}  // namespace

Result<> check_layout(std::int64_t rate, int channels, std::int64_t frames) {
    if (rate < limits::lowest_rate || rate > limits::highest_rate) {
        return fail(
            fmt::format("its rate of {} Hz is outside {} to {} Hz", rate, limits::lowest_rate, limits::highest_rate));
    }
    if (channels < 1 || channels > limits::channels) {
        return fail(fmt::format("it has {} channels, and the limit is {}", channels, limits::channels));
    }
    if (frames <= 0) return fail("it holds no audio");
    if (static_cast<double>(frames) > limits::longest_seconds * static_cast<double>(rate)) {
        return fail("it is longer than the limit of 24 hours");
    }
    return {};
}

LoadedClip load_clip(File& file) {
    if (file.size() == 0) return fail("the file is empty");
    if (file.size() > limits::audio_bytes) return fail("it is larger than the limit of 4 GB");
    const Head head = head_at(file, 0);
    const bool tagged = has(head, "ID3");
    if (has(head, "OggS")) return read_whole(file).and_then(load_ogg);
    if (has(tagged ? head_at(file, id3_size(head)) : head, "fLaC")) return read_whole(file).and_then(load_flac);
    if (tagged || (head[0] == 0xFF && head[1] >= 0xE0)) return read_whole(file).and_then(load_mp3);
    if (has(head, "WAVE", 8) || has(head, "FORM")) return load_pcm(file);
    if (has(head, "version http")) return fail("it is a Git LFS pointer; fetch the audio with 'git lfs pull'");
    return fail("it is not WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 audio");
}

bool same_audio(const Clip& one, const Clip& other) {
    return &one == &other || (one.facts() == other.facts() && std::ranges::equal(one.bytes(), other.bytes()));
}

}  // namespace attacca
