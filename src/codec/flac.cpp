#include <FLAC/stream_decoder.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "codec/byte_cursor.hpp"
#include "codec/decoder.hpp"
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

    FlacReader(std::span<const std::byte> bytes, Listener listener)
        : cursor_{bytes}, listener_(std::move(listener)), state_(FLAC__stream_decoder_new()) {
        if (state_ == nullptr) throw std::bad_alloc{};
        FLAC__stream_decoder_set_metadata_respond(state_, FLAC__METADATA_TYPE_VORBIS_COMMENT);
        faulty_ = FLAC__stream_decoder_init_stream(state_, on_read, nullptr, on_tell, nullptr, nullptr, on_frame,
                                                   on_metadata, on_error, this) != FLAC__STREAM_DECODER_INIT_STATUS_OK;
    }
    FlacReader(const FlacReader&) = delete;
    FlacReader& operator=(const FlacReader&) = delete;
    ~FlacReader() { FLAC__stream_decoder_delete(state_); }

    bool read_metadata() { return !faulty_ && FLAC__stream_decoder_process_until_end_of_metadata(state_) != 0; }

    bool read_frame() {
        return FLAC__stream_decoder_process_single(state_) != 0 &&
               FLAC__stream_decoder_get_state(state_) != FLAC__STREAM_DECODER_END_OF_STREAM;
    }

    [[nodiscard]] std::size_t offset() const {
        FLAC__uint64 position = 0;
        FLAC__stream_decoder_get_decode_position(state_, &position);
        return position;
    }

    // libFLAC's own seeking sometimes allocates.
    void go_to(std::size_t offset) {
        FLAC__stream_decoder_flush(state_);
        cursor_.position = offset;
    }

    [[nodiscard]] bool faulty() const { return faulty_; }

private:
    static FlacReader& self(void* user) { return *static_cast<FlacReader*>(user); }

    static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder*, FLAC__byte* into, std::size_t* size,
                                                 void* user) {
        *size = self(user).cursor_.read(into, *size);
        return *size > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    }

    static FLAC__StreamDecoderTellStatus on_tell(const FLAC__StreamDecoder*, FLAC__uint64* offset, void* user) {
        *offset = self(user).cursor_.position;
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

    ByteCursor cursor_;
    Listener listener_;
    FLAC__StreamDecoder* state_;
    bool faulty_ = false;
};

struct FlacIndex {
    struct Entry {
        std::size_t offset = 0;
        std::int64_t first = 0;
    };
    std::vector<Entry> frames;
    // libFLAC's buffers grow with the block and with each channel's partition order. Decoding the frames that set
    // those records brings a new decoder to its full size.
    std::vector<std::size_t> record_setters;
    std::size_t longest_block = 0;
    unsigned channels = 0;
};

class FlacDecoder final : public Decoder {
public:
    FlacDecoder(std::span<const std::byte> bytes, const FlacIndex& index, Storage storage)
        : Decoder(storage, ChannelOrder::wave),
          index_(index),
          samples_(index.longest_block * index.channels),
          reader_(bytes,
                  {[this](const FLAC__Frame& frame, const FLAC__int32* const* planes) { take(frame, planes); }, {}}) {
        reader_.read_metadata();
        for (const std::size_t offset : index.record_setters) {
            reader_.go_to(offset);
            reader_.read_frame();
        }
    }

private:
    void take(const FLAC__Frame& frame, const FLAC__int32* const* planes) {
        const float scale = std::ldexp(1.0F, 1 - static_cast<int>(frame.header.bits_per_sample));
        const std::size_t frames = std::min<std::size_t>(frame.header.blocksize, index_.longest_block);
        decoded_ = {0, static_cast<std::int64_t>(frames), {{}, static_cast<int>(index_.channels), 1}};
        for (std::size_t channel = 0; channel < index_.channels; ++channel) {
            float* plane = samples_.data() + (channel * index_.longest_block);
            std::transform(planes[channel], planes[channel] + frames, plane,
                           [scale](FLAC__int32 sample) { return static_cast<float>(sample) * scale; });
            decoded_.channels.first[channel] = plane;
        }
    }

    void seek(std::int64_t frame) override {
        const auto after = std::ranges::upper_bound(index_.frames, frame, {}, &FlacIndex::Entry::first);
        next_frame_ = static_cast<std::size_t>(after - index_.frames.begin()) - 1;
        reader_.go_to(index_.frames[next_frame_].offset);
    }

    bool next(Block& block) override {
        if (next_frame_ >= index_.frames.size() || !reader_.read_frame()) return false;
        block = decoded_;
        block.first = index_.frames[next_frame_++].first;
        return true;
    }

    const FlacIndex& index_;
    std::vector<float> samples_;
    Block decoded_;
    FlacReader reader_;
    std::size_t next_frame_ = 0;
};

unsigned partition_order(const FLAC__Subframe& part) {
    if (part.type == FLAC__SUBFRAME_TYPE_LPC)
        return part.data.lpc.entropy_coding_method.data.partitioned_rice.order + 1;
    if (part.type != FLAC__SUBFRAME_TYPE_FIXED) return 0;
    return part.data.fixed.entropy_coding_method.data.partitioned_rice.order + 1;
}

class FlacClip final : public Clip {
public:
    explicit FlacClip(Buffer bytes) : bytes_(std::move(bytes)) {}

    Result<> index() {
        FlacReader reader{bytes(),
                          {[this](const FLAC__Frame& frame, const FLAC__int32* const*) { note(frame); },
                           [this](const FLAC__StreamMetadata& block) { note(block); }}};
        if (!reader.read_metadata()) return fail("its FLAC headers are damaged");
        const auto promised = static_cast<std::int64_t>(info_.total_samples);
        do {
            offset_ = reader.offset();
        } while ((promised == 0 || facts_.frames < promised) && reader.read_frame() && !reader.faulty());
        if (reader.faulty() || mixed_) return fail(fmt::format("it is damaged near frame {}", facts_.frames));
        if (facts_.frames < promised) {
            return fail(fmt::format("it is cut short: it holds {} of its {} frames", facts_.frames, promised));
        }
        facts_.rate = static_cast<int>(info_.sample_rate);
        facts_.storage = info_.bits_per_sample <= 16 && info_.channels <= 2 ? Storage::shorts : Storage::floats;
        index_.channels = info_.channels;
        read_comments(facts_, std::vector<std::string_view>(comments_.begin(), comments_.end()));
        comments_ = {};
        return check_layout(facts_.rate, static_cast<int>(info_.channels), facts_.frames);
    }

    [[nodiscard]] std::span<const std::byte> bytes() const override { return bytes_.bytes(); }

    [[nodiscard]] std::unique_ptr<Decoder> decoder() const override {
        return std::make_unique<FlacDecoder>(bytes(), index_, facts_.storage);
    }

private:
    void note(const FLAC__StreamMetadata& block) {
        if (block.type == FLAC__METADATA_TYPE_STREAMINFO) info_ = block.data.stream_info;
        if (block.type != FLAC__METADATA_TYPE_VORBIS_COMMENT) return;
        for (const auto& entry :
             std::span{block.data.vorbis_comment.comments, block.data.vorbis_comment.num_comments}) {
            comments_.emplace_back(reinterpret_cast<const char*>(entry.entry), entry.length);
        }
    }

    void note(const FLAC__Frame& frame) {
        const FLAC__FrameHeader& header = frame.header;
        mixed_ |= header.channels != info_.channels || header.sample_rate != info_.sample_rate;
        bool record = header.blocksize > index_.longest_block;
        index_.longest_block = std::max<std::size_t>(index_.longest_block, header.blocksize);
        for (std::size_t channel = 0; channel < header.channels; ++channel) {
            const unsigned order = partition_order(frame.subframes[channel]);
            record |= order > highest_order_[channel];
            highest_order_[channel] = std::max(highest_order_[channel], order);
        }
        if (record) index_.record_setters.push_back(offset_);
        index_.frames.push_back({offset_, facts_.frames});
        facts_.frames += header.blocksize;
    }

    Buffer bytes_;
    FlacIndex index_;
    FLAC__StreamMetadata_StreamInfo info_{};
    std::vector<std::string> comments_;
    std::array<unsigned, FLAC__MAX_CHANNELS> highest_order_{};
    std::size_t offset_ = 0;
    bool mixed_ = false;
};

}  // namespace

LoadedClip load_flac(Buffer bytes) {
    auto clip = std::make_shared<FlacClip>(std::move(bytes));
    return clip->index().map([&] { return std::shared_ptr<const Clip>{clip}; });
}

}  // namespace attacca
