#include <FLAC/stream_decoder.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <vector>

#include <charconv>
#include "base/text.hpp"
#include "codec/channels.hpp"
#include "codec/flac_layout.hpp"
#include "codec/formats.hpp"

namespace attacca {
namespace {

// libFLAC on memory, a frame at a time.
class FlacReader {
public:
    struct Listener {
        std::function<void(const FLAC__Frame&, const FLAC__int32* const*)> frame;
        std::function<void(const FLAC__StreamMetadata&)> metadata;
    };

    FlacReader(Bytes bytes, Listener listener)
        : unread_(bytes), listener_(std::move(listener)), state_(FLAC__stream_decoder_new()) {
        if (state_ == nullptr) throw std::bad_alloc{};
        FLAC__stream_decoder_set_metadata_respond(state_, FLAC__METADATA_TYPE_VORBIS_COMMENT);
        faulty_ = FLAC__stream_decoder_init_stream(state_, on_read, nullptr, on_tell, nullptr, nullptr, on_frame,
                                                   on_metadata, on_error, this) != FLAC__STREAM_DECODER_INIT_STATUS_OK;
    }
    FlacReader(const FlacReader&) = delete;
    FlacReader& operator=(const FlacReader&) = delete;
    ~FlacReader() { FLAC__stream_decoder_delete(state_); }

    bool read_metadata() { return !faulty_ && FLAC__stream_decoder_process_until_end_of_metadata(state_) != 0; }

    void read_frame() { FLAC__stream_decoder_process_single(state_); }

    // Parses a frame and verifies its checksum, at half the cost of decoding it. Returns its length, or 0 at the end.
    std::size_t skip_frame() {
        const bool found = FLAC__stream_decoder_skip_single_frame(state_) != 0 &&
                           FLAC__stream_decoder_get_state(state_) != FLAC__STREAM_DECODER_END_OF_STREAM;
        return found ? FLAC__stream_decoder_get_blocksize(state_) : 0;
    }

    [[nodiscard]] bool last_frame_fits(const FlacLayout& layout) const {
        return FLAC__stream_decoder_get_channels(state_) == layout.channels &&
               FLAC__stream_decoder_get_sample_rate(state_) == layout.rate &&
               FLAC__stream_decoder_get_bits_per_sample(state_) == layout.bits;
    }

    [[nodiscard]] std::size_t offset() const {
        FLAC__uint64 position = 0;
        FLAC__stream_decoder_get_decode_position(state_, &position);
        return static_cast<std::size_t>(position);
    }

    // Flushing also stops libFLAC from making up the frames between two that are not neighbours.
    void go_on_with(Bytes bytes) {
        FLAC__stream_decoder_flush(state_);
        unread_ = bytes;
    }

    [[nodiscard]] bool faulty() const { return faulty_; }

private:
    static FlacReader& self(void* user) { return *static_cast<FlacReader*>(user); }

    static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder*, FLAC__byte* into, std::size_t* size,
                                                 void* user) {
        FlacReader& reader = self(user);
        *size = std::min(*size, reader.unread_.size());
        std::copy_n(reader.unread_.data(), *size, reinterpret_cast<std::byte*>(into));
        reader.unread_ = reader.unread_.subspan(*size);
        reader.given_ += *size;
        return *size > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    }

    static FLAC__StreamDecoderTellStatus on_tell(const FLAC__StreamDecoder*, FLAC__uint64* offset, void* user) {
        *offset = self(user).given_;
        return FLAC__STREAM_DECODER_TELL_STATUS_OK;
    }

    static FLAC__StreamDecoderWriteStatus on_frame(const FLAC__StreamDecoder*, const FLAC__Frame* frame,
                                                   const FLAC__int32* const* planes, void* user) {
        self(user).listener_.frame(*frame, planes);
        return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
    }

    static void on_metadata(const FLAC__StreamDecoder*, const FLAC__StreamMetadata* block, void* user) {
        if (self(user).listener_.metadata) self(user).listener_.metadata(*block);
    }

    static void on_error(const FLAC__StreamDecoder*, FLAC__StreamDecoderErrorStatus, void* user) {
        self(user).faulty_ = true;
    }

    Bytes unread_;
    std::uint64_t given_ = 0;
    Listener listener_;
    FLAC__StreamDecoder* state_;
    bool faulty_ = false;
};

class FlacDecoder final : public PacketDecoder {
public:
    explicit FlacDecoder(const FlacLayout& layout)
        : layout_(layout),
          header_(layout.stream_header()),
          planes_(layout.storage() == Storage::floats ? layout.longest_block * layout.channels : 0),
          stored_(layout.longest_block * frame_bytes(layout.storage())),
          reader_(bytes_of(header_),
                  {[this](const FLAC__Frame& frame, const FLAC__int32* const* planes) { take(frame, planes); }, {}}) {
        reader_.read_metadata();
        for (const std::string& frame : layout.largest_frames()) FlacDecoder::decode(bytes_of(frame));
    }

    void restart(std::int64_t /*frame*/) override {}

    Bytes decode(Bytes packet) override {
        decoded_ = {};
        reader_.go_on_with(packet);
        reader_.read_frame();
        return decoded_;
    }

private:
    void take(const FLAC__Frame& frame, const FLAC__int32* const* planes) {
        const std::size_t frames = frame.header.blocksize;
        if (frames > layout_.longest_block || frame.header.channels != layout_.channels) return;
        if (planes_.empty()) {
            const unsigned shift = 16 - layout_.bits;
            const FLAC__int32* left = planes[0];
            const FLAC__int32* right = planes[layout_.channels - 1];
            auto* out = stored_.as<std::int16_t>();
            for (std::size_t index = 0; index < frames; ++index) {
                out[2 * index] = static_cast<std::int16_t>(static_cast<std::uint32_t>(left[index]) << shift);
                out[(2 * index) + 1] = static_cast<std::int16_t>(static_cast<std::uint32_t>(right[index]) << shift);
            }
            decoded_ = stored_.bytes().first(frames * frame_bytes(Storage::shorts));
            return;
        }
        const float scale = std::ldexp(1.0F, 1 - static_cast<int>(layout_.bits));
        Channels channels{{}, static_cast<int>(layout_.channels), 1};
        for (std::size_t channel = 0; channel < layout_.channels; ++channel) {
            float* plane = planes_.data() + (channel * layout_.longest_block);
            std::transform(planes[channel], planes[channel] + frames, plane,
                           [scale](FLAC__int32 sample) { return static_cast<float>(sample) * scale; });
            channels.first[channel] = plane;
        }
        decoded_ = store_stereo(channels, wave_speakers(channels.count, layout_.channel_mask), frames, Storage::floats,
                                stored_.data());
    }

    FlacLayout layout_;
    std::string header_;
    std::vector<float> planes_;
    Buffer stored_;
    Bytes decoded_;
    FlacReader reader_;
};

class FlacCodec final : public Codec {
public:
    explicit FlacCodec(const FlacLayout& layout) : Codec(Format::flac, layout.setup()), layout_(layout) {}

    [[nodiscard]] std::unique_ptr<PacketDecoder> decoder() const override {
        return std::make_unique<FlacDecoder>(layout_);
    }
    [[nodiscard]] Storage storage() const override { return layout_.storage(); }

private:
    FlacLayout layout_;
};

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

}  // namespace

OpenedCodec open_flac(std::string setup) {  // NOLINT(performance-unnecessary-value-param): as the other formats
    const std::optional<FlacLayout> layout = FlacLayout::from_setup(setup);
    if (!layout) return fail("its FLAC headers are damaged");
    return std::make_shared<FlacCodec>(*layout);
}

// FLAC does not say where a frame ends, so finding them means parsing them.
LoadedClip load_flac(const Buffer& file) {
    Survey survey;
    FlacReader reader{file.bytes(),
                      {[](const FLAC__Frame&, const FLAC__int32* const*) {},
                       [&](const FLAC__StreamMetadata& block) { survey.note(block); }}};
    if (!reader.read_metadata()) return fail("its FLAC headers are damaged");
    const auto promised = static_cast<std::int64_t>(survey.info.total_samples);
    PacketWriter packets{survey.layout.rate, std::ssize(file.bytes())};
    for (std::size_t begin = reader.offset(); promised == 0 || packets.frames() < promised;) {
        const std::size_t frames = reader.skip_frame();
        if (reader.faulty() || (frames > 0 && !reader.last_frame_fits(survey.layout)))
            return fail(std::format("it is damaged near frame {}", packets.frames()));
        if (frames == 0) break;
        survey.layout.make_room_for(frames);
        const std::size_t end = reader.offset();
        packets.add(file.bytes().subspan(begin, end - begin), static_cast<std::int64_t>(frames));
        begin = end;
    }
    if (packets.frames() < promised)
        return fail(std::format("it is cut short: it holds {} of its {} frames", packets.frames(), promised));

    ClipFacts facts{static_cast<int>(survey.layout.rate), packets.frames(), survey.layout.storage()};
    adopt_comments(facts, std::vector<std::string_view>(survey.comments.begin(), survey.comments.end()));
    return check_length(facts.rate, facts.frames)
        .and_then([&] { return open_flac(survey.layout.setup()); })
        .transform([&](std::shared_ptr<const Codec> codec) { return packets.finish(facts, std::move(codec), 0); });
}

}  // namespace attacca
