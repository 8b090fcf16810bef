#include <vorbis/codec.h>

#include <algorithm>
#include <vector>

#include "codec/decoder.hpp"
#include "codec/formats.hpp"

namespace attacca {
namespace {

constexpr const char* damaged = "its Vorbis headers are damaged";

ogg_packet wrapped(const OggStream& stream, const OggStream::Packet& packet, std::size_t number) {
    return {.packet = const_cast<unsigned char*>(stream.bytes_of(packet)),
            .bytes = static_cast<long>(packet.size),
            .b_o_s = number == 0 ? 1 : 0,
            .e_o_s = 0,
            .granulepos = -1,
            .packetno = static_cast<ogg_int64_t>(number)};
}

class VorbisDecoder final : public Decoder {
public:
    VorbisDecoder(const OggStream& stream, vorbis_info& info)
        : Decoder(Storage::roomy_shorts, ChannelOrder::vorbis),
          stream_(stream),
          ready_(vorbis_synthesis_init(&state_, &info) == 0) {
        if (!ready_) return;
        vorbis_block_init(&state_, &work_);
        // A block's scratch memory grows to what it has been asked for. Claim more than any packet needs, and let
        // the next packet set that aside.
        work_.totaluse = static_cast<long>(info.channels) * 8 * (vorbis_info_blocksize(&info, 1) + 1024);
        ogg_packet first = wrapped(stream_, stream_.packets.front(), 0);
        vorbis_synthesis(&work_, &first);
    }

    ~VorbisDecoder() override {
        if (!ready_) return;
        vorbis_block_clear(&work_);
        vorbis_dsp_clear(&state_);
    }

    [[nodiscard]] bool ready() const { return ready_; }

private:
    // Each packet overlaps the one before, which is all the history that Vorbis has.
    void seek(std::int64_t frame) override {
        vorbis_synthesis_restart(&state_);
        next_packet_ = std::max<std::size_t>(stream_.packet_holding(frame), 1) - 1;
    }

    bool next(Block& block) override {
        if (next_packet_ >= stream_.packets.size()) return false;
        const OggStream::Packet& entry = stream_.packets[next_packet_];
        ogg_packet packet = wrapped(stream_, entry, next_packet_++);
        if (vorbis_synthesis(&work_, &packet) == 0) vorbis_synthesis_blockin(&state_, &work_);
        float** planes = nullptr;
        const int frames = vorbis_synthesis_pcmout(&state_, &planes);
        vorbis_synthesis_read(&state_, frames);
        block = {entry.end - frames, frames, {{}, state_.vi->channels, 1}};
        if (frames > 0) std::copy_n(planes, block.channels.count, block.channels.first.begin());
        return true;
    }

    const OggStream& stream_;
    vorbis_dsp_state state_{};
    vorbis_block work_{};
    bool ready_;
    std::size_t next_packet_ = 0;
};

class VorbisClip final : public Clip {
public:
    explicit VorbisClip(OggStream stream) : stream_(std::move(stream)) {
        vorbis_info_init(&info_);
        vorbis_comment_init(&comments_);
    }

    ~VorbisClip() override {
        vorbis_comment_clear(&comments_);
        vorbis_info_clear(&info_);
    }

    Result<> index() {
        if (stream_.headers.size() < 3) return fail(damaged);
        for (std::size_t number = 0; number < 3; ++number) {
            ogg_packet header = wrapped(stream_, stream_.headers[number], number);
            if (vorbis_synthesis_headerin(&info_, &comments_, &header) != 0) return fail(damaged);
        }
        facts_.frames = stream_.place_packets(packet_lengths(), 0);
        if (auto layout = check_layout(info_.rate, info_.channels, facts_.frames); !layout) return layout;
        facts_.rate = static_cast<int>(info_.rate);
        facts_.storage = Storage::roomy_shorts;
        const std::vector<std::string_view> comments(comments_.user_comments,
                                                     comments_.user_comments + comments_.comments);
        read_comments(facts_, comments);
        vorbis_comment_clear(&comments_);
        // The first decoder builds the codebooks inside `info_`. Later ones, on any thread, only read them.
        if (!VorbisDecoder{stream_, info_}.ready()) return fail(damaged);
        return {};
    }

    [[nodiscard]] std::span<const std::byte> bytes() const override { return std::as_bytes(std::span{stream_.data}); }

    [[nodiscard]] std::unique_ptr<Decoder> decoder() const override {
        return std::make_unique<VorbisDecoder>(stream_, info_);
    }

private:
    std::vector<int> packet_lengths() {
        std::vector<int> lengths;
        lengths.reserve(stream_.packets.size());
        long previous = 0;
        for (const OggStream::Packet& entry : stream_.packets) {
            ogg_packet packet = wrapped(stream_, entry, 1);
            const long size = vorbis_packet_blocksize(&info_, &packet);
            if (size <= 0) {
                lengths.push_back(-1);
                continue;
            }
            lengths.push_back(previous == 0 ? 0 : static_cast<int>((previous + size) / 4));
            previous = size;
        }
        return lengths;
    }

    OggStream stream_;
    mutable vorbis_info info_{};
    vorbis_comment comments_{};
};

}  // namespace

LoadedClip load_vorbis(OggStream stream) {
    auto clip = std::make_shared<VorbisClip>(std::move(stream));
    return clip->index().map([&] { return std::shared_ptr<const Clip>{clip}; });
}

}  // namespace attacca
