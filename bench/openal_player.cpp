#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <sndfile.h>
#define STB_VORBIS_HEADER_ONLY
#include <stb/stb_vorbis.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "player.hpp"

namespace bench {
namespace {

constexpr int queued_buffers = 4;
constexpr int frames_in_buffer = 8192;

// OpenAL decodes nothing itself: PCM goes into one buffer, and Vorbis is streamed through a queue.
class Source {
public:
    Source(const std::string& path, double speed) {
        alGenSources(1, &id_);
        alSourcei(id_, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
        alSourcef(id_, AL_GAIN, 0);
        alSourcef(id_, AL_PITCH, static_cast<float>(speed));
        if (path.ends_with(".ogg")) {
            open_stream(path);
        } else {
            load_whole(path);
        }
        alSourcePlay(id_);
    }

    void set_gain(float gain) const { alSourcef(id_, AL_GAIN, gain); }

    void refill() const {
        ALint finished = 0;
        if (stream_) alGetSourcei(id_, AL_BUFFERS_PROCESSED, &finished);
        for (ALuint buffer = 0; finished > 0; --finished) {
            alSourceUnqueueBuffers(id_, 1, &buffer);
            queue(buffer);
        }
    }

private:
    void open_stream(const std::string& path) {
        stream_.reset(stb_vorbis_open_filename(path.c_str(), nullptr, nullptr));
        if (!stream_) throw std::runtime_error{"cannot open " + path};
        std::array<ALuint, queued_buffers> buffers{};
        alGenBuffers(queued_buffers, buffers.data());
        for (const ALuint buffer : buffers) queue(buffer);
    }

    void queue(ALuint buffer) const {
        static std::array<float, std::size_t{2} * frames_in_buffer> samples;
        const auto decode = [&] {
            return stb_vorbis_get_samples_float_interleaved(stream_.get(), 2, samples.data(), samples.size());
        };
        int frames = decode();
        if (frames == 0 && stb_vorbis_seek_start(stream_.get()) != 0) frames = decode();
        alBufferData(buffer, AL_FORMAT_STEREO_FLOAT32, samples.data(), frames * 8,
                     static_cast<int>(stb_vorbis_get_info(stream_.get()).sample_rate));
        alSourceQueueBuffers(id_, 1, &buffer);
    }

    void load_whole(const std::string& path) const {
        SF_INFO info{};
        SNDFILE* file = sf_open(path.c_str(), SFM_READ, &info);
        if (file == nullptr) throw std::runtime_error{"cannot open " + path};
        static std::vector<short> samples;
        samples.resize(static_cast<std::size_t>(2 * info.frames));
        sf_readf_short(file, samples.data(), info.frames);
        sf_close(file);
        ALuint buffer = 0;
        alGenBuffers(1, &buffer);
        alBufferData(buffer, AL_FORMAT_STEREO16, samples.data(), static_cast<int>(4 * info.frames), info.samplerate);
        alSourcei(id_, AL_BUFFER, static_cast<ALint>(buffer));
        alSourcei(id_, AL_LOOPING, AL_TRUE);
    }

    ALuint id_ = 0;
    std::unique_ptr<stb_vorbis, void (*)(stb_vorbis*)> stream_{nullptr, stb_vorbis_close};
};

class OpenAlPlayer final : public Player {
public:
    explicit OpenAlPlayer(const Workload& workload)
        : device_(alcLoopbackOpenDeviceSOFT(nullptr)), audible_(workload.audible), block_(workload.block) {
        const std::array<ALCint, 13> attributes{ALC_FORMAT_CHANNELS_SOFT,
                                                ALC_STEREO_SOFT,
                                                ALC_FORMAT_TYPE_SOFT,
                                                ALC_FLOAT_SOFT,
                                                ALC_FREQUENCY,
                                                rate,
                                                ALC_OUTPUT_LIMITER_SOFT,
                                                ALC_FALSE,
                                                ALC_HRTF_SOFT,
                                                ALC_FALSE,
                                                ALC_STEREO_SOURCES,
                                                128,
                                                0};
        context_ = alcCreateContext(device_, attributes.data());
        if (alcMakeContextCurrent(context_) == ALC_FALSE || context_ == nullptr)
            throw std::runtime_error{"OpenAL did not start"};
        for (const std::string& path : workload.files) sources_.emplace_back(path, workload.speed);
    }

    ~OpenAlPlayer() override {
        alcMakeContextCurrent(nullptr);
        alcDestroyContext(context_);
        alcCloseDevice(device_);
    }

    [[nodiscard]] std::string version() const override {
        const std::string text = alGetString(AL_VERSION);
        return text.substr(text.rfind(' ') + 1);
    }

    void fade(bool to_loud) override {
        to_loud_ = to_loud;
        faded_ = 0;
    }

    // It has no fades of its own, but smooths a change of gain over a block.
    void feed() override {
        if (faded_ < fade_frames) {
            faded_ = std::min(faded_ + block_, fade_frames);
            const float gain =
                std::lerp(to_loud_ ? soft : loud, to_loud_ ? loud : soft, static_cast<float>(faded_) / fade_frames);
            for (const Source& source : std::span{sources_}.first(audible_)) source.set_gain(gain);
        }
        for (const Source& source : sources_) source.refill();
    }

    void render(std::span<float> samples) override { alcRenderSamplesSOFT(device_, samples.data(), block_); }

private:
    ALCdevice* device_;
    ALCcontext* context_ = nullptr;
    std::vector<Source> sources_;
    std::size_t audible_;
    int block_;
    bool to_loud_ = true;
    int faded_ = 0;
};

}  // namespace

std::unique_ptr<Player> openal_player(const Workload& workload) { return std::make_unique<OpenAlPlayer>(workload); }

}  // namespace bench
