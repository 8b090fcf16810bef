// For platforms that have the library but not the program: replay SCORE CUES FRAMES, at 48 kHz.
// Raw samples go to standard output, and events to standard error.
#include <attacca/attacca.hpp>
#include <cstdio>
#include <cstdlib>

int main(int count, char** arguments) {
    if (count != 4) return 2;
    const auto score = attacca::Score::load(arguments[1]);
    const auto cues = score->load_cues(arguments[2], 48000);
    const auto engine = attacca::Engine::create(*score, {.flags = ATTACCA_NO_THREAD});
    if (!score || !cues || !engine) return 1;
    for (const attacca_command* cue : std::span{(*cues)->commands, (*cues)->count}) engine->send(*cue);
    std::vector<float> samples(2 * std::strtoul(arguments[3], nullptr, 10));
    if (!engine->render_offline(samples)) return 1;
    std::fwrite(samples.data(), sizeof(float), samples.size(), stdout);
    while (const auto event = engine->poll_event())
        std::fprintf(stderr, "%lld %s %s\n", static_cast<long long>(event->frame), attacca_event_type_name(event->type),
                     event->name);
}
