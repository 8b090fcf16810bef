// What single calls of the C API cost.
#include <benchmark/benchmark.h>

#include <array>
#include <attacca/attacca.hpp>
#include <format>
#include <string>
#include <vector>

namespace {

// Each layer asks for a range and a tag, and every other one for a state too.
attacca::Score score_with_layers(long layers) {
    std::string text = "segments.s.file = 'music/treasure.ogg'\n";
    for (int number = 0; number < 8; ++number)
        text += std::format("states.s{0}.play = 's'\nparameters.p{0} = {{}}\n", number);
    for (long number = 0; number < layers; ++number) {
        text += std::format(
            "[[layers]]\nid = 'l{}'\nstem = 's'\nwhen = {{ {} p{} = [0.{}, 1], tag = 'Context.T{}' }}\n", number,
            number % 2 == 0 ? std::format("state = 's{}',", number % 7) : "", number % 8, number % 9, number % 5);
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

// The call is given a count. With `obeyed`, a frame is rendered after each, so that the audio thread's share counts
// too.
template <class Call>
void time_call(const std::string& name, const std::string& path, bool obeyed, Call call) {
    const auto run = [=](benchmark::State& timer) {
        const auto score = attacca::Score::load(path.c_str());
        const auto engine = attacca::Engine::create(*score, {.flags = ATTACCA_NO_THREAD});
        std::array<float, 2> frame{};
        int count = 0;
        for ([[maybe_unused]] auto round : timer) {
            // Now and then a frame is rendered, which empties the queue.
            if (!obeyed && count % 1000 == 0) {
                timer.PauseTiming();
                engine->render(frame);
                timer.ResumeTiming();
            }
            benchmark::DoNotOptimize(call(*engine, count++));
            if (obeyed) engine->render(frame);
        }
    };
    benchmark::RegisterBenchmark((name + (obeyed ? ", and obeying it" : "")).c_str(), run);
}

void time_calls(const std::string& path) {
    using attacca::Engine;
    for (const bool obeyed : {false, true}) {
        time_call("`attacca_set_state`", path, obeyed, [](const Engine& engine, int count) {
            return attacca_set_state(engine.get(), count % 2 == 0 ? "soft0" : "loud0");
        });
        time_call("`attacca_set_parameter`", path, obeyed, [](const Engine& engine, int count) {
            return attacca_set_parameter(engine.get(), "p0", (count % 10) / 10.0);
        });
    }
    time_call("`attacca_get_position`", path, false, [](const Engine& engine, int) { return engine.position().frame; });
    time_call("`attacca_snapshot_take`", path, false,
              [](const Engine& engine, int) { return engine.snapshot()->voices; });
    time_call("`attacca_evaluate`", path, true,
              [](const Engine& engine, int) { return engine.evaluate({"soft0"}).code(); });
    time_call("`attacca_save`", path, false, [](const Engine& engine, int) { return engine.save()->size(); });
}

}  // namespace

// With a score, it times the calls on an engine; without, `attacca_score_resolve`.
int main(int count, char** arguments) {
    benchmark::Initialize(&count, arguments);
    if (count > 1) {
        time_calls(arguments[1]);
    } else {
        benchmark::RegisterBenchmark("layers", resolve_layers)->Arg(100)->Arg(1000)->Arg(4000);
    }
    benchmark::RunSpecifiedBenchmarks();
}
