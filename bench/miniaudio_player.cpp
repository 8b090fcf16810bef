#include <miniaudio.h>

#include <stdexcept>

#include "player.hpp"

namespace bench {
namespace {

class MiniaudioPlayer final : public Player {
public:
    explicit MiniaudioPlayer(const Workload& workload)
        : sounds_(workload.files.size()), audible_(workload.audible), streams_(workload.option == "stream") {
        ma_engine_config config = ma_engine_config_init();
        if (streams_) {
            // With no clock to wait for, a job thread could only race the render call, so `feed` does its work.
            ma_resource_manager_config reading = ma_resource_manager_config_init();
            reading.decodedFormat = ma_format_f32;
            reading.decodedSampleRate = rate;
            reading.jobThreadCount = 0;
            reading.flags = MA_RESOURCE_MANAGER_FLAG_NO_THREADING;
            if (ma_resource_manager_init(&reading, &reader_) != MA_SUCCESS)
                throw std::runtime_error{"miniaudio did not start"};
            config.pResourceManager = &reader_;
        }
        config.noDevice = MA_TRUE;
        config.channels = 2;
        config.sampleRate = rate;
        if (ma_engine_init(&config, &engine_) != MA_SUCCESS) throw std::runtime_error{"miniaudio did not start"};
        // Both cost time even when they are not used.
        ma_uint32 flags = MA_SOUND_FLAG_NO_SPATIALIZATION;
        if (workload.speed == 1) flags |= MA_SOUND_FLAG_NO_PITCH;
        if (workload.option == "decoded") flags |= MA_SOUND_FLAG_DECODE;
        if (streams_) flags |= MA_SOUND_FLAG_STREAM;
        for (std::size_t index = 0; index < sounds_.size(); ++index) {
            ma_sound* sound = &sounds_[index];
            if (ma_sound_init_from_file(&engine_, workload.files[index].c_str(), flags, nullptr, nullptr, sound) !=
                MA_SUCCESS) {
                throw std::runtime_error{"miniaudio cannot load " + workload.files[index]};
            }
            ma_sound_set_pitch(sound, static_cast<float>(workload.speed));
            ma_sound_set_looping(sound, MA_TRUE);
            if (index >= audible_) ma_sound_set_volume(sound, 0);
            ma_sound_start(sound);
        }
    }

    ~MiniaudioPlayer() override {
        for (ma_sound& sound : sounds_) ma_sound_uninit(&sound);
        ma_engine_uninit(&engine_);
        if (streams_) ma_resource_manager_uninit(&reader_);
    }

    [[nodiscard]] std::string version() const override { return ma_version_string(); }

    void fade(bool to_loud) override {
        for (ma_sound& sound : std::span{sounds_}.first(audible_)) {
            ma_sound_set_fade_in_pcm_frames(&sound, to_loud ? soft : loud, to_loud ? loud : soft, fade_frames);
        }
    }

    void feed() override {
        while (streams_ && ma_resource_manager_process_next_job(&reader_) == MA_SUCCESS) {
        }
    }

    void render(std::span<float> samples) override {
        ma_engine_read_pcm_frames(&engine_, samples.data(), samples.size() / 2, nullptr);
    }

private:
    ma_resource_manager reader_{};
    ma_engine engine_{};
    std::vector<ma_sound> sounds_;
    std::size_t audible_;
    bool streams_;
};

}  // namespace

std::unique_ptr<Player> miniaudio_player(const Workload& workload) {
    return std::make_unique<MiniaudioPlayer>(workload);
}

}  // namespace bench
