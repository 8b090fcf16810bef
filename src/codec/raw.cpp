#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "codec/formats.hpp"

// Uncompressed packets, for banks. The setup is two bytes: the channels, and the bytes in a sample. Samples of 2 and 3
// bytes are whole numbers, and of 4 floats.
namespace attacca {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t packet_frames = 2048;
constexpr float scale_24 = 0x1p23F;

struct Layout {
    std::size_t channels;
    std::size_t width;
};

class RawDecoder final : public PacketDecoder {
public:
    explicit RawDecoder(Layout layout) : layout_(layout) {}

    void restart(std::int64_t /*frame*/) override {}

    Bytes decode(Bytes packet) override {
        const std::size_t count = std::min(packet.size() / layout_.width, layout_.channels * packet_frames);
        if (count == 0) return {};
        if (layout_.width == 2) {
            std::memcpy(shorts_.data(), packet.data(), 2 * count);
            return as_stereo(shorts_, count);
        }
        if (layout_.width == 3) {
            for (std::size_t index = 0; index < count; ++index) floats_[index] = sample_24(&packet[3 * index]);
        } else {
            std::memcpy(floats_.data(), packet.data(), 4 * count);
            for (float& sample : std::span{floats_}.first(count))
                sample = std::abs(sample) <= loudest_sample ? sample : 0;
        }
        return as_stereo(floats_, count);
    }

private:
    static float sample_24(const std::byte* bytes) {
        const auto part = [&](unsigned index) {
            return std::to_integer<std::uint32_t>(bytes[index]) << (8 * (index + 1));
        };
        return static_cast<float>(static_cast<std::int32_t>(part(0) | part(1) | part(2))) * 0x1p-31F;
    }

    template <class Array>
    Bytes as_stereo(Array& samples, std::size_t count) const {
        const std::size_t frames = count / layout_.channels;
        for (std::size_t frame = layout_.channels == 1 ? frames : 0; frame-- > 0;)
            samples[2 * frame] = samples[(2 * frame) + 1] = samples[frame];
        return std::as_bytes(std::span{samples}.first(2 * frames));
    }

    Layout layout_;
    std::array<std::int16_t, 2 * packet_frames> shorts_{};
    std::array<float, 2 * packet_frames> floats_{};
};

class RawCodec final : public Codec {
public:
    explicit RawCodec(Layout layout)
        : Codec(Format::raw, {static_cast<char>(layout.channels), static_cast<char>(layout.width)}), layout_(layout) {}

    [[nodiscard]] std::unique_ptr<PacketDecoder> decoder() const override {
        return std::make_unique<RawDecoder>(layout_);
    }
    [[nodiscard]] Storage storage() const override { return layout_.width == 2 ? Storage::shorts : Storage::floats; }

private:
    Layout layout_;
};

Layout narrowest_layout(const Samples& samples) {
    const bool wide = samples.storage == Storage::floats;
    Layout layout{1, wide ? 3U : 2U};
    for (std::size_t index = 0; index < 2 * static_cast<std::size_t>(samples.frames); ++index) {
        const float whole = samples[index] * scale_24;
        if (samples[index] != samples[index ^ 1U]) layout.channels = 2;
        if (wide && (whole < -scale_24 || whole >= scale_24 || whole != static_cast<float>(static_cast<int>(whole))))
            layout.width = 4;
        if (layout.channels == 2 && layout.width != 3) break;
    }
    return layout;
}

}  // namespace

OpenedCodec open_raw(std::string setup) {
    if (setup.size() != 2 || setup[0] < 1 || setup[0] > 2 || setup[1] < 2 || setup[1] > 4)
        return fail("its samples are of an unknown kind");
    return std::make_shared<RawCodec>(Layout{static_cast<std::size_t>(setup[0]), static_cast<std::size_t>(setup[1])});
}

std::shared_ptr<const Clip> in_raw_packets(const Clip& clip) {
    const Samples samples{clip.held.data(), clip.facts.frames, clip.facts.storage};
    const Layout layout = narrowest_layout(samples);
    const std::size_t each = frame_bytes(samples.storage);
    PacketWriter packets{clip.facts.rate, std::ssize(clip.held)};
    std::vector<std::byte> packet(packet_frames * each);
    for (std::size_t first = 0; first * each < clip.held.size(); first += packet_frames) {
        const std::size_t frames = std::min(packet_frames, (clip.held.size() / each) - first);
        const Bytes stored = clip.held.subspan(first * each, frames * each);
        const bool as_it_is = layout.channels * layout.width == each;
        std::size_t size = 0;
        for (std::size_t index = 0; !as_it_is && index < 2 * frames; index += 3 - layout.channels) {
            if (layout.width == 3) {
                const auto whole = static_cast<std::int32_t>(samples[(2 * first) + index] * scale_24);
                std::memcpy(&packet[size], &whole, 3);
            } else {
                std::memcpy(&packet[size], &stored[index * layout.width], layout.width);
            }
            size += layout.width;
        }
        packets.add(as_it_is ? stored : Bytes{packet}.first(size), static_cast<std::int64_t>(frames));
    }
    return packets.finish(clip.facts, std::make_shared<RawCodec>(layout), 0);
}

}  // namespace attacca
