// A small game that drives examples/action/score.toml. Arrows or WASD move, and space strikes.
// The red camp starts a fight, the yellow villager talks, the purple altar wakes the boss, and the sun sets by itself.
#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <algorithm>
#include <attacca/attacca.hpp>
#include <cmath>
#include <cstdio>
#include <print>
#include <string>

#include "picture.hpp"
#include "world.hpp"

namespace {

constexpr int rate = 48000;
constexpr int block = 512;

void fill_audio(void* engine, Uint8* stream, int bytes) {
    static_cast<attacca::Engine*>(engine)->render(
        {reinterpret_cast<float*>(stream), static_cast<std::size_t>(bytes) / sizeof(float)});
}

Input read_keys() {
    const Uint8* keys = SDL_GetKeyboardState(nullptr);
    const auto held = [&](SDL_Scancode one, SDL_Scancode other) {
        return keys[one] != 0 || keys[other] != 0 ? 1.0F : 0.0F;
    };
    return {{held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) - held(SDL_SCANCODE_LEFT, SDL_SCANCODE_A),
             held(SDL_SCANCODE_DOWN, SDL_SCANCODE_S) - held(SDL_SCANCODE_UP, SDL_SCANCODE_W)},
            keys[SDL_SCANCODE_SPACE] != 0};
}

bool wants_to_quit() {
    bool quit = false;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        quit |= event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE);
    }
    return quit;
}

void run(const attacca::Engine& music, SDL_Window* window, SDL_Renderer* canvas) {
    World world{music};
    std::int64_t last_beat = -rate;
    for (Uint64 before = SDL_GetTicks64(); !wants_to_quit(); SDL_Delay(4)) {
        const Uint64 now = SDL_GetTicks64();
        world.step(read_keys(), std::min(static_cast<float>(now - std::exchange(before, now)) / 1000, 0.05F));

        while (const auto event = music.poll_event()) {
            if (event->type == ATTACCA_EVENT_BEAT) last_beat = event->frame;
            if (event->type != ATTACCA_EVENT_STATE) continue;
            std::printf("%s\n", event->name);
            std::fflush(stdout);
            SDL_SetWindowTitle(window, (std::string{event->name} + " - arrows move, space strikes").c_str());
        }
        // What is being heard was rendered about two blocks ago.
        const std::int64_t since_beat = music.position().frame - (std::int64_t{2} * block) - last_beat;
        draw(canvas, world, since_beat < 0 ? 0 : std::exp(-8.0F * static_cast<float>(since_beat) / rate));
        SDL_RenderPresent(canvas);
    }
}

int failed(const std::string& cause) {
    std::fprintf(stderr, "%s\n", cause.c_str());
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    const auto score = attacca::Score::load(argc > 1 ? argv[1] : GAME_SCORE);
    if (!score) return failed(score.message());
    auto music = attacca::Engine::create(*score, {.rate = rate});
    if (!music) return failed(music.message());

    SDL_Window* window = nullptr;
    SDL_Renderer* canvas = nullptr;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_AUDIO) != 0 ||
        SDL_CreateWindowAndRenderer(static_cast<int>(World::size.x), static_cast<int>(World::size.y), 0, &window,
                                    &canvas) != 0) {
        return failed(SDL_GetError());
    }
    const SDL_AudioSpec wanted{.freq = rate,
                               .format = AUDIO_F32SYS,
                               .channels = 2,
                               .samples = block,
                               .callback = fill_audio,
                               .userdata = &*music};
    const SDL_AudioDeviceID device = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (device == 0) return failed(SDL_GetError());
    SDL_PauseAudioDevice(device, 0);

    run(*music, window, canvas);

    music->stop(0.1);
    SDL_Delay(200);
    // The callback must stop before the engine goes.
    SDL_CloseAudioDevice(device);
    SDL_DestroyRenderer(canvas);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return 0;
}
