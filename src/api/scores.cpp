#include <cmath>
#include <ranges>

#include "api/boundary.hpp"
#include "base/text.hpp"
#include "codec/waveform.hpp"
#include "compiler/contract.hpp"
#include "compiler/residence.hpp"
#include "engine/source.hpp"
#include "score/resolver.hpp"

using namespace attacca;
using namespace attacca::api;

namespace {

// Reads the caller's struct in place, because the resolver promises not to allocate.
Result<> fill_situation(const Score& score, const attacca_situation& given, Situation& situation) {
    if (given.state == nullptr) return fail("'state' is null", Fault::bad_argument);
    const StateId state = score.states.find(given.state);
    if (!state) return fail(unknown_name("state", given.state, score.states.names()), Fault::unknown_name);
    situation = score.situation_in(state);
    for (std::uint32_t index = 0; index < given.setting_count; ++index) {
        const char* name = given.settings != nullptr ? given.settings[index].parameter : nullptr;
        if (name == nullptr || std::isnan(given.settings[index].value)) {
            return fail("a setting is null, names no parameter, or is not a number", Fault::bad_argument);
        }
        const ParameterId id = score.parameters.find(name);
        if (!id) return fail(unknown_name("parameter", name, score.parameters.names()), Fault::unknown_name);
        situation.values[id.index] = score.parameters[id].clamped(given.settings[index].value);
    }
    for (std::uint32_t index = 0; index < given.tags.count; ++index) {
        if (given.tags.items == nullptr || given.tags.items[index] == nullptr)
            return fail("a tag is null", Fault::bad_argument);
        satisfy_tags(score, given.tags.items[index], situation.tags);
    }
    return {};
}

Result<> load_or_report(Result<ScoreSource> source, const char* path, const OpenFile& open, bool streams,
                        attacca_score** score, const attacca_report** report) {
    if (source) source->streams = streams;
    if (source) return load_score(std::move(*source), open, score, report);
    Diagnostics diagnostics{path};
    diagnostics.error({}, source.error().message);
    return conclude(diagnostics, report);
}

}  // namespace

Result<> api::load_score(ScoreSource source, const OpenFile& open, attacca_score** score,
                         const attacca_report** report) {
    Diagnostics diagnostics{source.path};
    std::shared_ptr<const Score> compiled = compile(source, open, diagnostics);
    if (auto outcome = conclude(diagnostics, report); !outcome) return outcome;

    auto handle = std::make_unique<attacca_score>();
    const Score& made = *compiled;
    const std::array lists{made.states.names(),   made.parameters.names(), made.tags.names(),    made.events.names(),
                           made.stingers.names(), made.ducks.names(),      made.buses.names(),   made.layers.names(),
                           made.stems.names(),    made.segments.names(),   made.markers.names(), made.players.names()};
    for (std::size_t kind = 0; kind < lists.size(); ++kind) {
        for (const std::string_view name : lists[kind]) handle->lists[kind].add(name);
        handle->names[kind] = handle->lists[kind].view();
    }
    handle->files = diagnostics.files();
    handle->loaded = {std::move(source), std::move(compiled)};
    *score = handle.release();
    return {};
}

attacca_result attacca_score_load(const char* path, const attacca_files* files, attacca_score** score,
                                  const attacca_report** report) {
    clear_outputs(score, report);
    return guarded({{"path", path}, {"score", score}}, [&] {
        return opener_for(files).and_then([&](const OpenFile& open) {
            return load_or_report(read_source(open, path), path, open, may_stream(files), score, report);
        });
    });
}

attacca_result attacca_score_load_memory(const char* text, size_t size, const char* path, const attacca_files* files,
                                         attacca_score** score, const attacca_report** report) {
    clear_outputs(score, report);
    return guarded({{"text", text}, {"path", path}, {"score", score}}, [&] {
        return opener_for(files).and_then([&](const OpenFile& open) {
            return load_or_report(read_source(file_in_memory(bytes_at(text, size)), path, Holding::all), path, open,
                                  may_stream(files), score, report);
        });
    });
}

void attacca_score_free(attacca_score* score) { delete score; }

attacca_result attacca_score_check(const attacca_score* score, const attacca_report** report) {
    clear_outputs(report);
    return guarded({{"score", score}}, [&] {
        Diagnostics diagnostics{score->files.front()};
        for (const std::string& file : score->files | std::views::drop(1)) diagnostics.add_file(file);
        check_expectations(*score->loaded.score, diagnostics);
        check_streams(*score->loaded.score, diagnostics);
        return conclude(diagnostics, report);
    });
}

attacca_result attacca_score_describe(const attacca_score* score, char** json) {
    clear_outputs(json);
    return guarded({{"score", score}, {"json", json}},
                   [&] { return hand_over(contract_json(*score->loaded.score), json); });
}

attacca_result attacca_score_waveform(const attacca_score* score, const char* file, float* peaks, uint32_t count) {
    return guarded({{"score", score}, {"file", file}, {"peaks", peaks}}, [&]() -> Result<> {
        const auto& recordings = score->loaded.score->recordings.all();
        const auto found = std::ranges::find(recordings, file, &Recording::path);
        if (found == recordings.end()) return fail("the score has no such audio file", Fault::unknown_name);
        return draw_waveform(*found->clip, {peaks, count});
    });
}

attacca_result attacca_score_names(const attacca_score* score, attacca_kind kind, attacca_names* names) {
    return guarded({{"score", score}, {"names", names}}, [&]() -> Result<> {
        if (kind < 0 || kind >= std::ssize(score->names))
            return fail("there is no such kind of name", Fault::bad_argument);
        *names = score->names[static_cast<std::size_t>(kind)];
        return {};
    });
}

attacca_result attacca_score_resolve(const attacca_score* score, const attacca_situation* situation, uint8_t* active,
                                     uint32_t capacity) {
    return guarded({{"score", score}, {"situation", situation}}, [&]() -> Result<> {
        const Score& compiled = *score->loaded.score;
        const std::size_t layers = compiled.layers.size();
        if (layers > (active != nullptr ? capacity : 0))
            return fail("'active' has no room for every layer", Fault::bad_argument);
        Situation asked;
        return read_sized(situation)
            .and_then([&](const attacca_situation& given) { return fill_situation(compiled, given, asked); })
            .transform([&] {
                const LayerSet resolved = resolve_layers(compiled, asked);
                for (std::size_t index = 0; index < layers; ++index) active[index] = resolved[index] ? 1 : 0;
            });
    });
}
