#pragma once

#include <memory>
#include <optional>

#include "codec/clip.hpp"

namespace attacca {

struct Packet {
    Bytes bytes;
    // Counted from the first packet of the file.
    std::int64_t start = 0;
    std::int64_t frames = 0;
};

// What an audio file holds.
struct Contents {
    ClipFacts facts;
    std::shared_ptr<const Codec> codec;
    // Frames at the start that are not part of the audio.
    std::int64_t skipped = 0;
    // False if decoding cannot be taken up in the middle, to the same bits.
    bool exact = true;
    // 0 if no packet lies across a multiple of 2,048 frames.
    std::int64_t longest_packet = 0;
    // The most that its packets can take for each frame.
    std::size_t frame_bytes = 0;
};

// Takes the packets out of an audio file, which must outlive it.
class Demuxer {
public:
    Demuxer(const Demuxer&) = delete;
    Demuxer& operator=(const Demuxer&) = delete;
    virtual ~Demuxer() = default;

    // None at the end. The bytes last until the next call.
    virtual Result<std::optional<Packet>> next() = 0;
    // The next packet will start on this frame of the packets, or before it.
    virtual void seek(std::int64_t frame) = 0;

    Landmarks& landmarks() { return landmarks_; }

    // Each of these three is for a demuxer that has only just been opened.
    // Reads every packet, and so finds any damage.
    Result<Contents> scan();
    // Reads as little as it can. None if the file is faulty, or cannot be entered in the middle.
    virtual std::optional<Contents> skim();
    virtual LoadedClip load();

protected:
    explicit Demuxer(File& file) : file_(file) {}

    // What it has found, once `next` has given every packet.
    virtual Result<Contents> conclude() = 0;

    File& file_;
    // The rate is known from the start.
    Contents contents_;
    Landmarks landmarks_;
};

using OpenedDemuxer = Result<std::unique_ptr<Demuxer>>;

// Tells the format from the contents, whatever the file is called.
OpenedDemuxer open_demuxer(File& file);

}  // namespace attacca
