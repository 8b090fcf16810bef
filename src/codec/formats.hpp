#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "codec/demuxer.hpp"

// What the loaders of the formats share.
namespace attacca {

OpenedDemuxer demux_pcm(File& file);
OpenedDemuxer demux_ogg(File& file);
OpenedDemuxer demux_flac(File& file);
OpenedDemuxer demux_mp3(File& file);

// Uncompressed packets. Samples of 2 and 3 bytes are whole numbers, and of 4 floats.
struct RawLayout {
    static constexpr std::size_t packet_frames = 2048;

    std::size_t channels = 2;
    std::size_t width = 2;

    [[nodiscard]] std::string setup() const { return {static_cast<char>(channels), static_cast<char>(width)}; }
};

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
    int channels = 0;
    std::int64_t longest_packet = 0;
    // To be given each packet in turn, with a number that starts at 0. Negative for a packet that holds no audio.
    std::function<int(Bytes, long& memory)> frames_in;
    // Whether decoding can be taken up again at this packet, to the same bits.
    // Null if it can at any.
    bool (*forgets)(Bytes) = nullptr;
};

Result<OggAudio> read_vorbis_headers(std::span<const std::string> headers);
Result<OggAudio> read_opus_headers(std::span<const std::string> headers);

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
