#include <opusfile.h>

#include <algorithm>
#include <vector>

#include "codec/decoder.hpp"
#include "codec/formats.hpp"

namespace attacca {
namespace {

constexpr int opus_rate = 48000;
constexpr int longest_packet = 5760;
// Opus predicts from its past. After this long a fresh decoder has caught up with one that never stopped.
constexpr std::int64_t pre_roll = opus_rate * 64 / 100;

class OpusPacketDecoder final : public Decoder {
public:
    OpusPacketDecoder(const OggStream& stream, const OpusHead& head)
        : Decoder(Storage::roomy_shorts, ChannelOrder::vorbis),
          stream_(stream),
          channels_(head.channel_count),
          samples_(static_cast<std::size_t>(longest_packet * channels_)),
          state_(opus_multistream_decoder_create(opus_rate, channels_, head.stream_count, head.coupled_count,
                                                 std::data(head.mapping), nullptr)) {
        if (state_ == nullptr) throw std::bad_alloc{};
        opus_multistream_decoder_ctl(state_, OPUS_SET_GAIN(head.output_gain));
    }

    ~OpusPacketDecoder() override { opus_multistream_decoder_destroy(state_); }

private:
    void seek(std::int64_t frame) override {
        opus_multistream_decoder_ctl(state_, OPUS_RESET_STATE);
        next_packet_ = stream_.packet_holding(frame - pre_roll);
    }

    bool next(Block& block) override {
        if (next_packet_ >= stream_.packets.size()) return false;
        const OggStream::Packet& packet = stream_.packets[next_packet_++];
        const int frames = std::max(
            0, opus_multistream_decode_float(state_, stream_.bytes_of(packet), static_cast<opus_int32>(packet.size),
                                             samples_.data(), longest_packet, 0));
        block = {packet.end - frames, frames, Channels::interleaved(samples_.data(), channels_)};
        return true;
    }

    const OggStream& stream_;
    int channels_;
    std::vector<float> samples_;
    OpusMSDecoder* state_;
    std::size_t next_packet_ = 0;
};

class OpusClip final : public Clip {
public:
    explicit OpusClip(OggStream stream) : stream_(std::move(stream)) {}

    Result<> index() {
        const auto& headers = stream_.headers;
        if (headers.size() < 2 || opus_head_parse(&head_, stream_.bytes_of(headers[0]), headers[0].size) != 0) {
            return fail("its Opus headers are damaged, or its channels have no defined order");
        }
        std::vector<int> lengths;
        lengths.reserve(stream_.packets.size());
        for (const OggStream::Packet& packet : stream_.packets) {
            lengths.push_back(
                opus_packet_get_nb_samples(stream_.bytes_of(packet), static_cast<opus_int32>(packet.size), opus_rate));
        }
        facts_.rate = opus_rate;
        facts_.frames = stream_.place_packets(lengths, head_.pre_skip);
        facts_.storage = Storage::roomy_shorts;
        facts_.slow_to_wake = true;

        OpusTags tags;
        if (opus_tags_parse(&tags, stream_.bytes_of(headers[1]), headers[1].size) == 0) {
            const std::unique_ptr<OpusTags, void (*)(OpusTags*)> owner{&tags, opus_tags_clear};
            read_comments(facts_,
                          std::vector<std::string_view>(tags.user_comments, tags.user_comments + tags.comments));
        }
        return check_layout(opus_rate, head_.channel_count, facts_.frames);
    }

    // Opus's speech coder, SILK, never quite forgets its past. The first byte of a packet says which coder made it.
    [[nodiscard]] bool has_speech_packets() const {
        return std::ranges::any_of(stream_.packets,
                                   [&](const OggStream::Packet& packet) { return *stream_.bytes_of(packet) < 0x80; });
    }

    [[nodiscard]] std::span<const std::byte> bytes() const override { return std::as_bytes(std::span{stream_.data}); }

    [[nodiscard]] std::unique_ptr<Decoder> decoder() const override {
        return std::make_unique<OpusPacketDecoder>(stream_, head_);
    }

private:
    OggStream stream_;
    OpusHead head_{};
};

}  // namespace

LoadedClip load_opus(OggStream stream) {
    auto clip = std::make_shared<OpusClip>(std::move(stream));
    return clip->index().and_then([&] { return clip->has_speech_packets() ? decoded_whole(*clip) : LoadedClip{clip}; });
}

}  // namespace attacca
