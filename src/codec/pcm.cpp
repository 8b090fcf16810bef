#include <algorithm>
#include <array>
#include <format>
#include <vector>

#include "codec/channels.hpp"
#include "codec/conversions.hpp"
#include "codec/formats.hpp"
#include "codec/sound_file.hpp"

namespace attacca {
namespace {

constexpr const char* unreadable = "it could not be read to its end";
constexpr std::size_t batch_bytes = 32768;

bool fits_shorts(const SF_INFO& info) {
    constexpr std::array narrow{SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_ULAW, SF_FORMAT_ALAW};
    return info.channels <= 2 && std::ranges::count(narrow, info.format & SF_FORMAT_SUBMASK) > 0;
}

// WAV and AIFF, as raw packets.
class PcmDemuxer final : public Demuxer {
public:
    explicit PcmDemuxer(File& file) : Demuxer(file), sound_(file, info_) {}

    Result<> read_headers() {
        if (sound_.cause().contains("unimplemented")) {
            return fail(
                "its samples are of a kind that cannot be read, such as whole numbers of over 32 bits; export it as "
                "16-bit, 24-bit or float");
        }
        if (sound_.get() == nullptr) return fail(std::format("it cannot be read as WAV or AIFF: {}", sound_.cause()));
        ClipFacts& facts = contents_.facts;
        facts = {info_.samplerate, info_.frames, fits_shorts(info_) ? Storage::shorts : Storage::floats};
        return check_channels(info_.channels)
            .and_then([&] { return check_length(facts.rate, facts.frames); })
            .and_then([&] { return adopt_iff_chunks(facts, channel_mask_, file_); })
            .and_then([&] { return open_codec(Format::raw, choose_layout().setup()); })
            .transform([&](std::shared_ptr<const Codec> codec) { contents_.codec = std::move(codec); });
    }

    Result<std::optional<Packet>> next() override {
        if (unread_.empty()) {
            if (frame_ == info_.frames) return std::nullopt;
            if (const Result<> read = read_batch(); !read) return pass_on(read);
        }
        const Bytes bytes = unread_.first(std::min(unread_.size(), RawLayout::packet_frames * contents_.frame_bytes));
        unread_ = unread_.subspan(bytes.size());
        const auto frames = static_cast<std::int64_t>(bytes.size() / contents_.frame_bytes);
        return Packet{bytes, std::exchange(frame_, frame_ + frames), frames};
    }

    void seek(std::int64_t frame) override {
        frame = std::clamp<std::int64_t>(frame, 0, info_.frames);
        frame_ = frame - (frame % std::int64_t{RawLayout::packet_frames});
        unread_ = {};
        lost_ = sf_seek(sound_.get(), frame_, SEEK_SET) != frame_;
    }

    std::optional<Contents> skim() override { return info_.seekable != 0 ? std::optional{contents_} : std::nullopt; }

    LoadedClip load() override {
        return clip_of_samples(contents_.facts).and_then([&](const std::shared_ptr<Clip>& clip) -> LoadedClip {
            if (layout_.channels == 2 && layout_.width == 2) {
                if (sf_readf_short(sound_.get(), clip->memory.as<short>(), info_.frames) != info_.frames)
                    return fail(unreadable);
                return clip;
            }
            const auto decoder = contents_.codec->decoder();
            for (std::byte* into = clip->memory.data();;) {
                const auto packet = next();
                if (!packet) return pass_on(packet);
                if (!*packet) return clip;
                into = std::ranges::copy(decoder->decode((*packet)->bytes), into).out;
            }
        });
    }

private:
    Result<Contents> conclude() override { return contents_; }

    RawLayout choose_layout() {
        const int kind = info_.format & SF_FORMAT_SUBMASK;
        as_it_is_ = info_.channels <= 2 && (kind == SF_FORMAT_PCM_24 || kind == SF_FORMAT_FLOAT) &&
                    sf_command(sound_.get(), SFC_RAW_DATA_NEEDS_ENDSWAP, nullptr, 0) == SF_FALSE;
        layout_ = {2, 4};
        if (fits_shorts(info_) || as_it_is_) layout_.channels = static_cast<std::size_t>(info_.channels);
        if (fits_shorts(info_)) layout_.width = 2;
        if (as_it_is_ && kind == SF_FORMAT_PCM_24) layout_.width = 3;
        contents_.frame_bytes = layout_.channels * layout_.width;
        return layout_;
    }

    Result<> check_floats(Bytes samples) const {
        if (are_sane(samples.data(), samples.size() / sizeof(float))) return {};
        std::size_t index = 0;
        while (are_sane(&samples[index * sizeof(float)], 1)) ++index;
        return fail(std::format("frame {} is not a number, or is far over full scale; export the file again",
                                frame_ + (static_cast<std::int64_t>(index) / info_.channels)));
    }

    Result<> read_converted(std::int64_t frames) {
        floats_.resize(static_cast<std::size_t>(frames * info_.channels));
        if (sf_readf_float(sound_.get(), floats_.data(), frames) != frames) return fail(unreadable);
        return check_floats(std::as_bytes(std::span{floats_})).transform([&] {
            store_stereo(Channels::interleaved(floats_.data(), info_.channels),
                         wave_speakers(info_.channels, channel_mask_), static_cast<std::size_t>(frames),
                         Storage::floats, batch_.data());
        });
    }

    Result<> read_batch() {
        const std::size_t packets = batch_bytes / (RawLayout::packet_frames * contents_.frame_bytes);
        const auto frames = std::min<std::int64_t>(static_cast<std::int64_t>(packets * RawLayout::packet_frames),
                                                   info_.frames - frame_);
        const Bytes bytes = batch_.bytes().first(static_cast<std::size_t>(frames) * contents_.frame_bytes);
        if (lost_) return fail(unreadable);
        Result<> read;
        if (layout_.width == 2) {
            if (sf_readf_short(sound_.get(), batch_.as<short>(), frames) != frames) read = fail(unreadable);
        } else if (!as_it_is_) {
            read = read_converted(frames);
        } else if (sf_read_raw(sound_.get(), batch_.data(), std::ssize(bytes)) != std::ssize(bytes)) {
            read = fail(unreadable);
        } else if (layout_.width == 4) {
            read = check_floats(bytes);
        }
        if (read) unread_ = bytes;
        return read;
    }

    SF_INFO info_{};
    SoundFile sound_;
    std::uint32_t channel_mask_ = 0;
    RawLayout layout_;
    // The file's own bytes are already in that layout.
    bool as_it_is_ = false;

    Buffer batch_{batch_bytes};
    std::vector<float> floats_;
    Bytes unread_;
    std::int64_t frame_ = 0;
    bool lost_ = false;
};

}  // namespace

OpenedDemuxer demux_pcm(File& file) {
    auto demuxer = std::make_unique<PcmDemuxer>(file);
    return demuxer->read_headers().transform([&] { return std::unique_ptr<Demuxer>{std::move(demuxer)}; });
}

}  // namespace attacca
