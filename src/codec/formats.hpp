#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "codec/clip.hpp"

// What the loaders of the formats share.
namespace attacca {

LoadedClip load_pcm(File& file);
LoadedClip load_ogg(File& file);
LoadedClip load_flac(const Buffer& file);
LoadedClip load_mp3(const Buffer& file);

OpenedCodec open_raw(std::string setup);
OpenedCodec open_flac(std::string setup);
OpenedCodec open_vorbis(std::string setup);
OpenedCodec open_opus(std::string setup);
OpenedCodec open_mp3(std::string setup);

// What the headers of an Ogg stream say.
struct OggAudio {
    std::shared_ptr<const Codec> codec;
    std::int64_t rate = 0;
    // Frames at the start that are not part of the audio.
    std::int64_t skipped = 0;
    Bytes comments;
    // To be given each packet in turn. Negative for one that holds no audio.
    std::function<int(Bytes)> frames_in;
    // Whether decoding can be taken up again at this packet, to the same bits.
    bool (*forgets)(Bytes) = [](Bytes) { return true; };
};

Result<OggAudio> read_vorbis_headers(std::span<const std::string> headers);
Result<OggAudio> read_opus_headers(std::span<const std::string> headers);

// Gathers packets into a clip's chunks.
class PacketWriter {
public:
    PacketWriter(std::int64_t rate, std::int64_t expected_bytes);

    void add(Bytes packet, std::int64_t frames);
    [[nodiscard]] std::int64_t frames() const { return frames_; }
    // `skipped` frames at the start are not part of the audio.
    std::shared_ptr<const Clip> finish(ClipFacts facts, std::shared_ptr<const Codec> codec, std::int64_t skipped);

private:
    std::int64_t head_frames_;
    std::shared_ptr<Clip> clip_ = std::make_shared<Clip>();
    std::size_t size_ = 0;
    std::int64_t frames_ = 0;
};

// A clip of samples as packets, in the fewest channels and bits that keep them exact.
std::shared_ptr<const Clip> in_raw_packets(const Clip& clip);
// With its memory set aside, and its samples still to be written.
Result<std::shared_ptr<Clip>> clip_of_samples(ClipFacts facts);

// Refuses a layout that is past a limit, or that holds no audio.
Result<> check_channels(std::int64_t channels);
Result<> check_length(std::int64_t rate, std::int64_t frames);

// These are for `facts` that have their length. Each keeps what makes sense, and warns of a loop that does not.
void adopt_loop(ClipFacts& facts, LoopPoints loop);
void adopt_tempo(ClipFacts& facts, double tempo);
// Comments, each as KEY=value.
void adopt_comments(ClipFacts& facts, std::span<const std::string_view> comments);
// The block that Vorbis and Opus keep them in.
void adopt_comment_block(ClipFacts& facts, Bytes block);
// An ID3v2 tag by itself.
void adopt_id3_tag(ClipFacts& facts, Bytes tag);
// The loop, markers, tempo and channel mask of a WAV or AIFF file. Fails if the file is shorter than it says.
Result<> adopt_iff_chunks(ClipFacts& facts, std::uint32_t& channel_mask, File& file);

}  // namespace attacca
