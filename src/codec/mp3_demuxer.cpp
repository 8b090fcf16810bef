#include <algorithm>
#include <format>

#include "codec/formats.hpp"
#include "codec/mp3_stream.hpp"

namespace attacca {
namespace {

// What every decoder adds to the encoder's delay.
constexpr std::int64_t decoder_delay = 529;

// Empty at the end.
std::string next_frame(const Mp3Stream& stream, bool first) {
    unsigned long header = 0;
    unsigned char* body = nullptr;
    std::size_t size = 0;
    const int status = first ? MPG123_OK : mpg123_framebyframe_next(stream.get());
    if ((status != MPG123_OK && status != MPG123_NEW_FORMAT) ||
        mpg123_framedata(stream.get(), &header, &body, &size) != MPG123_OK) {
        return "";
    }
    ByteWriter frame;
    frame.number(header, mp3_header_size);
    std::ranges::reverse(frame.bytes);
    return frame.bytes.append(text_of(bytes_at(body, size)));
}

void adopt_id3(ClipFacts& facts, const Mp3Stream& stream) {
    mpg123_id3v2* tags = nullptr;
    if (mpg123_id3(stream.get(), nullptr, &tags) != MPG123_OK || tags == nullptr) return;
    const auto text = [](const mpg123_string& string) { return std::string{string.fill > 0 ? string.p : ""}; };
    std::vector<std::string> comments;
    for (const mpg123_text& tag : std::span{tags->text, tags->texts}) {
        if (std::string_view{std::data(tag.id), 4} == "TBPM") comments.push_back("BPM=" + text(tag.text));
    }
    for (const mpg123_text& tag : std::span{tags->extra, tags->extras})
        comments.push_back(text(tag.description) + "=" + text(tag.text));
    adopt_comments(facts, std::vector<std::string_view>(comments.begin(), comments.end()));
}

class Mp3Demuxer final : public Demuxer {
public:
    explicit Mp3Demuxer(File& file) : Demuxer(file) { restart({}); }

    Result<> read_headers() {
        const std::string frame = stream_->open ? next_frame(*stream_, true) : "";
        if (frame.empty()) return fail(no_mp3_audio);
        if ((static_cast<unsigned char>(frame[2]) >> 4U) == 0)
            return fail("it is an MP3 file in free format; export it at a standard bit rate");
        silence_ = frame.substr(0, mp3_header_size) + std::string(frame.size() - mp3_header_size, '\0');
        contents_.facts.rate = static_cast<int>(stream_->rate);
        contents_.longest_packet = mpg123_spf(stream_->get());
        promised_ = mpg123_framelength(stream_->get()) * contents_.longest_packet;
        return {};
    }

    Result<std::optional<Packet>> next() override {
        bytes_ = stream_->open ? next_frame(*stream_, std::exchange(fresh_, false)) : "";
        lost_ = bytes_.empty() || kind_of(bytes_of(bytes_)) != kind_of(bytes_of(silence_));
        if (bytes_.empty() && stream_->input.failed) return fail("it could not be read to its end");
        if (bytes_.empty()) return std::nullopt;
        if (lost_) return fail(std::format("it is damaged, or changes its format, near frame {}", frame_));
        landmarks_.note({frame_, opened_at_ + mpg123_framepos(stream_->get())}, contents_.facts.rate);
        const std::int64_t frames = contents_.longest_packet;
        return Packet{bytes_of(bytes_), std::exchange(frame_, frame_ + frames), frames};
    }

    void seek(std::int64_t frame) override {
        const auto landmark = landmarks_.before(frame);
        if (lost_ || frame_ < landmark.frame || frame_ > frame) restart(landmark);
    }

private:
    void restart(Landmarks::Mark landmark) {
        frame_ = landmark.frame;
        opened_at_ = landmark.offset;
        stream_ = std::make_unique<Mp3Stream>(
            FileCursor{&file_, opened_at_},
            frame_ == 0 ? long{MPG123_SEEKBUFFER} : MPG123_NO_READAHEAD | MPG123_IGNORE_INFOFRAME);
        fresh_ = true;
        lost_ = false;
    }

    // With no length promised, only frames that lie beyond where the reading stopped can show damage.
    bool has_more_frames() {
        FileCursor rest{&file_, std::max<std::int64_t>(mpg123_tell_stream(stream_->get()), 0)};
        std::string bytes(65536, '\0');
        bytes.resize(rest.read(bytes.data(), bytes.size()));
        return bytes.contains(silence_.substr(0, 2));
    }

    Result<Contents> conclude() override {
        Contents contents = contents_;
        ClipFacts& facts = contents.facts;
        facts.frames = frame_;
        facts.storage = Storage::roomy_shorts;
        contents.frame_bytes = 4;
        if (const long delay = stream_->state(MPG123_ENC_DELAY); delay < 0) {
            if (has_more_frames()) return fail(std::format("it is damaged near frame {}", frame_));
            facts.warnings.emplace_back(
                "it has no gapless (LAME) header, so it starts about 25 ms late and will not loop cleanly; "
                "export it again with LAME, or as Ogg Vorbis");
        } else if (frame_ < promised_) {
            return fail(std::format("it is cut short or damaged: it holds {} of its {} frames", frame_, promised_));
        } else {
            contents.skipped = delay + decoder_delay;
            facts.frames -= std::max(contents.skipped, std::int64_t{delay + stream_->state(MPG123_ENC_PADDING)});
        }
        adopt_id3(facts, *stream_);
        return check_length(facts.rate, facts.frames)
            .and_then([&] { return open_codec(Format::mp3, silence_); })
            .transform([&](std::shared_ptr<const Codec> codec) {
                contents.codec = std::move(codec);
                return contents;
            });
    }

    std::unique_ptr<Mp3Stream> stream_;
    std::string silence_;
    std::int64_t promised_ = 0;

    std::string bytes_;
    std::int64_t frame_ = 0;
    std::int64_t opened_at_ = 0;
    // Opening the stream has read its first frame.
    bool fresh_ = true;
    bool lost_ = false;
};

}  // namespace

// mpg123 reads the tag while it looks for a first frame.
void adopt_id3_tag(ClipFacts& facts, Bytes tag) {
    MemoryFile file{tag};
    adopt_id3(facts, Mp3Stream{{&file}, 0});
}

OpenedDemuxer demux_mp3(File& file) {
    auto demuxer = std::make_unique<Mp3Demuxer>(file);
    return demuxer->read_headers().transform([&] { return std::unique_ptr<Demuxer>{std::move(demuxer)}; });
}

}  // namespace attacca
