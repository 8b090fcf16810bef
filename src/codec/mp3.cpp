#include <mpg123.h>

#include <algorithm>
#include <array>
#include <format>

#include "base/math.hpp"
#include "base/text.hpp"
#include "codec/channels.hpp"
#include "codec/formats.hpp"

// A packet is one MPEG frame. The setup is a silent frame of the same kind.
namespace attacca {
namespace {

constexpr std::size_t most_frames = 1152;
constexpr std::size_t frame_header_size = 4;
constexpr std::int64_t most_borrowed = 511;
// What every decoder adds to the encoder's delay.
constexpr std::int64_t decoder_delay = 529;
constexpr const char* no_audio = "it starts like an MP3 file, but holds no MP3 audio";

// mpg123 on memory.
class Mp3Stream {
public:
    Mp3Stream(Bytes bytes, long flags) : unread(bytes), state_(mpg123_new(nullptr, nullptr)) {
        if (state_ == nullptr) throw std::bad_alloc{};
        mpg123_param(state_, MPG123_FLAGS, flags | MPG123_QUIET | MPG123_FORCE_FLOAT, 0);
        mpg123_param(state_, MPG123_INDEX_SIZE, 0, 0);
        mpg123_replace_reader_handle(state_, on_read, [](void*, off_t, int) -> off_t { return -1; }, nullptr);
        int encoding = 0;
        open = mpg123_open_handle(state_, this) == MPG123_OK &&
               mpg123_getformat(state_, &rate, &channels, &encoding) == MPG123_OK && encoding == MPG123_ENC_FLOAT_32;
    }
    Mp3Stream(const Mp3Stream&) = delete;
    Mp3Stream& operator=(const Mp3Stream&) = delete;
    ~Mp3Stream() { mpg123_delete(state_); }

    [[nodiscard]] mpg123_handle* get() const { return state_; }

    [[nodiscard]] long state(mpg123_state key) const {
        long value = -1;
        mpg123_getstate(state_, key, &value, nullptr);
        return value;
    }

    Bytes unread;
    bool open = false;
    long rate = 0;
    int channels = 0;

private:
    static mpg123_ssize_t on_read(void* user, void* into, std::size_t size) {
        Bytes& unread = static_cast<Mp3Stream*>(user)->unread;
        size = std::min(size, unread.size());
        std::copy_n(unread.data(), size, static_cast<std::byte*>(into));
        unread = unread.subspan(size);
        return static_cast<mpg123_ssize_t>(size);
    }

    mpg123_handle* state_;
};

// The bits of a header that hold the version, the layer and the rate; and whether it is mono.
std::pair<std::int64_t, bool> kind_of(Bytes frame) {
    const auto header = static_cast<std::uint32_t>(ByteReader{frame, std::endian::big}.number(frame_header_size));
    return {header & 0xFFFE0C00U, (header & 0xC0U) == 0xC0U};
}

class Mp3Decoder final : public PacketDecoder {
public:
    explicit Mp3Decoder(Bytes silence)
        : silence_(silence), stream_(silence, MPG123_NO_READAHEAD | MPG123_IGNORE_INFOFRAME | MPG123_NO_RESYNC) {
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
        stream_.unread = kind_of(packet) == kind_of(silence_) ? muted_if_short_of_bits(packet) : silence_;
        ++packets_;
        return mpg123_framebyframe_next(stream_.get()) == MPG123_OK ? take() : Bytes{};
    }

private:
    // A layer III frame whose bits lie in frames that were never given would fail part-way, and not turn the ring.
    Bytes muted_if_short_of_bits(Bytes packet) {
        if (reservoir_ > most_borrowed || packet.size() > muted_.size()) return packet;
        ByteReader reader{packet, std::endian::big};
        const auto header = static_cast<std::uint32_t>(reader.number(frame_header_size));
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

// Empty at the end.
std::string next_frame(const Mp3Stream& stream, bool first) {
    unsigned long header = 0;
    unsigned char* body = nullptr;
    std::size_t size = 0;
    const int status = first ? MPG123_OK : mpg123_framebyframe_next(stream.get());
    if ((status != MPG123_OK && status != MPG123_NEW_FORMAT) ||
        mpg123_framedata(stream.get(), &header, &body, &size) != MPG123_OK) {
        return "";
    }
    ByteWriter frame;
    frame.number(header, frame_header_size);
    std::ranges::reverse(frame.bytes);
    return frame.bytes.append(text_of(bytes_at(body, size)));
}

void adopt_id3(ClipFacts& facts, const Mp3Stream& stream) {
    mpg123_id3v2* tags = nullptr;
    if (mpg123_id3(stream.get(), nullptr, &tags) != MPG123_OK || tags == nullptr) return;
    const auto text = [](const mpg123_string& string) { return std::string{string.fill > 0 ? string.p : ""}; };
    std::vector<std::string> comments;
    for (const mpg123_text& tag : std::span{tags->text, tags->texts}) {
        if (std::string_view{std::data(tag.id), 4} == "TBPM") comments.push_back("BPM=" + text(tag.text));
    }
    for (const mpg123_text& tag : std::span{tags->extra, tags->extras})
        comments.push_back(text(tag.description) + "=" + text(tag.text));
    adopt_comments(facts, std::vector<std::string_view>(comments.begin(), comments.end()));
}

}  // namespace

// mpg123 reads the tag while it looks for a first frame.
void adopt_id3_tag(ClipFacts& facts, Bytes tag) { adopt_id3(facts, Mp3Stream{tag, 0}); }

OpenedCodec open_mp3(std::string setup) {
    if (Mp3Decoder{bytes_of(setup)}.frames_in_packet() == 0) return fail(no_audio);
    return std::make_shared<Mp3Codec>(std::move(setup));
}

LoadedClip load_mp3(const Buffer& file) {
    const Mp3Stream stream{file.bytes(), MPG123_SEEKBUFFER};
    std::string frame = stream.open ? next_frame(stream, true) : "";
    if (frame.empty()) return fail(no_audio);
    if ((static_cast<unsigned char>(frame[2]) >> 4U) == 0)
        return fail("it is an MP3 file in free format; export it at a standard bit rate");
    const std::int64_t frames_in_packet = mpg123_spf(stream.get());
    const std::int64_t promised = mpg123_framelength(stream.get()) * frames_in_packet;
    const std::string silence =
        frame.substr(0, frame_header_size) + std::string(frame.size() - frame_header_size, '\0');
    PacketWriter packets{stream.rate, std::ssize(file.bytes())};
    for (; !frame.empty(); frame = next_frame(stream, false)) {
        if (kind_of(bytes_of(frame)) != kind_of(bytes_of(silence)))
            return fail(std::format("it is damaged, or changes its format, near frame {}", packets.frames()));
        packets.add(bytes_of(frame), frames_in_packet);
    }

    ClipFacts facts{static_cast<int>(stream.rate), packets.frames(), Storage::roomy_shorts};
    const long delay = stream.state(MPG123_ENC_DELAY);
    const std::int64_t skipped = delay < 0 ? 0 : delay + decoder_delay;
    if (delay < 0) {
        // With no length promised, only frames that lie beyond where the reading stopped can show damage.
        const auto stopped = std::clamp<std::int64_t>(mpg123_tell_stream(stream.get()), 0, std::ssize(file.bytes()));
        if (text_of(file.bytes()).find(silence.substr(0, 2), static_cast<std::size_t>(stopped)) !=
            std::string_view::npos)
            return fail(std::format("it is damaged near frame {}", packets.frames()));
        facts.warnings.emplace_back(
            "it has no gapless (LAME) header, so it starts about 25 ms late and will not loop cleanly; "
            "export it again with LAME, or as Ogg Vorbis");
    } else if (packets.frames() < promised) {
        return fail(std::format("it is cut short: it holds {} of its {} frames", packets.frames(), promised));
    } else {
        facts.frames -= std::max(skipped, std::int64_t{delay + stream.state(MPG123_ENC_PADDING)});
    }
    adopt_id3(facts, stream);
    return check_length(facts.rate, facts.frames)
        .and_then([&] { return open_mp3(silence); })
        .transform(
            [&](std::shared_ptr<const Codec> codec) { return packets.finish(facts, std::move(codec), skipped); });
}

}  // namespace attacca
