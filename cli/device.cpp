#include "device.hpp"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <fcntl.h>
#include <unistd.h>

#include <string>

namespace cli {
namespace {

// The sound libraries print pages of complaints while they look for a device.
class QuietErrors {
public:
    QuietErrors() : saved_(dup(STDERR_FILENO)) {
        const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (nowhere < 0) return;
        if (saved_ >= 0) dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    QuietErrors(const QuietErrors&) = delete;
    QuietErrors& operator=(const QuietErrors&) = delete;
    ~QuietErrors() {
        if (saved_ < 0) return;
        dup2(saved_, STDERR_FILENO);
        close(saved_);
    }

private:
    int saved_;
};

void fill(void* engine, Uint8* stream, int bytes) {
    const auto frames = static_cast<std::uint32_t>(static_cast<std::size_t>(bytes) / (2 * sizeof(float)));
    attacca_render(static_cast<attacca_engine*>(engine), reinterpret_cast<float*>(stream), frames);
}

}  // namespace

Device::Device(const attacca::Engine& engine, std::uint32_t rate, std::uint32_t block) {
    SDL_AudioSpec wanted{};
    wanted.freq = static_cast<int>(rate);
    wanted.format = AUDIO_F32SYS;
    wanted.channels = 2;
    wanted.samples = static_cast<Uint16>(block);
    wanted.callback = fill;
    wanted.userdata = engine.get();

    const QuietErrors quiet;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "Attacca");
    if (SDL_Init(SDL_INIT_AUDIO) == 0) id_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (id_ == 0) {
        const std::string cause = SDL_GetError();
        SDL_Quit();
        throw NoDevice{"there is no sound device (" + cause + "); 'attacca render' writes a file instead"};
    }
    SDL_PauseAudioDevice(id_, 0);
}

Device::~Device() {
    SDL_CloseAudioDevice(id_);
    SDL_Quit();
}

bool Device::lost() const { return SDL_GetAudioDeviceStatus(id_) == SDL_AUDIO_STOPPED; }

}  // namespace cli
