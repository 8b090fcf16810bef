#include <fmt/format.h>
#include <mpg123.h>

#include <array>

#include "codec/byte_cursor.hpp"
#include "codec/decoder.hpp"
#include "codec/formats.hpp"

namespace attacca {
namespace {

// A frame may borrow bits from many before it; with this many decoded first, a seek gives the exact samples.
constexpr long frames_before_seek = 16;
constexpr std::size_t block_frames = 1152;

class Mp3Decoder final : public Decoder {
public:
    explicit Mp3Decoder(std::span<const std::byte> bytes)
        : Decoder(Storage::roomy_shorts, ChannelOrder::wave), cursor_{bytes}, state_(mpg123_new(nullptr, nullptr)) {
        if (state_ == nullptr) throw std::bad_alloc{};
        mpg123_param(state_, MPG123_FLAGS, MPG123_GAPLESS | MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_SKIP_ID3V2, 0);
        mpg123_param(state_, MPG123_PREFRAMES, frames_before_seek, 0);
        // A negative size lets the index grow to hold every frame.
        mpg123_param(state_, MPG123_INDEX_SIZE, -4096, 0);
        mpg123_replace_reader_handle(state_, on_read, on_seek, nullptr);
        int encoding = 0;
        if (mpg123_open_handle(state_, &cursor_) != MPG123_OK ||
            mpg123_getformat(state_, &rate_, &channels_, &encoding) != MPG123_OK || encoding != MPG123_ENC_FLOAT_32) {
            return;
        }
        promised_ = mpg123_length(state_);
        if (mpg123_scan(state_) != MPG123_OK) return;
        frames_ = mpg123_length(state_);
        // The first read sets up the synthesis buffers.
        Block first;
        Mp3Decoder::next(first);
    }

    ~Mp3Decoder() override { mpg123_delete(state_); }

    Result<ClipFacts> facts() {
        if (frames_ <= 0) return fail("it starts like an MP3 file, but holds no MP3 audio");
        ClipFacts facts;
        facts.rate = static_cast<int>(rate_);
        facts.frames = frames_;
        facts.storage = Storage::roomy_shorts;
        long delay = -1;
        mpg123_getstate(state_, MPG123_ENC_DELAY, &delay, nullptr);
        if (delay < 0) {
            facts.warnings.emplace_back(
                "it has no gapless (LAME) header, so it starts about 25 ms late and will not loop cleanly; "
                "export it again with LAME, or as Ogg Vorbis");
        } else if (frames_ < promised_) {
            return fail(fmt::format("it is cut short: it holds {} of its {} frames", frames_, promised_));
        }
        return check_layout(rate_, channels_, frames_).map([&] { return facts; });
    }

private:
    static mpg123_ssize_t on_read(void* user, void* into, std::size_t size) {
        return static_cast<mpg123_ssize_t>(static_cast<ByteCursor*>(user)->read(into, size));
    }

    static off_t on_seek(void* user, off_t offset, int whence) {
        auto& cursor = *static_cast<ByteCursor*>(user);
        cursor.position = static_cast<std::size_t>(
            sought(offset, whence, static_cast<std::int64_t>(cursor.position), std::ssize(cursor.bytes)));
        return static_cast<off_t>(cursor.position);
    }

    void seek(std::int64_t frame) override { position_ = mpg123_seek(state_, static_cast<off_t>(frame), SEEK_SET); }

    bool next(Block& block) override {
        const std::size_t each = sizeof(float) * static_cast<std::size_t>(channels_);
        std::size_t done = 0;
        int status = MPG123_NEW_FORMAT;
        while (status == MPG123_NEW_FORMAT && done == 0) {
            status = mpg123_read(state_, samples_.data(), block_frames * each, &done);
        }
        block = {position_, static_cast<std::int64_t>(done / each), Channels::interleaved(samples_.data(), channels_)};
        position_ += block.frames;
        return block.first >= 0 && done > 0;
    }

    ByteCursor cursor_;
    mpg123_handle* state_;
    long rate_ = 0;
    int channels_ = 0;
    std::int64_t promised_ = 0;
    std::int64_t frames_ = 0;
    std::int64_t position_ = 0;
    std::array<float, 2 * block_frames> samples_{};
};

class Mp3Clip final : public Clip {
public:
    Mp3Clip(Buffer bytes, ClipFacts facts) : bytes_(std::move(bytes)) { facts_ = std::move(facts); }

    [[nodiscard]] std::span<const std::byte> bytes() const override { return bytes_.bytes(); }
    [[nodiscard]] std::unique_ptr<Decoder> decoder() const override { return std::make_unique<Mp3Decoder>(bytes()); }

private:
    Buffer bytes_;
};

}  // namespace

LoadedClip load_mp3(Buffer bytes) {
    auto facts = Mp3Decoder{bytes.bytes()}.facts();
    if (!facts) return pass_on(facts);
    const auto clip = std::make_shared<Mp3Clip>(std::move(bytes), std::move(*facts));
    // At the rates of MPEG-2, what mpg123 gives after a seek differs in its last bits.
    return clip->facts().rate < 32000 ? decoded_whole(*clip) : clip;
}

}  // namespace attacca
