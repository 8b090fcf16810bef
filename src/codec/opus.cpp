#include <opus.h>
#include <opus_multistream.h>

#include <algorithm>
#include <array>
#include <vector>

#include "codec/channels.hpp"
#include "codec/formats.hpp"

// The setup is the OpusHead packet.
namespace attacca {
namespace {

constexpr int opus_rate = 48000;
constexpr int longest_packet = 5760;
constexpr std::size_t magic_size = 8;

const unsigned char* data_of(Bytes bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

struct Head {
    int channels = 0;
    std::int64_t pre_skip = 0;
    int gain = 0;
    int streams = 1;
    int coupled = 0;
    std::array<unsigned char, limits::channels> mapping{0, 1};
};

Result<Head> read_head(std::string_view packet) {
    ByteReader reader{bytes_of(packet)};
    reader.take(magic_size);
    const std::int64_t version = reader.number(1);
    Head head{static_cast<int>(reader.number(1)), reader.number(2)};
    if (const Result<> fits = check_channels(head.channels); !fits) return pass_on(fits);
    reader.take(4);
    head.gain = static_cast<std::int16_t>(reader.number(2));
    head.coupled = head.channels - 1;
    const std::int64_t family = reader.number(1);
    if (family == 1) {
        head.streams = static_cast<int>(reader.number(1));
        head.coupled = static_cast<int>(reader.number(1));
        std::ranges::copy(text_of(reader.take(static_cast<std::size_t>(head.channels))), head.mapping.begin());
    }
    const auto mapped = [&](unsigned char index) { return index == 255 || index < head.streams + head.coupled; };
    if (!reader || version > 15 || family > 1 || head.streams < 1 || head.streams > limits::channels ||
        head.coupled > head.streams ||
        !std::ranges::all_of(std::span{head.mapping}.first(static_cast<std::size_t>(head.channels)), mapped) ||
        (family == 0 && head.channels > 2)) {
        return fail("its Opus headers are damaged, or its channels have no defined order");
    }
    return head;
}

class OpusPacketDecoder final : public PacketDecoder {
public:
    explicit OpusPacketDecoder(const Head& head)
        : channels_(head.channels),
          samples_(static_cast<std::size_t>(longest_packet * channels_)),
          state_(opus_multistream_decoder_create(opus_rate, channels_, head.streams, head.coupled, head.mapping.data(),
                                                 nullptr)) {
        if (state_ == nullptr) throw std::bad_alloc{};
        opus_multistream_decoder_ctl(state_, OPUS_SET_GAIN(head.gain));
    }

    ~OpusPacketDecoder() override { opus_multistream_decoder_destroy(state_); }

    void restart(std::int64_t /*frame*/) override { opus_multistream_decoder_ctl(state_, OPUS_RESET_STATE); }

    Bytes decode(Bytes packet) override {
        if (packet.empty()) return {};
        const int frames = opus_multistream_decode_float(
            state_, data_of(packet), static_cast<opus_int32>(packet.size()), samples_.data(), longest_packet, 0);
        return store_stereo(Channels::interleaved(samples_.data(), channels_), vorbis_speakers(channels_),
                            static_cast<std::size_t>(std::max(frames, 0)), Storage::roomy_shorts, stored_.data());
    }

private:
    int channels_;
    std::vector<float> samples_;
    std::array<std::int16_t, std::size_t{2} * longest_packet> stored_{};
    OpusMSDecoder* state_;
};

class OpusCodec final : public Codec {
public:
    OpusCodec(std::string packet, const Head& head) : Codec(Format::opus, std::move(packet)), head_(head) {}

    [[nodiscard]] std::unique_ptr<PacketDecoder> decoder() const override {
        return std::make_unique<OpusPacketDecoder>(head_);
    }
    // Opus predicts from its past.
    [[nodiscard]] std::int64_t pre_roll() const override { return opus_rate * 64 / 100; }

private:
    Head head_;
};

}  // namespace

OpenedCodec open_opus(std::string setup) {
    return read_head(setup).transform([&](const Head& head) -> std::shared_ptr<const Codec> {
        return std::make_shared<OpusCodec>(std::move(setup), head);
    });
}

Result<OggAudio> read_opus_headers(std::span<const std::string> headers) {
    return read_head(headers[0]).transform([&](const Head& head) {
        ByteReader comments{bytes_of(headers[1])};
        comments.take(magic_size);
        return OggAudio{
            .codec = std::make_shared<OpusCodec>(headers[0], head),
            .rate = opus_rate,
            .skipped = head.pre_skip,
            .comments = comments.rest(),
            .channels = head.channels,
            .longest_packet = longest_packet,
            .frames_in =
                [](Bytes packet, long&) {
                    return opus_packet_get_nb_samples(data_of(packet), static_cast<opus_int32>(packet.size()),
                                                      opus_rate);
                },
            // The speech coder, SILK, never quite forgets its past. A packet's first byte says which coder made it.
            .forgets = [](Bytes packet) { return packet[0] >= std::byte{0x80}; },
        };
    });
}

}  // namespace attacca
