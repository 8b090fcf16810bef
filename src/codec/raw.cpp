#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "codec/conversions.hpp"
#include "codec/formats.hpp"

// The setup is two bytes: the channels, and the bytes in a sample.
namespace attacca {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t packet_frames = RawLayout::packet_frames;

class RawDecoder final : public PacketDecoder {
public:
    explicit RawDecoder(RawLayout layout) : layout_(layout) {}

    void restart(std::int64_t /*frame*/) override {}

    Bytes decode(Bytes packet) override {
        const std::size_t count = std::min(packet.size() / layout_.width, layout_.channels * packet_frames);
        if (count == 0) return {};
        if (layout_.channels == 2 && (layout_.width == 2 || (layout_.width == 4 && are_sane(packet.data(), count))))
            return packet.first((count - (count % 2)) * layout_.width);
        if (layout_.width == 2) {
            std::memcpy(shorts_.data(), packet.data(), 2 * count);
            return as_stereo(shorts_, count);
        }
        if (layout_.width == 3) {
            widen_to_floats(packet.data(), count, floats_.data());
        } else {
            std::memcpy(floats_.data(), packet.data(), 4 * count);
            for (float& sample : std::span{floats_}.first(count))
                sample = std::abs(sample) <= loudest_sample ? sample : 0;
        }
        return as_stereo(floats_, count);
    }

private:
    template <class Array>
    Bytes as_stereo(Array& samples, std::size_t count) const {
        const std::size_t frames = count / layout_.channels;
        for (std::size_t frame = layout_.channels == 1 ? frames : 0; frame-- > 0;)
            samples[2 * frame] = samples[(2 * frame) + 1] = samples[frame];
        return std::as_bytes(std::span{samples}.first(2 * frames));
    }

    RawLayout layout_;
    std::array<std::int16_t, 2 * packet_frames> shorts_{};
    std::array<float, 2 * packet_frames> floats_{};
};

class RawCodec final : public Codec {
public:
    explicit RawCodec(RawLayout layout) : Codec(Format::raw, layout.setup()), layout_(layout) {}

    [[nodiscard]] std::unique_ptr<PacketDecoder> decoder() const override {
        return std::make_unique<RawDecoder>(layout_);
    }
    [[nodiscard]] Storage storage() const override { return layout_.width == 2 ? Storage::shorts : Storage::floats; }

private:
    RawLayout layout_;
};

}  // namespace

OpenedCodec open_raw(std::string setup) {
    if (setup.size() != 2 || setup[0] < 1 || setup[0] > 2 || setup[1] < 2 || setup[1] > 4)
        return fail("its samples are of an unknown kind");
    return std::make_shared<RawCodec>(
        RawLayout{static_cast<std::size_t>(setup[0]), static_cast<std::size_t>(setup[1])});
}

}  // namespace attacca
