#include "codec/ogg.hpp"

#include <ogg/ogg.h>

#include <algorithm>
#include <cstring>
#include <string_view>

namespace attacca {
namespace {

constexpr std::size_t feed_bytes = 65536;

class Demuxer {
public:
    explicit Demuxer(std::span<const std::byte> file) : unread_(file) { ogg_sync_init(&sync_); }
    Demuxer(const Demuxer&) = delete;
    Demuxer& operator=(const Demuxer&) = delete;
    ~Demuxer() {
        ogg_stream_clear(&stream_);
        ogg_sync_clear(&sync_);
    }

    Result<OggStream> run() {
        result_.data.reserve(unread_.size());
        bool ended = false;
        for (ogg_page page; next_page(page);) {
            if (ogg_page_bos(&page) != 0) {
                if (ended) return fail("it is several Ogg streams chained together; export it as one");
                if (!chosen_) choose(page);
            }
            if (!chosen_ || ogg_stream_pagein(&stream_, &page) != 0) continue;
            if (!take_packets()) return fail("it is damaged: an Ogg page is missing or fails its checksum");
            ended = ogg_page_eos(&page) != 0;
        }
        if (!chosen_) return fail("it is an Ogg file with no Vorbis or Opus audio, or a damaged one");
        if (!ended) return fail("it is cut short or damaged: the Ogg stream has no last page");
        return std::move(result_);
    }

private:
    bool next_page(ogg_page& page) {
        for (int status = ogg_sync_pageout(&sync_, &page); status != 1; status = ogg_sync_pageout(&sync_, &page)) {
            if (status < 0) continue;
            if (unread_.empty()) return false;
            const std::size_t size = std::min(feed_bytes, unread_.size());
            char* room = ogg_sync_buffer(&sync_, static_cast<long>(size));
            if (room == nullptr) throw std::bad_alloc{};
            std::memcpy(room, unread_.data(), size);
            ogg_sync_wrote(&sync_, static_cast<long>(size));
            unread_ = unread_.subspan(size);
        }
        return true;
    }

    void choose(const ogg_page& page) {
        const std::string_view body{reinterpret_cast<const char*>(page.body), static_cast<std::size_t>(page.body_len)};
        result_.is_opus = body.starts_with("OpusHead");
        chosen_ = result_.is_opus || body.starts_with("\1vorbis");
        if (chosen_ && ogg_stream_init(&stream_, ogg_page_serialno(&page)) != 0) throw std::bad_alloc{};
    }

    bool take_packets() {
        ogg_packet packet;
        int status = 0;
        while ((status = ogg_stream_packetout(&stream_, &packet)) == 1) {
            const bool header = result_.headers.size() < (result_.is_opus ? 2U : 3U);
            (header ? result_.headers : result_.packets)
                .push_back({static_cast<std::uint32_t>(result_.data.size()), static_cast<std::uint32_t>(packet.bytes),
                            packet.granulepos});
            result_.data.insert(result_.data.end(), packet.packet, packet.packet + packet.bytes);
        }
        return status == 0;
    }

    std::span<const std::byte> unread_;
    ogg_sync_state sync_{};
    ogg_stream_state stream_{};
    bool chosen_ = false;
    OggStream result_;
};

}  // namespace

std::size_t OggStream::packet_holding(std::int64_t frame) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(packets, frame, {}, &Packet::end) - packets.begin());
}

std::int64_t OggStream::place_packets(std::span<const int> lengths, std::int64_t skipped) {
    std::int64_t counted = 0;
    std::int64_t last_granule = -1;
    // The first page's granule position says where the stream starts, unless it is also the last page's.
    std::optional<std::int64_t> origin;
    std::size_t kept = 0;
    for (std::size_t index = 0; index < packets.size(); ++index) {
        const Packet packet = packets[index];
        counted += std::max(lengths[index], 0);
        if (packet.end >= 0) {
            last_granule = std::min(packet.end, std::int64_t{1} << 60);
            if (!origin) origin = index + 1 < packets.size() ? last_granule - counted : 0;
        }
        if (lengths[index] >= 0) packets[kept++] = {packet.offset, packet.size, counted};
    }
    packets.resize(kept);
    const std::int64_t dropped = skipped + std::max<std::int64_t>(-origin.value_or(0), 0);
    for (Packet& packet : packets) packet.end -= dropped;
    return (origin ? std::min(counted, last_granule - *origin) : counted) - dropped;
}

Result<OggStream> read_ogg(std::span<const std::byte> file) { return Demuxer{file}.run(); }

}  // namespace attacca
