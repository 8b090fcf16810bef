// Plays a second of a score, then loads it again and hands that to the engine. Prints the ms that this took.

#include <attacca/attacca.hpp>
#include <chrono>
#include <cstdio>

int main(int count, char** arguments) {
    if (count != 2) return 2;
    const auto score = attacca::Score::load(arguments[1]);
    const auto engine = attacca::Engine::create(*score);
    std::vector<float> second(std::size_t{2} * 48000);
    if (!score || !engine->render_offline(second)) return 1;

    const auto began = std::chrono::steady_clock::now();
    const auto again = attacca::Score::load(arguments[1]);
    if (!again || !engine->reload(*again)) return 1;
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - began;
    std::printf("%.1f\n", taken.count());
    return engine->render_offline(second) ? 0 : 1;
}
