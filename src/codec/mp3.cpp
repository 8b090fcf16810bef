#include <algorithm>
#include <array>

#include "base/math.hpp"
#include "codec/channels.hpp"
#include "codec/formats.hpp"
#include "codec/mp3_stream.hpp"

// A packet is one MPEG frame. The setup is a silent frame of the same kind.
namespace attacca {
namespace {

constexpr std::size_t most_frames = 1152;
constexpr std::int64_t most_borrowed = 511;

class Mp3Decoder final : public PacketDecoder {
public:
    explicit Mp3Decoder(Bytes silence)
        : silence_(silence),
          input_(silence),
          stream_({&input_}, MPG123_NO_READAHEAD | MPG123_IGNORE_INFOFRAME | MPG123_NO_RESYNC) {
        // The first frame sets up the synthesis buffers.
        if (stream_.open) frames_in_packet_ = std::ssize(take()) / 4;
    }

    [[nodiscard]] std::int64_t frames_in_packet() const { return frames_in_packet_; }

    // The synthesis filter sums round a ring, so its last bits depend on how far the ring has turned.
    void restart(std::int64_t frame) override {
        constexpr std::int64_t turn = 8;
        const std::int64_t wanted = math::floor_div(frame, frames_in_packet_);
        for (int fed = 0; fed < 2 || (packets_ - wanted) % turn != 0; ++fed) decode(silence_);
        reservoir_ = 0;
    }

    Bytes decode(Bytes packet) override {
        input_.replace(kind_of(packet) == kind_of(silence_) ? muted_if_short_of_bits(packet) : silence_);
        stream_.input.position = 0;
        ++packets_;
        return mpg123_framebyframe_next(stream_.get()) == MPG123_OK ? take() : Bytes{};
    }

private:
    // A layer III frame whose bits lie in frames that were never given would fail part-way, and not turn the ring.
    Bytes muted_if_short_of_bits(Bytes packet) {
        if (reservoir_ > most_borrowed || packet.size() > muted_.size()) return packet;
        ByteReader reader{packet, std::endian::big};
        const auto header = static_cast<std::uint32_t>(reader.number(mp3_header_size));
        const bool mpeg_1 = (header & 0x80000U) != 0;
        reader.take((header & 0x10000U) == 0 ? 2 : 0);
        const std::size_t side_at = packet.size() - reader.rest().size();
        constexpr std::array<std::size_t, 3> side_sizes{9, 17, 32};
        const Bytes side = reader.take(side_sizes[(mpeg_1 ? 1U : 0U) + (stream_.channels == 2 ? 1U : 0U)]);
        if (!reader || (header & 0x60000U) != 0x20000U) return packet;
        const std::int64_t borrowed = ByteReader{side, std::endian::big}.number(2) / (mpeg_1 ? 128 : 256);
        if (borrowed <= std::exchange(reservoir_, reservoir_ + std::ssize(reader.rest()))) return packet;
        std::ranges::copy(packet, muted_.begin());
        muted_[side_at + 1] &= std::byte{mpeg_1 ? std::uint8_t{0x80} : std::uint8_t{0}};
        std::ranges::fill(std::span{muted_}.subspan(side_at + 2, side.size() - 2), std::byte{});
        return std::span{muted_}.first(packet.size());
    }

    Bytes take() {
        unsigned char* audio = nullptr;
        std::size_t size = 0;
        off_t number = 0;
        if (mpg123_framebyframe_decode(stream_.get(), &number, &audio, &size) != MPG123_OK || audio == nullptr)
            return {};
        const std::size_t frames = size / sizeof(float) / static_cast<std::size_t>(stream_.channels);
        return store_stereo(Channels::interleaved(reinterpret_cast<const float*>(audio), stream_.channels), {},
                            std::min(frames, most_frames), Storage::roomy_shorts, stored_.data());
    }

    Bytes silence_;
    MemoryFile input_;
    Mp3Stream stream_;
    std::int64_t frames_in_packet_ = 0;
    std::int64_t packets_ = 0;
    std::int64_t reservoir_ = 0;
    std::array<std::byte, 2048> muted_{};
    std::array<std::int16_t, 2 * most_frames> stored_{};
};

class Mp3Codec final : public Codec {
public:
    explicit Mp3Codec(std::string silence) : Codec(Format::mp3, std::move(silence)) {}

    [[nodiscard]] std::unique_ptr<PacketDecoder> decoder() const override {
        return std::make_unique<Mp3Decoder>(bytes_of(setup));
    }
    // A frame may borrow bits from many before it.
    [[nodiscard]] std::int64_t pre_roll() const override { return 16 * most_frames; }
};

}  // namespace

OpenedCodec open_mp3(std::string setup) {
    if (Mp3Decoder{bytes_of(setup)}.frames_in_packet() == 0) return fail(no_mp3_audio);
    return std::make_shared<Mp3Codec>(std::move(setup));
}

}  // namespace attacca
