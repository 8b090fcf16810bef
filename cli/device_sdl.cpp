#include "device.hpp"

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <algorithm>
#include <string>

#include "system.hpp"

namespace cli {
namespace {

void fill(void* engine, Uint8* stream, int bytes) {
    const auto frames = static_cast<std::uint32_t>(static_cast<std::size_t>(bytes) / (2 * sizeof(float)));
    attacca_render(*static_cast<attacca_engine**>(engine), reinterpret_cast<float*>(stream), frames);
}

}  // namespace

Device::Device(const attacca::Engine& engine, std::uint32_t rate, std::uint32_t block, Kind kind)
    : engine_(engine.get()) {
    SDL_AudioSpec wanted{};
    wanted.freq = static_cast<int>(rate);
    wanted.format = AUDIO_F32SYS;
    wanted.channels = 2;
    // The stand-in waits in whole milliseconds.
    wanted.samples = static_cast<Uint16>(kind == Kind::stand_in ? rate / 100 : block);
    wanted.callback = fill;
    wanted.userdata = static_cast<void*>(&engine_);

    // The sound libraries print pages of complaints while they look for a device.
    const QuietErrors quiet;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "Attacca");
    SDL_setenv("PULSE_LATENCY_MSEC", std::to_string(std::max(least_milliseconds_held, 1000 * block / rate)).c_str(), 0);
    if (kind == Kind::stand_in) SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "dummy", SDL_HINT_OVERRIDE);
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

void Device::pull_from(const attacca::Engine& engine) {
    SDL_LockAudioDevice(id_);
    engine_ = engine.get();
    SDL_UnlockAudioDevice(id_);
}

bool Device::lost() const { return SDL_GetAudioDeviceStatus(id_) == SDL_AUDIO_STOPPED; }

bool page_is_the_device() { return false; }

void open_in_browser(const std::string& address) { SDL_OpenURL(address.c_str()); }

}  // namespace cli
