#include <vorbis/codec.h>

#include <algorithm>
#include <array>
#include <vector>

#include "codec/channels.hpp"
#include "codec/formats.hpp"

// The setup is the first and the third header, each after its length.
namespace attacca {
namespace {

using namespace std::string_view_literals;

constexpr int most_modes = 64;
constexpr const char* damaged = "its Vorbis headers are damaged";
constexpr std::string_view no_comments = "\3vorbis\0\0\0\0\0\0\0\0\1"sv;

ogg_packet wrapped(Bytes bytes, std::int64_t number) {
    return {.packet = const_cast<unsigned char*>(reinterpret_cast<const unsigned char*>(bytes.data())),
            .bytes = static_cast<long>(bytes.size()),
            .b_o_s = number == 0 ? 1 : 0,
            .e_o_s = 0,
            .granulepos = -1,
            .packetno = number};
}

class VorbisDecoder final : public PacketDecoder {
public:
    explicit VorbisDecoder(vorbis_info& info)
        : stored_(static_cast<std::size_t>(vorbis_info_blocksize(&info, 1))),
          ready_(vorbis_synthesis_init(&state_, &info) == 0) {
        if (!ready_) return;
        vorbis_block_init(&state_, &work_);
        // A block's scratch memory grows to what it has been asked for. Claim more than any packet needs, and let an
        // empty packet set that aside.
        work_.totaluse = static_cast<long>(info.channels) * 8 * (vorbis_info_blocksize(&info, 1) + 1024);
        ogg_packet empty = wrapped(bytes_of(""), 0);
        vorbis_synthesis(&work_, &empty);
        // Floor type 0 builds its tables when a block size is first used, so decode a silent packet in each mode.
        for (int mode = 0; mode < most_modes; ++mode) {
            const std::array<std::byte, 2> bytes{static_cast<std::byte>(mode << 1)};
            ogg_packet silent = wrapped(bytes, 1);
            if (vorbis_synthesis(&work_, &silent) != 0 || work_.mode != mode) break;
        }
    }

    ~VorbisDecoder() override {
        if (!ready_) return;
        vorbis_block_clear(&work_);
        vorbis_dsp_clear(&state_);
    }

    [[nodiscard]] bool ready() const { return ready_; }
    void restart(std::int64_t /*frame*/) override { vorbis_synthesis_restart(&state_); }

    Bytes decode(Bytes bytes) override {
        ogg_packet packet = wrapped(bytes, ++packets_);
        if (vorbis_synthesis(&work_, &packet) == 0) vorbis_synthesis_blockin(&state_, &work_);
        float** planes = nullptr;
        const int frames = vorbis_synthesis_pcmout(&state_, &planes);
        vorbis_synthesis_read(&state_, frames);
        if (frames <= 0) return {};
        Channels channels{{}, state_.vi->channels, 1};
        std::copy_n(planes, channels.count, channels.first.begin());
        return store_stereo(channels, vorbis_speakers(channels.count), static_cast<std::size_t>(frames),
                            Storage::roomy_shorts, stored_.data());
    }

private:
    std::vector<std::int16_t> stored_;
    vorbis_dsp_state state_{};
    vorbis_block work_{};
    bool ready_;
    std::int64_t packets_ = 0;
};

class VorbisCodec final : public Codec {
public:
    explicit VorbisCodec(std::string headers) : Codec(Format::vorbis, std::move(headers)) { vorbis_info_init(&info_); }
    ~VorbisCodec() override { vorbis_info_clear(&info_); }

    Result<> parse() {
        ByteReader reader{bytes_of(setup)};
        const std::array headers{reader.text(), no_comments, reader.text()};
        vorbis_comment comments;
        vorbis_comment_init(&comments);
        std::int64_t number = 0;
        const bool read = reader && std::ranges::all_of(headers, [&](std::string_view header) {
                              ogg_packet packet = wrapped(bytes_of(header), number++);
                              return vorbis_synthesis_headerin(&info_, &comments, &packet) == 0;
                          });
        vorbis_comment_clear(&comments);
        if (!read) return fail(damaged);
        // The first decoder builds the codebooks inside `info_`. Later ones, on any thread, only read them.
        return check_channels(info_.channels).and_then([&]() -> Result<> {
            if (VorbisDecoder{info_}.ready()) return {};
            return fail(damaged);
        });
    }

    [[nodiscard]] vorbis_info& info() const { return info_; }
    [[nodiscard]] std::unique_ptr<PacketDecoder> decoder() const override {
        return std::make_unique<VorbisDecoder>(info_);
    }
    // Each packet overlaps the one before, which is all the history that Vorbis has.
    [[nodiscard]] std::int64_t pre_roll() const override { return vorbis_info_blocksize(&info_, 1) / 2; }

private:
    mutable vorbis_info info_{};
};

}  // namespace

OpenedCodec open_vorbis(std::string setup) {
    const auto codec = std::make_shared<VorbisCodec>(std::move(setup));
    return codec->parse().transform([&] { return std::shared_ptr<const Codec>{codec}; });
}

Result<OggAudio> read_vorbis_headers(std::span<const std::string> headers) {
    ByteWriter setup;
    setup.text(headers[0]);
    setup.text(headers[2]);
    const OpenedCodec opened = open_codec(Format::vorbis, setup.bytes);
    if (!opened) return pass_on(opened);
    const auto codec = std::static_pointer_cast<const VorbisCodec>(*opened);
    const auto frames_in = [codec](Bytes bytes, long& previous) {
        ogg_packet packet = wrapped(bytes, 1);
        const long size = vorbis_packet_blocksize(&codec->info(), &packet);
        if (size <= 0) return -1;
        const long before = std::exchange(previous, size);
        return before == 0 ? 0 : static_cast<int>((before + size) / 4);
    };
    ByteReader comments{bytes_of(headers[1])};
    comments.take("\3vorbis"sv.size());
    return OggAudio{codec,    codec->info().rate, 0, comments.rest(), codec->info().channels, codec->pre_roll(),
                    frames_in};
}

}  // namespace attacca
