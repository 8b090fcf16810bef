#include "codec/shared_clips.hpp"

#include <bit>
#include <format>

#include "base/weak_map.hpp"
#include "codec/fetching.hpp"
#include "codec/packets.hpp"

namespace attacca {
namespace {

// A file this small is read in one go anyway.
constexpr std::int64_t smallest_stream = 65536;
constexpr std::size_t loose_chunk_bytes = 32768;
constexpr std::int64_t shortest_chunk = 2048;
constexpr std::int64_t seconds_between_landmarks = 20;

WeakMap<const Clip> clips_by_name;
WeakMap<const Clip> whole_clips_by_version;
WeakMap<const Clip> streams_by_version;

bool same_audio(const Clip& one, const Clip& other) {
    const auto setup = [](const Clip& clip) { return clip.codec ? std::string_view{clip.codec->setup} : ""; };
    return one.facts == other.facts && one.chunks == other.chunks && setup(one) == setup(other) &&
           text_of(one.held) == text_of(other.held);
}

std::shared_ptr<const Clip> noted(const std::string& version, std::shared_ptr<const Clip> clip) {
    if (!version.empty()) (clip->streams() ? streams_by_version : whole_clips_by_version).note(version, clip);
    return clip;
}

LoadedClip read_whole_clip(File& file, const std::string& path) {
    const std::string version = file.version();
    if (auto known = whole_clips_by_version.find(version)) return known;
    return load_clip(file).transform([&](const auto& clip) { return noted(version, shared_clip(path, clip)); });
}

std::shared_ptr<const Clip> stream_of(LooseFile loose, Contents contents) {
    loose.skipped = contents.skipped;
    loose.overhang = contents.longest_packet;
    loose.chunk_frames = std::max({static_cast<std::int64_t>(std::bit_floor(loose_chunk_bytes / contents.frame_bytes)),
                                   contents.longest_packet, shortest_chunk});
    const auto longest_chunk = static_cast<std::size_t>(loose.chunk_frames + loose.overhang + loose.skipped);
    // With room for the sizes of many short packets.
    loose.chunk_room = (longest_chunk * contents.frame_bytes) + (longest_chunk / 4);
    const auto clip = std::make_shared<Clip>(std::move(contents.facts), std::move(contents.codec));
    if (loose.written != 0)
        clip->identity = checksum_of(
            bytes_of(std::format("{} {} {} {}", loose.path, loose.size, loose.written, clip->facts.frames)));
    clip->loose = std::make_shared<const LooseFile>(std::move(loose));
    return clip;
}

}  // namespace

std::shared_ptr<const Clip> shared_clip(const std::string& name, std::shared_ptr<const Clip> clip) {
    // It holds a file open, which its owner must be able to close.
    if (clip->streams()) return clip;
    if (auto known = clips_by_name.find(name); known && same_audio(*known, *clip)) return known;
    clips_by_name.note(name, clip);
    return clip;
}

LoadedClip load_clip(const OpenFile& open, const std::string& path) {
    return open(path).and_then([&](const std::unique_ptr<File>& file) { return read_whole_clip(*file, path); });
}

LoadedClip open_clip(const OpenFile& open, const std::string& path) {
    const auto opened = open(path);
    if (!opened) return pass_on(opened);
    File& file = **opened;
    LooseFile loose{open, file.lasting_path(path), file.size(), file.written(), file.version()};
    if (auto known = streams_by_version.find(loose.version)) return known;
    if (auto known = whole_clips_by_version.find(loose.version)) return known;
    if (file.size() >= smallest_stream) {
        const OpenedDemuxer demuxer = open_demuxer(file);
        if (!demuxer) return pass_on(demuxer);
        // Chunks have no room for a long stretch that is not to be played.
        if (const auto contents = (*demuxer)->skim(); contents && contents->skipped <= 4 * shortest_chunk) {
            loose.landmarks = (*demuxer)->landmarks().thinned(seconds_between_landmarks * contents->facts.rate);
            return noted(loose.version, stream_of(loose, *contents));
        }
    }
    return read_whole_clip(file, path);
}

LoadedClip held_whole(const std::shared_ptr<const Clip>& clip) {
    if (!clip->loose) return clip;
    const LoadedClip whole =
        open_again(*clip->loose).and_then([&](const auto& file) { return read_whole_clip(*file, clip->loose->path); });
    // An Ogg stream may hold less than its last page says.
    return !whole || (*whole)->facts.frames == clip->facts.frames ? whole : decoded_whole(*clip);
}

LoadedClip with_head(const std::shared_ptr<const Clip>& clip, std::size_t chunks) {
    chunks = std::min(chunks, clip->chunk_count());
    if (!clip->loose || clip->chunks.size() >= chunks) return clip;
    const auto headed = std::make_shared<Clip>(clip->facts, clip->codec);
    headed->loose = clip->loose;
    headed->identity = clip->identity;
    FetchedChunks fetched{*clip};
    for (std::size_t index = 0; index < chunks; ++index) {
        const Bytes bytes = fetched.chunk(index);
        if (bytes.empty()) return std::unexpected{fetched.error()};
        hold_chunk(*headed, {}, bytes);
    }
    return noted(clip->loose->version, headed);
}

}  // namespace attacca
