#include <charconv>
#include <format>
#include <vector>

#include "base/text.hpp"
#include "codec/flac_reader.hpp"
#include "codec/formats.hpp"

namespace attacca {
namespace {

// What a file's metadata says.
struct Survey {
    FLAC__StreamMetadata_StreamInfo info{};
    std::vector<std::string> comments;
    FlacLayout layout;

    void note(const FLAC__StreamMetadata& block) {
        if (block.type == FLAC__METADATA_TYPE_STREAMINFO) {
            info = block.data.stream_info;
            layout = {info.sample_rate, info.channels, info.bits_per_sample};
        }
        if (block.type != FLAC__METADATA_TYPE_VORBIS_COMMENT) return;
        const FLAC__StreamMetadata_VorbisComment& list = block.data.vorbis_comment;
        for (const auto& entry : std::span{list.comments, list.num_comments})
            comments.emplace_back(text_of(bytes_at(entry.entry, entry.length)));
        constexpr std::string_view mask_tag = "waveformatextensible_channel_mask=0x";
        for (const std::string& comment : comments) {
            if (layout.channels > 2 && lower_case(comment).starts_with(mask_tag))
                std::from_chars(comment.data() + mask_tag.size(), comment.data() + comment.size(), layout.channel_mask,
                                16);
        }
    }
};

// FLAC does not say where a frame ends, so finding them means parsing them.
class FlacDemuxer final : public Demuxer {
public:
    explicit FlacDemuxer(File& file)
        : Demuxer(file),
          reader_(file,
                  {[this](const FLAC__Frame& frame, const FLAC__int32* const*) { frame_ += frame.header.blocksize; },
                   [this](const FLAC__StreamMetadata& block) { survey_.note(block); }}) {}

    bool read_headers() {
        if (!reader_.read_metadata()) return false;
        first_ = begin_ = reader_.offset();
        contents_.facts.rate = static_cast<int>(survey_.layout.rate);
        return true;
    }

    Result<std::optional<Packet>> next() override {
        if (!reader_.faulty() && promised() > 0 && frame_ >= promised()) return std::nullopt;
        const std::size_t frames = reader_.faulty() ? 0 : reader_.skip_frame();
        if (reader_.faulty() || (frames > 0 && !reader_.last_frame_fits(survey_.layout)))
            return fail(std::format("it is damaged near frame {}", frame_));
        if (frames == 0 && frame_ < promised())
            return fail(std::format("it is cut short: it holds {} of its {} frames", frame_, promised()));
        if (frames == 0) return std::nullopt;
        survey_.layout.make_room_for(frames);
        const std::int64_t begin = std::exchange(begin_, reader_.offset());
        bytes_.resize(static_cast<std::size_t>(std::max<std::int64_t>(begin_ - begin, 0)));
        if (!file_.read(begin, bytes_)) return fail("it could not be read to its end");
        const auto length = static_cast<std::int64_t>(frames);
        return Packet{bytes_, std::exchange(frame_, frame_ + length), length};
    }

    void seek(std::int64_t frame) override {
        if (frame >= longest()) {
            // If that fails, so does the next packet.
            go_past(std::min(frame - longest(), promised() - 1));
            return;
        }
        reader_.go_on_at(begin_ = first_);
        frame_ = 0;
    }

    // Finding the last sample shows that the file is whole, and that its frames are numbered as seeking needs.
    std::optional<Contents> skim() override {
        if (promised() == 0 || longest() == 0 || !go_past(0) || !go_past(promised() - 1) || frame_ != promised())
            return std::nullopt;
        survey_.layout.make_room_for(survey_.info.max_blocksize);
        const Result<Contents> contents = conclude();
        return contents ? std::optional{*contents} : std::nullopt;
    }

private:
    [[nodiscard]] std::int64_t promised() const { return static_cast<std::int64_t>(survey_.info.total_samples); }
    [[nodiscard]] std::int64_t longest() const { return survey_.info.max_blocksize; }

    // To the end of the frame that holds the sample.
    bool go_past(std::int64_t sample) {
        reader_.go_on_at(first_);
        frame_ = sample;
        if (!reader_.seek(sample)) return false;
        begin_ = reader_.offset();
        return true;
    }

    Result<Contents> conclude() override {
        const FlacLayout& layout = survey_.layout;
        Contents contents{{contents_.facts.rate, frame_, layout.storage()}};
        contents.longest_packet = static_cast<std::int64_t>(layout.longest_block);
        contents.frame_bytes = (layout.channels * (layout.bits + 1) / 8) + 1;
        adopt_comments(contents.facts, std::vector<std::string_view>(survey_.comments.begin(), survey_.comments.end()));
        return check_length(contents.facts.rate, frame_)
            .and_then([&] { return open_codec(Format::flac, layout.setup()); })
            .transform([&](std::shared_ptr<const Codec> codec) {
                contents.codec = std::move(codec);
                return contents;
            });
    }

    Survey survey_;
    std::int64_t frame_ = 0;
    FlacReader reader_;
    // The offsets of the first frame and of the next.
    std::int64_t first_ = 0;
    std::int64_t begin_ = 0;
    std::vector<std::byte> bytes_;
};

}  // namespace

OpenedDemuxer demux_flac(File& file) {
    auto demuxer = std::make_unique<FlacDemuxer>(file);
    if (!demuxer->read_headers()) return fail("its FLAC headers are damaged");
    return demuxer;
}

}  // namespace attacca
