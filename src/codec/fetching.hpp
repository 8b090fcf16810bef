// Reading the clips that stream. All of this waits for the disk.
#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "codec/demuxer.hpp"
#include "codec/reader.hpp"

namespace attacca {

// Reads the chunks of one clip, most cheaply in order. It keeps a loose file open.
class ChunkFetcher {
public:
    explicit ChunkFetcher(const Clip& clip) : clip_(clip) {}

    // `into` has the chunk's room. Returns its size. It fails rather than give bytes that are not the clip's.
    Result<std::size_t> fetch(std::size_t index, std::byte* into);

private:
    Result<> open();
    void close();
    bool starts_the_same();
    Result<std::size_t> gather(std::size_t index, std::byte* into);
    bool has_changed();

    const Clip& clip_;
    std::unique_ptr<File> file_;
    std::int64_t written_ = 0;
    std::unique_ptr<Demuxer> demuxer_;
    // The chunk that the demuxer has got to, and its first packet if that has been read.
    std::size_t next_ = 0;
    std::optional<Packet> packet_;
    std::chrono::steady_clock::time_point checked_;
    // Why the file could not be opened, and when to try again.
    Result<> refusal_;
    std::chrono::steady_clock::time_point next_attempt_;
};

class FetchedChunks final : public ChunkSource {
public:
    explicit FetchedChunks(const Clip& clip) : clip_(clip), fetcher_(clip) {}

    Bytes chunk(std::size_t index) override;
    // Why the last chunk was not to be had.
    [[nodiscard]] const Error& error() const { return error_; }

private:
    const Clip& clip_;
    ChunkFetcher fetcher_;
    std::size_t index_ = SIZE_MAX;
    std::vector<std::byte> room_;
    Bytes bytes_;
    Error error_;
};

// Fails if the file is no longer what it was when it was loaded.
Result<std::unique_ptr<File>> open_again(const LooseFile& loose);
// Reads all of a clip that is not in memory, to find any damage.
Result<> verify(const Clip& clip);
// For a clip that has a codec. The packets' starts are the clip's own frames.
Result<> each_packet(const Clip& clip, const std::function<void(const Packet&)>& visit);
// Decodes a clip in order, `frames` at a time, for as long as `visit` returns true.
Result<> each_batch(const Clip& clip, std::int64_t frames, const std::function<bool(const Samples&)>& visit);

}  // namespace attacca
