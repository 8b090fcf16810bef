#include <ogg/ogg.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "codec/formats.hpp"

namespace attacca {
namespace {

constexpr std::int64_t feed_bytes = 16384;
constexpr std::int64_t largest_page = 65307;
constexpr long largest_packet = 1 << 20;
constexpr std::int64_t largest_granule = std::int64_t{1} << 60;

class OggPages {
public:
    explicit OggPages(File& file) : file_(file) { ogg_sync_init(&sync_); }
    OggPages(const OggPages&) = delete;
    OggPages& operator=(const OggPages&) = delete;
    ~OggPages() { ogg_sync_clear(&sync_); }

    void seek(std::int64_t offset) {
        ogg_sync_reset(&sync_);
        offset_ = offset;
    }

    // Of the page that was given last.
    [[nodiscard]] std::int64_t offset_of(const ogg_page& page) const {
        return offset_ - (sync_.fill - sync_.returned) - page.header_len - page.body_len;
    }

    [[nodiscard]] bool all_read() const { return offset_ == file_.size(); }

    bool next(ogg_page& page) {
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

private:
    File& file_;
    std::int64_t offset_ = 0;
    ogg_sync_state sync_{};
};

// The first Vorbis or Opus stream of a file.
class OggDemuxer final : public Demuxer {
public:
    explicit OggDemuxer(File& file) : Demuxer(file), pages_(file) {}
    ~OggDemuxer() override { ogg_stream_clear(&stream_); }

    Result<> read_headers() {
        while (header_count_ == 0 || headers_.size() < header_count_) {
            const Result<bool> found = read_packet();
            if (!found) return pass_on(found);
            if (!*found) return fail(cut_short);
            headers_.emplace_back(text_of(packet_bytes()));
        }
        return (header_count_ == 2 ? read_opus_headers(headers_) : read_vorbis_headers(headers_))
            .transform([&](OggAudio audio) {
                audio_ = std::move(audio);
                contents_.facts.rate = static_cast<int>(std::min<std::int64_t>(audio_.rate, INT32_MAX));
            });
    }

    Result<std::optional<Packet>> next() override {
        while (true) {
            const Result<bool> found = read_packet();
            if (!found) return pass_on(found);
            if (!*found) return std::nullopt;
            if (unwanted_ > 0) {
                --unwanted_;
                continue;
            }
            const Packet packet{packet_bytes(), frame_, audio_.frames_in(packet_bytes(), memory_)};
            const bool is_audio = packet.frames >= 0 && packet_.bytes < largest_packet;
            if (is_audio) frame_ += packet.frames;
            if (is_audio && audio_.forgets != nullptr && !audio_.forgets(packet.bytes)) contents_.exact = false;
            if (packet_.granulepos >= 0) {
                last_granule_ = std::min<std::int64_t>(packet_.granulepos, largest_granule);
                if (!origin_) origin_ = packet_.e_o_s == 0 ? last_granule_ - frame_ : 0;
                if (page_) landmarks_.note({frame_, *page_}, audio_.rate);
            }
            if (is_audio) return packet;
        }
    }

    void seek(std::int64_t frame) override {
        Landmarks::Mark landmark = landmarks_.before(frame);
        const bool is_far = frame - landmark.frame > longest_walk_seconds * audio_.rate;
        if (is_far || (damaged_at_ >= landmark.frame && damaged_at_ < frame)) {
            if (find_origin()) landmarks_.note(bisect(frame, landmark), 1);
            landmark = landmarks_.before(frame);
        } else if (!lost_ && frame_ >= landmark.frame && frame_ <= frame) {
            return;
        }
        frame_ = landmark.frame;
        memory_ = 0;
        pages_.seek(landmark.offset);
        ogg_stream_reset(&stream_);
        ended_ = lost_ = false;
        unwanted_ = frame_ == 0 ? header_count_ : 0;
        if (frame_ == 0) return;
        // What ends on the landmark's page lies before it.
        lost_ = !read_page().value_or(false) || page_ != landmark.offset;
        for (int status = 0; (status = ogg_stream_packetout(&stream_, &packet_)) != 0;) {
            if (status > 0) audio_.frames_in(packet_bytes(), memory_);
        }
    }

    std::optional<Contents> skim() override {
        if (audio_.forgets != nullptr) return Demuxer::skim();
        if (!find_origin()) return std::nullopt;
        for (const std::int64_t reach : {feed_bytes, 2 * largest_page}) {
            pages_.seek(std::max<std::int64_t>(file_.size() - reach, 0));
            std::int64_t granule = -1;
            for (ogg_page page; pages_.next(page);) {
                const bool ends = ogg_page_serialno(&page) == stream_.serialno && ogg_page_eos(&page) != 0;
                granule = ends ? std::min<std::int64_t>(ogg_page_granulepos(&page), largest_granule) : -1;
            }
            if (granule < 0 || !origin_) continue;
            const Result<Contents> contents = with_length(granule - *origin_);
            return contents ? std::optional{*contents} : std::nullopt;
        }
        return std::nullopt;
    }

private:
    static constexpr const char* cut_short = "it is cut short or damaged: the Ogg stream has no last page";

    // Counting packets is exact even where granule positions are not, so it is preferred as far as it is quick.
    static constexpr std::int64_t longest_walk_seconds = 180;

    // Decoding can be taken up after such a page, since it gives the size of the packet before.
    static bool holds_whole_packet(const ogg_page& page) { return ogg_page_packets(&page) > ogg_page_continued(&page); }

    bool find_origin() {
        while (!origin_ && next().value_or(std::nullopt)) {
        }
        return origin_.has_value();
    }

    // A page that ends shortly before the frame, by its granule position.
    Landmarks::Mark bisect(std::int64_t frame, Landmarks::Mark best) {
        for (std::int64_t low = best.offset, high = file_.size(); high - low > 256;) {
            const std::int64_t middle = low + ((high - low) / 2);
            pages_.seek(middle);
            std::optional<Landmarks::Mark> found;
            for (ogg_page page; !found && pages_.next(page) && pages_.offset_of(page) < high;) {
                const std::int64_t granule = std::min<std::int64_t>(ogg_page_granulepos(&page), largest_granule);
                if (ogg_page_serialno(&page) == stream_.serialno && granule > 0 && ogg_page_eos(&page) == 0 &&
                    holds_whole_packet(page))
                    found = {granule - origin_.value_or(0), pages_.offset_of(page)};
            }
            if (found && found->frame <= frame) {
                best = *found;
                low = best.offset + 1;
            } else {
                high = middle;
            }
        }
        return best;
    }

    [[nodiscard]] Bytes packet_bytes() const {
        return bytes_at(packet_.packet, static_cast<std::size_t>(packet_.bytes));
    }

    void choose(const ogg_page& page) {
        const std::string_view body = text_of(bytes_at(page.body, static_cast<std::size_t>(page.body_len)));
        if (body.starts_with("OpusHead")) header_count_ = 2;
        if (body.starts_with("\1vorbis")) header_count_ = 3;
        if (header_count_ > 0 && ogg_stream_init(&stream_, ogg_page_serialno(&page)) != 0) throw std::bad_alloc{};
    }

    // False at the end.
    Result<bool> read_page() {
        for (ogg_page page; pages_.next(page);) {
            if (ogg_page_bos(&page) != 0) {
                if (ended_) return fail("it is several Ogg streams chained together; export it as one");
                if (header_count_ == 0) choose(page);
            }
            if (header_count_ == 0 || ogg_stream_pagein(&stream_, &page) != 0) continue;
            page_ = holds_whole_packet(page) ? std::optional{pages_.offset_of(page)} : std::nullopt;
            ended_ = ogg_page_eos(&page) != 0;
            return true;
        }
        if (!pages_.all_read()) return fail("it could not be read to its end");
        if (header_count_ == 0) return fail("it is an Ogg file with no Vorbis or Opus audio, or a damaged one");
        if (!ended_) return fail(cut_short);
        return false;
    }

    Result<bool> read_packet() {
        while (!lost_) {
            const int status = header_count_ > 0 ? ogg_stream_packetout(&stream_, &packet_) : 0;
            if (status > 0) return true;
            if (status < 0) break;
            const Result<bool> more = read_page();
            lost_ = !more;
            if (!more.value_or(false)) return more;
        }
        lost_ = true;
        damaged_at_ = frame_;
        return fail("it is damaged: an Ogg page is missing or fails its checksum");
    }

    Result<Contents> with_length(std::int64_t frames) {
        Contents contents = contents_;
        contents.codec = audio_.codec;
        contents.skipped = audio_.skipped + std::max<std::int64_t>(-origin_.value_or(0), 0);
        contents.longest_packet = audio_.longest_packet;
        // No lossy encoder spends more than 16 bits on a sample.
        contents.frame_bytes = 2 * static_cast<std::size_t>(audio_.channels);
        contents.facts.frames = frames - contents.skipped;
        contents.facts.storage = audio_.codec->storage();
        return check_length(audio_.rate, contents.facts.frames).transform([&] {
            adopt_comment_block(contents.facts, audio_.comments);
            return contents;
        });
    }

    Result<Contents> conclude() override {
        return with_length(origin_ ? std::min(frame_, last_granule_ - *origin_) : frame_);
    }

    OggPages pages_;
    ogg_stream_state stream_{};
    ogg_packet packet_{};
    std::size_t header_count_ = 0;
    std::vector<std::string> headers_;
    OggAudio audio_;

    std::int64_t frame_ = 0;
    long memory_ = 0;
    // The offset of the page that is being read, if it can be a landmark.
    std::optional<std::int64_t> page_;
    std::int64_t damaged_at_ = -1;
    // Headers that are being read again.
    std::size_t unwanted_ = 0;
    bool ended_ = false;
    bool lost_ = false;
    // The first page's granule position says where the stream starts, unless it is also the last page's.
    std::optional<std::int64_t> origin_;
    std::int64_t last_granule_ = 0;
};

}  // namespace

OpenedDemuxer demux_ogg(File& file) {
    auto demuxer = std::make_unique<OggDemuxer>(file);
    return demuxer->read_headers().transform([&] { return std::unique_ptr<Demuxer>{std::move(demuxer)}; });
}

}  // namespace attacca
