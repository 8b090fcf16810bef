#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/checksum.hpp"
#include "base/files.hpp"
#include "codec/codec.hpp"
#include "codec/landmarks.hpp"

namespace attacca {

struct LoopPoints {
    std::int64_t start = 0;
    std::int64_t end = 0;  // exclusive
    bool operator==(const LoopPoints&) const = default;
};

struct FileMarker {
    std::string name;
    std::int64_t frame = 0;
    bool operator==(const FileMarker&) const = default;
};

struct ClipFacts {
    int rate = 0;
    std::int64_t frames = 0;
    Storage storage = Storage::shorts;
    std::optional<LoopPoints> loop;
    std::optional<double> tempo;
    std::vector<FileMarker> markers;
    std::vector<std::string> warnings;
    bool operator==(const ClipFacts&) const = default;
};

// A run of whole packets, each after its size and its frames. It is what is read from disk at a time.
struct Chunk {
    static constexpr std::size_t size_field = 3;
    static constexpr std::size_t frames_field = 2;

    // Negative where an encoder's delay comes before the audio.
    std::int64_t first = 0;
    std::int64_t offset = 0;
    std::size_t size = 0;
    // Only in a bank.
    std::uint64_t checksum = 0;
    bool operator==(const Chunk&) const = default;
};

// How much of the start of a clip that streams is held. It outlasts a large block, for which the worker has to wait.
inline constexpr double head_seconds = 0.4;

// An audio file that stays on disk. It needs no index: its chunks are equal stretches of time, and each is made when it
// is asked for, from the packets that start in it.
struct LooseFile {
    // Each chunk begins with how far into its stretch the first packet starts, plus `bias`.
    static constexpr std::size_t start_field = 4;
    static constexpr std::int64_t bias = 1 << 30;

    OpenFile open;
    std::string path;
    // As they were when it was loaded.
    std::int64_t size = 0;
    std::int64_t written = 0;
    std::string version;

    // Frames of its packets that come before the audio.
    std::int64_t skipped = 0;
    // How far a packet can reach into the next chunk.
    std::int64_t overhang = 0;
    std::int64_t chunk_frames = 0;
    // No chunk is larger.
    std::size_t chunk_room = 0;
    // Some of those that loading it has passed.
    Landmarks landmarks{};
};

std::uint64_t new_clip_identity();

// One audio file. It never changes once it is loaded, so threads and engines share it.
struct Clip {
    ClipFacts facts;
    // Without one, `held` is the samples themselves.
    std::shared_ptr<const Codec> codec;
    // For a loose file, only those that are held.
    std::vector<Chunk> chunks;
    // What is in memory: all of it, or for a clip that streams its first chunks.
    Bytes held;
    Buffer memory;
    // Where a clip that streams has all its chunks: in a bank, or in a file of its own.
    std::shared_ptr<SharedFile> file;
    std::int64_t file_offset = 0;
    std::shared_ptr<const LooseFile> loose{};
    // Equal only for clips of the same audio.
    std::uint64_t identity = new_clip_identity();

    [[nodiscard]] bool streams() const { return file || loose; }
    [[nodiscard]] Format format() const { return codec ? codec->format : Format::raw; }
    // Starting in the middle costs milliseconds.
    [[nodiscard]] bool slow_to_wake() const { return format() == Format::opus; }
    [[nodiscard]] std::size_t chunk_count() const;
    [[nodiscard]] std::size_t chunk_room(std::size_t index) const {
        return loose ? loose->chunk_room : chunks[index].size;
    }
    [[nodiscard]] std::size_t chunk_holding(std::int64_t frame) const;
    // The chunk from which decoding must start, to give this frame.
    [[nodiscard]] std::size_t chunk_to_start(std::int64_t frame) const {
        return chunk_holding(frame - codec->pre_roll() - (loose ? loose->overhang : 0));
    }
    // Empty if it is not in memory.
    [[nodiscard]] Bytes held_chunk(std::size_t index) const;
};

using LoadedClip = Result<std::shared_ptr<const Clip>>;

// Reads all of it into memory.
LoadedClip load_clip(File& file);
// The same samples, with nothing left to decode or to fetch.
LoadedClip decoded_whole(const Clip& clip);

}  // namespace attacca
