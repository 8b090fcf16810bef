#include "audio_writer.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>
#include <format>
#include <print>
#include <utility>

#include "commands.hpp"
#include "system.hpp"

namespace cli {
namespace {

constexpr int raw = 0;
constexpr int wav = SF_FORMAT_WAV | SF_FORMAT_FLOAT;
constexpr int flac = SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
constexpr int ogg = SF_FORMAT_OGG | SF_FORMAT_VORBIS;
constexpr std::int64_t most_wav_frames = (std::int64_t{1} << 29) - 1024;
constexpr std::uint32_t highest_vorbis_rate = 192000;

}  // namespace

int audio_format_of(const std::string& path) {
    if (path == "-") return raw;
    std::string ending = utf8_path(native_path(path).extension());
    std::ranges::transform(ending, ending.begin(), [](unsigned char letter) { return std::tolower(letter); });
    if (ending == ".wav") return wav;
    if (ending == ".flac") return flac;
    if (ending == ".ogg") return ogg;
    throw Failure{std::format("'{}' must end in .wav, .flac or .ogg, or be - for raw samples", path), wrong_call};
}

AudioWriter::AudioWriter(const std::string& path, std::uint32_t rate, std::int64_t frames)
    : format_(audio_format_of(path)), file_(path) {
    if (format_ == raw) return;
    if (format_ == ogg && rate > highest_vorbis_rate) file_.fail("Ogg Vorbis goes up to 192000 Hz");
    SF_INFO info{};
    info.samplerate = static_cast<int>(rate);
    info.channels = 2;
    info.format = format_ == wav && frames > most_wav_frames ? SF_FORMAT_RF64 | SF_FORMAT_FLOAT : format_;
    sound_ = sf_open_fd(file_.descriptor(), SFM_WRITE, &info, SF_FALSE);
    if (sound_ == nullptr) file_.fail(sf_strerror(nullptr));
    // The peak chunk holds the time of day, and equal renders should be equal files.
    sf_command(sound_, SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    sf_command(sound_, SFC_SET_CLIPPING, nullptr, SF_TRUE);
    double quality = 0.6;
    if (format_ == ogg) sf_command(sound_, SFC_SET_VBR_ENCODING_QUALITY, &quality, sizeof quality);
}

AudioWriter::~AudioWriter() {
    if (sound_ != nullptr) sf_close(sound_);
}

void AudioWriter::write(std::span<const float> samples) {
    if (format_ == raw) {
        file_.write({reinterpret_cast<const char*>(samples.data()), samples.size_bytes()});
        return;
    }
    if (format_ == flac) {
        for (const float sample : samples) peak_ = std::max(peak_, std::abs(sample));
    }
    const sf_count_t count = std::ssize(samples);
    if (sf_write_float(sound_, samples.data(), count) != count || sf_error(sound_) != SF_ERR_NO_ERROR)
        file_.fail(sf_strerror(sound_));
}

void AudioWriter::commit() {
    if (sound_ != nullptr) {
        // Closing writes the encoder's last frames, and libsndfile does not pass on a failure there.
        errno = 0;
        const int error = sf_close(std::exchange(sound_, nullptr));
        if (write_has_failed(errno)) file_.fail(std::generic_category().message(errno));
        if (error != SF_ERR_NO_ERROR) file_.fail(sf_error_number(error));
    }
    file_.commit();
    if (peak_ > 1) {
        std::print(
            stderr,
            "attacca: warning: the mix peaks at +{:.1f} dB, which FLAC clips; lower a bus's gain or give it a limit\n",
            20 * std::log10(peak_));
    }
}

}  // namespace cli
