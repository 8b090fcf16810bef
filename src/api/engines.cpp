#include "api/boundary.hpp"
#include "compiler/residence.hpp"

using namespace attacca;
using namespace attacca::api;

namespace {

constexpr std::uint32_t default_cache_megabytes = 64;
constexpr std::uint32_t known_flags =
    ATTACCA_NO_THREAD | ATTACCA_NO_CACHE | ATTACCA_METERS | ATTACCA_RECORD | ATTACCA_STREAM | ATTACCA_IN_MEMORY;

Result<Settings> settings_of(const attacca_config& config) {
    const auto clock = clock_for(config.rate);
    if (!clock) return pass_on(clock);
    const auto open = opener_for(config.files);
    if (!open) return pass_on(open);
    if ((config.flags & ~known_flags) != 0)
        return fail("'flags' holds a flag that this version lacks", Fault::bad_argument);
    const auto has = [&](std::uint32_t flag) { return (config.flags & flag) != 0; };
    const std::uint64_t megabytes = config.cache_megabytes != 0 ? config.cache_megabytes : default_cache_megabytes;
    const auto cache = static_cast<std::size_t>(std::min<std::uint64_t>(megabytes << 20U, SIZE_MAX));
    return Settings{*clock,
                    config.seed,
                    has(ATTACCA_NO_CACHE) ? 0 : cache,
                    !has(ATTACCA_NO_THREAD),
                    has(ATTACCA_METERS),
                    has(ATTACCA_RECORD),
                    *open,
                    !has(ATTACCA_IN_MEMORY) && (!has(ATTACCA_NO_THREAD) || has(ATTACCA_STREAM)),
                    may_stream(config.files)};
}

// As an engine with these settings can play it.
Result<LoadedScore> suited(const attacca_score& score, const Settings& settings) {
    const ScoreSource source{score.loaded.source.path, score.loaded.source.text};
    if (settings.streams) return LoadedScore{source, score.loaded.score};
    const std::scoped_lock lock{score.reading};
    if (!score.in_memory) {
        const auto whole = with_all_in_memory(score.loaded.score);
        if (!whole) return pass_on(whole);
        score.in_memory = *whole;
    }
    return LoadedScore{source, score.in_memory};
}

Result<> give_score(attacca_engine& engine, const attacca_score& score, bool on_the_bar) {
    return suited(score, engine.settings()).and_then([&](const LoadedScore& it) {
        return engine.register_score(it, on_the_bar);
    });
}

attacca_result render(attacca_engine* engine, std::span<const Output> outputs, std::uint32_t frames) noexcept {
    if (engine == nullptr || std::ranges::count(outputs, nullptr, &Output::first) > 0) return ATTACCA_BAD_ARGUMENT;
    return engine->renderer().render(outputs, {frames}) ? ATTACCA_OK : ATTACCA_UNKNOWN_NAME;
}

}  // namespace

attacca_result attacca_engine_create(const attacca_config* config, const attacca_score* score,
                                     attacca_engine** engine) {
    clear_outputs(engine);
    return guarded({{"engine", engine}}, [&] {
        const Result<attacca_config> given = config != nullptr ? read_sized(config) : attacca_config{};
        return given.and_then(settings_of).and_then([&](const Settings& settings) {
            return (score != nullptr ? suited(*score, settings) : LoadedScore{}).transform([&](const LoadedScore& it) {
                *engine = new attacca_engine{settings, it.score, it.source.text};
            });
        });
    });
}

void attacca_engine_destroy(attacca_engine* engine) { delete engine; }

attacca_result attacca_engine_register(attacca_engine* engine, const attacca_score* score) {
    return guarded({{"engine", engine}, {"score", score}}, [&] { return give_score(*engine, *score, false); });
}

attacca_result attacca_engine_reload(attacca_engine* engine, const attacca_score* score) {
    return guarded({{"engine", engine}, {"score", score}}, [&]() -> Result<> {
        // An editor that empties a file before it writes it leaves, for a moment, a valid score of nothing.
        if (score->loaded.score->states.ids().empty())
            return fail(score->loaded.source.path + ": error: the score has no states, so it can play nothing");
        return give_score(*engine, *score, true);
    });
}

attacca_result attacca_engine_work(attacca_engine* engine) {
    return guarded({{"engine", engine}}, [&] {
        engine->worker().step();
        return Result<>{};
    });
}

attacca_result attacca_render(attacca_engine* engine, float* out, uint32_t frames) {
    return render(engine, std::array{Output{nullptr, out, nullptr}}, frames);
}

attacca_result attacca_render_offline(attacca_engine* engine, float* out, uint32_t frames) {
    return guarded({{"engine", engine}, {"out", out}},
                   [&] { return engine->renderer().render_offline({nullptr, out, nullptr}, {frames}); });
}

attacca_result attacca_render_planar(attacca_engine* engine, float* left, float* right, uint32_t frames) {
    return right != nullptr ? render(engine, std::array{Output{nullptr, left, right}}, frames) : ATTACCA_BAD_ARGUMENT;
}

attacca_result attacca_render_buses(attacca_engine* engine, const attacca_output* outputs, uint32_t count,
                                    uint32_t frames) {
    std::array<Output, limits::buses> copies;
    if (outputs == nullptr || count > copies.size()) return ATTACCA_BAD_ARGUMENT;
    std::transform(outputs, outputs + count, copies.begin(),
                   [](const attacca_output& output) { return Output{output.bus, output.samples, output.right}; });
    return render(engine, {copies.data(), count}, frames);
}

attacca_result attacca_save(attacca_engine* engine, char** saved) {
    clear_outputs(saved);
    return guarded({{"engine", engine}, {"saved", saved}}, [&] { return hand_over(engine->save(), saved); });
}

attacca_result attacca_recording(attacca_engine* engine, char** cues) {
    clear_outputs(cues);
    return guarded({{"engine", engine}, {"cues", cues}}, [&] {
        const Link::Access link{engine->link()};
        return hand_over(link->recorder().text(link->status().rendered), cues);
    });
}
