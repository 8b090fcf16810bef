#include <ogg/ogg.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "codec/formats.hpp"

namespace attacca {
namespace {

constexpr std::int64_t feed_bytes = 65536;
constexpr long largest_packet = 1 << 20;

// Takes the packets of the first Vorbis or Opus stream out of their pages.
class Demuxer {
public:
    explicit Demuxer(File& file) : file_(file) { ogg_sync_init(&sync_); }
    Demuxer(const Demuxer&) = delete;
    Demuxer& operator=(const Demuxer&) = delete;
    ~Demuxer() {
        ogg_stream_clear(&stream_);
        ogg_sync_clear(&sync_);
    }

    LoadedClip run() {
        bool ended = false;
        for (ogg_page page; next_page(page);) {
            if (ogg_page_bos(&page) != 0) {
                if (ended) return fail("it is several Ogg streams chained together; export it as one");
                if (header_count_ == 0) choose(page);
            }
            if (header_count_ == 0 || ogg_stream_pagein(&stream_, &page) != 0) continue;
            if (const Result<> taken = take_packets(); !taken) return pass_on(taken);
            ended = ogg_page_eos(&page) != 0;
        }
        if (offset_ < file_.size()) return fail("it could not be read to its end");
        if (header_count_ == 0) return fail("it is an Ogg file with no Vorbis or Opus audio, or a damaged one");
        if (!ended || !packets_) return fail("it is cut short or damaged: the Ogg stream has no last page");
        return finish(*packets_);
    }

private:
    bool next_page(ogg_page& page) {
        for (int status = ogg_sync_pageout(&sync_, &page); status != 1; status = ogg_sync_pageout(&sync_, &page)) {
            if (status < 0) continue;
            const auto size = static_cast<long>(std::min(feed_bytes, file_.size() - offset_));
            if (size == 0) return false;
            char* room = ogg_sync_buffer(&sync_, size);
            if (room == nullptr) throw std::bad_alloc{};
            if (!file_.read(offset_, std::as_writable_bytes(std::span{room, static_cast<std::size_t>(size)})))
                return false;
            ogg_sync_wrote(&sync_, size);
            offset_ += size;
        }
        return true;
    }

    void choose(const ogg_page& page) {
        const std::string_view body = text_of(bytes_at(page.body, static_cast<std::size_t>(page.body_len)));
        if (body.starts_with("OpusHead")) header_count_ = 2;
        if (body.starts_with("\1vorbis")) header_count_ = 3;
        if (header_count_ > 0 && ogg_stream_init(&stream_, ogg_page_serialno(&page)) != 0) throw std::bad_alloc{};
    }

    Result<> take_header(Bytes bytes) {
        headers_.emplace_back(text_of(bytes));
        if (headers_.size() < header_count_) return {};
        return (header_count_ == 2 ? read_opus_headers(headers_) : read_vorbis_headers(headers_))
            .transform([&](OggAudio audio) {
                audio_ = std::move(audio);
                packets_.emplace(audio_.rate, file_.size());
            });
    }

    Result<> take_packets() {
        ogg_packet packet;
        int status = 0;
        while ((status = ogg_stream_packetout(&stream_, &packet)) == 1) {
            const Bytes bytes = bytes_at(packet.packet, static_cast<std::size_t>(packet.bytes));
            if (!packets_) {
                if (Result<> taken = take_header(bytes); !taken) return taken;
                continue;
            }
            if (const int frames = audio_.frames_in(bytes); frames >= 0 && packet.bytes < largest_packet) {
                packets_->add(bytes, frames);
                exact_ = exact_ && audio_.forgets(bytes);
            }
            if (packet.granulepos < 0) continue;
            last_granule_ = std::min<std::int64_t>(packet.granulepos, std::int64_t{1} << 60);
            if (!origin_) origin_ = packet.e_o_s == 0 ? last_granule_ - packets_->frames() : 0;
        }
        if (status == 0) return {};
        return fail("it is damaged: an Ogg page is missing or fails its checksum");
    }

    LoadedClip finish(PacketWriter& packets) {
        const std::int64_t skipped = audio_.skipped + std::max<std::int64_t>(-origin_.value_or(0), 0);
        ClipFacts facts;
        facts.frames = (origin_ ? std::min(packets.frames(), last_granule_ - *origin_) : packets.frames()) - skipped;
        if (const Result<> length = check_length(audio_.rate, facts.frames); !length) return pass_on(length);
        facts.rate = static_cast<int>(audio_.rate);
        facts.storage = audio_.codec->storage();
        adopt_comment_block(facts, audio_.comments);
        const auto clip = packets.finish(std::move(facts), audio_.codec, skipped);
        return exact_ ? clip : decoded_whole(*clip);
    }

    File& file_;
    std::int64_t offset_ = 0;
    ogg_sync_state sync_{};
    ogg_stream_state stream_{};
    std::size_t header_count_ = 0;
    std::vector<std::string> headers_;
    OggAudio audio_;
    std::optional<PacketWriter> packets_;
    bool exact_ = true;
    // The first page's granule position says where the stream starts, unless it is also the last page's.
    std::optional<std::int64_t> origin_;
    std::int64_t last_granule_ = 0;
};

}  // namespace

LoadedClip load_ogg(File& file) { return Demuxer{file}.run(); }

}  // namespace attacca
