#include <algorithm>
#include <cmath>
#include <vector>

#include "codec/channels.hpp"
#include "codec/flac_reader.hpp"
#include "codec/formats.hpp"

namespace attacca {
namespace {

class FlacDecoder final : public PacketDecoder {
public:
    explicit FlacDecoder(const FlacLayout& layout)
        : layout_(layout),
          header_(layout.stream_header()),
          planes_(layout.storage() == Storage::floats ? layout.longest_block * layout.channels : 0),
          stored_(layout.longest_block * frame_bytes(layout.storage())),
          input_(bytes_of(header_)),
          reader_(input_,
                  {[this](const FLAC__Frame& frame, const FLAC__int32* const* planes) { take(frame, planes); }, {}}) {
        reader_.read_metadata();
        for (const std::string& frame : layout.largest_frames()) FlacDecoder::decode(bytes_of(frame));
    }

    void restart(std::int64_t /*frame*/) override {}

    Bytes decode(Bytes packet) override {
        decoded_ = {};
        input_.replace(packet);
        reader_.go_on_at(0);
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
    MemoryFile input_;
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

}  // namespace

OpenedCodec open_flac(std::string setup) {  // NOLINT(performance-unnecessary-value-param): as the other formats
    const std::optional<FlacLayout> layout = FlacLayout::from_setup(setup);
    if (!layout) return fail("its FLAC headers are damaged");
    return std::make_shared<FlacCodec>(*layout);
}

}  // namespace attacca
