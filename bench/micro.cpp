// What single calls of the C API cost.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <array>
#include <attacca/attacca.hpp>
#include <string>
#include <vector>

namespace {

// Each layer asks for a range and a tag, and every other one for a state too.
attacca::Score score_with_layers(long layers) {
    std::string text = "segments.s.file = 'music/treasure.ogg'\n";
    for (int number = 0; number < 8; ++number)
        text += fmt::format("states.s{0}.play = 's'\nparameters.p{0} = {{}}\n", number);
    for (long number = 0; number < layers; ++number) {
        text += fmt::format(
            "[[layers]]\nid = 'l{}'\nstem = 's'\nwhen = {{ {} p{} = [0.{}, 1], tag = 'Context.T{}' }}\n", number,
            number % 2 == 0 ? fmt::format("state = 's{}',", number % 7) : "", number % 8, number % 9, number % 5);
    }
    return *attacca::Score::from_text(text, EXAMPLES "/bench.toml");
}

void resolve_layers(benchmark::State& timer) {
    const attacca::Score score = score_with_layers(timer.range());
    attacca::Situation situation{"s3", {{"p1", 0}, {"p2", 0.4}, {"p3", 0.9}}, {"Context.T1", "Context.T3.Late"}};
    const attacca_situation view = situation.view();
    std::vector<std::uint8_t> active(score.names(ATTACCA_LAYERS).size());
    for ([[maybe_unused]] auto round : timer) {
        situation.settings[0].value = static_cast<double>(timer.iterations() % 10) / 10;
        if (attacca_score_resolve(score.get(), &view, active.data(), static_cast<std::uint32_t>(active.size())) !=
            ATTACCA_OK) {
            timer.SkipWithError(attacca_last_error());
        }
    }
}

template <class Call>
void on_the_demo(benchmark::State& timer, Call call) {
    const auto score = attacca::Score::load(EXAMPLES "/demo/score.toml");
    const auto engine = attacca::Engine::create(*score, {.flags = ATTACCA_NO_THREAD});
    std::array<float, 2> frame{};
    int count = 0;
    for ([[maybe_unused]] auto round : timer) {
        // Now and then a frame is rendered, which empties the queue.
        if (count++ % 1000 == 0) {
            timer.PauseTiming();
            engine->render(frame);
            timer.ResumeTiming();
        }
        benchmark::DoNotOptimize(call(*engine));
    }
}

}  // namespace

BENCHMARK(resolve_layers)->Arg(100)->Arg(1000)->Arg(4000);
BENCHMARK_CAPTURE(on_the_demo, set_parameter,
                  [](const attacca::Engine& engine) { return attacca_set_parameter(engine.get(), "intensity", 0.5); });
BENCHMARK_CAPTURE(on_the_demo, get_position, [](const attacca::Engine& engine) { return engine.position().frame; });
BENCHMARK_CAPTURE(on_the_demo, snapshot, [](const attacca::Engine& engine) { return engine.snapshot()->voices; });
BENCHMARK_CAPTURE(on_the_demo, evaluate,
                  [](const attacca::Engine& engine) { return engine.evaluate({"combat"}).code(); });
BENCHMARK_CAPTURE(on_the_demo, save, [](const attacca::Engine& engine) { return engine.save()->size(); });
BENCHMARK_MAIN();
