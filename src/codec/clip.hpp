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

std::uint64_t new_clip_identity();

// One audio file. It never changes once it is loaded, so threads and engines share it.
struct Clip {
    ClipFacts facts;
    // Without one, `held` is the samples themselves.
    std::shared_ptr<const Codec> codec;
    std::vector<Chunk> chunks;
    // What is in memory: all of it, or for a clip that streams its first chunks.
    Bytes held;
    Buffer memory;
    // Where a clip that streams has all its chunks.
    std::shared_ptr<SharedFile> file;
    std::int64_t file_offset = 0;
    // Equal only for clips of the same audio.
    std::uint64_t identity = new_clip_identity();

    [[nodiscard]] bool streams() const { return file != nullptr; }
    // Starting in the middle costs milliseconds.
    [[nodiscard]] bool slow_to_wake() const { return codec && codec->format == Format::opus; }
    [[nodiscard]] std::size_t chunk_holding(std::int64_t frame) const;
    // Empty if it is not in memory.
    [[nodiscard]] Bytes held_chunk(std::size_t index) const;
    // Reads a chunk from the file. False if that fails, or if the bytes are not those that were packed.
    [[nodiscard]] bool fetch_chunk(std::size_t index, std::byte* into) const;
};

using LoadedClip = Result<std::shared_ptr<const Clip>>;

// Tells the format from the contents, whatever the file is called.
LoadedClip load_clip(File& file);
// The same samples, with nothing left to decode or to fetch.
LoadedClip decoded_whole(const Clip& clip);

}  // namespace attacca
