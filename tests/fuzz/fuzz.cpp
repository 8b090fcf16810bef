// libFuzzer's entry for each parser. ATTACCA_FUZZ names the one to run. What a parser accepts is also played.

#include <cmath>
#include <cstdlib>
#include <map>
#include <print>

#include "authoring/importing/importers.hpp"
#include "codec/formats.hpp"
#include "compiler/document.hpp"
#include "engine/cue_file.hpp"
#include "engine/engine.hpp"
#include "engine/source.hpp"
#include "saves/save_reader.hpp"
#include "saves/save_writer.hpp"

namespace {

using namespace attacca;

constexpr Clock fuzz_clock{8000};

Result<std::unique_ptr<File>> no_files(const std::string& /*path*/) { return fail("there is no such file"); }

const LoadedScore& fixture() {
    static const LoadedScore loaded = [] {
        ScoreSource source = *read_source(open_on_disk, FIXTURES "/score.toml");
        Diagnostics diagnostics{""};
        const auto score = compile(source, open_on_disk, diagnostics);
        return LoadedScore{source, score};
    }();
    return loaded;
}

Settings settings() { return {.clock = fuzz_clock, .own_thread = false, .open = no_files}; }

void listen(Engine& engine, int blocks) {
    std::array<float, 2000> samples{};
    for (int block = 0; block < blocks; ++block) {
        std::ignore = engine.renderer().render_offline({nullptr, samples.data()}, {std::ssize(samples) / 2});
        if (!std::ranges::all_of(samples, [](float sample) { return std::isfinite(sample); })) std::abort();
    }
}

void visit_states(Engine& engine, const Score& score) {
    const std::vector<StateId>& states = score.states.ids();
    for (const StateId id : std::span{states}.first(std::min<std::size_t>(states.size(), 4))) {
        listen(engine, 3);
        std::ignore = engine.send({CommandType::state, score.states.name(id)});
    }
    listen(engine, 3);
}

void play(ScoreSource source) {
    Diagnostics diagnostics{""};
    if (const auto score = compile(source, no_files, diagnostics)) {
        Engine engine{settings(), score};
        visit_states(engine, *score);
    }
}

void fuzz_score(std::string_view text) {
    ScoreSource source = fixture().source;
    source.text = text;
    play(std::move(source));
}

void fuzz_midi(std::string_view bytes) {
    ScoreSource source = fixture().source;
    source.text = "states.a.play = 'a'\nsegments.a = { file = 'a.wav', midi = 'a.mid' }";
    source.other_files["a.mid"] = bytes;
    play(std::move(source));
}

void fuzz_cues(std::string_view text) {
    Diagnostics diagnostics{""};
    const std::vector<Cue> cues = parse_cues(text, *fixture().score, fuzz_clock, diagnostics);
    if (diagnostics.errors() > 0) return;
    Engine engine{settings(), fixture().score};
    for (const Cue& cue : cues) std::ignore = engine.send(cue);
    listen(engine, 24);
}

// The header is made to match, or no change would get past its checksum.
void fuzz_bank(std::string_view bytes) {
    ByteReader header{bytes_of(bytes)};
    ByteWriter sealed{std::string{text_of(header.take(12))}};
    const std::int64_t index_size = header.number(4);
    header.take(16);
    sealed.number(index_size, 4);
    sealed.number(bytes.size(), 8);
    sealed.number(checksum_of(ByteReader{header.rest()}.take(static_cast<std::uint64_t>(index_size))), 8);
    sealed.bytes += text_of(header.rest());
    if (auto source = read_source(file_in_memory(bytes_of(sealed.bytes)), "a.bank")) play(std::move(*source));
}

// What someone who can mend the checksum could do.
void fuzz_save(std::string_view bytes) {
    Engine engine{settings(), fixture().score, fixture().source.text};
    std::ignore = engine.send({CommandType::restore, std::string{bytes}});
    ByteReader edits{bytes_of(bytes)};
    const std::vector<std::string_view> states = fixture().score->states.names();
    for (int round = 0; round < 3; ++round) {
        const std::string state{states[static_cast<std::size_t>(edits.number(1)) % states.size()]};
        std::ignore = engine.send({edits.number(1) % 3 == 0 ? CommandType::push : CommandType::state, state});
        listen(engine, static_cast<int>(edits.number(1) % 6));
    }
    nlohmann::json music = parse_save(engine.save())->music;
    for (int count = 0; count < 8 && !edits.rest().empty(); ++count) {
        const nlohmann::json values = music.flatten();
        const auto any_value = [&] { return std::next(values.begin(), edits.number(2) % std::ssize(values)); };
        const nlohmann::json::json_pointer place{any_value().key()};
        const std::int64_t how = edits.number(1) % 12;
        if (nlohmann::json& parent = music[place.parent_pointer()]; how == 0 && parent.is_object()) {
            parent.erase(place.back());
        } else if (how < 4) {
            music[place] = any_value().value();
        } else {
            music[place] =
                (how % 2 == 0 ? 1 : -0.5) * static_cast<double>(edits.number(static_cast<std::size_t>(how / 2)));
        }
    }
    std::ignore = engine.send({CommandType::restore, seal_save(music)});
    for (const CommandType type : {CommandType::previous, CommandType::skip, CommandType::pop})
        std::ignore = engine.send({type});
    visit_states(engine, *fixture().score);
}

void fuzz_audio(std::string_view bytes) {
    ClipFacts facts{48000, 48000};
    adopt_comment_block(facts, bytes_of(bytes));
    const LoadedClip clip = load_clip(*file_in_memory(bytes_of(bytes)));
    if (clip) play({"", "states.a.play = 'a'\nsegments.a.file = 'a'", {{"a", *clip}}});
}

// What an importer writes must be TOML, whatever names it was given.
void fuzz_import(std::string_view text) {
    const auto draft = authoring::import_text(text, "/nowhere/a.tres", "/nowhere/score.toml");
    Diagnostics diagnostics{""};
    if (draft && !parse_toml(draft->text, diagnostics)) {
        std::print(stderr, "{}{}", draft->text, diagnostics.text());
        std::abort();
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto target =
        std::map<std::string, void (*)(std::string_view)>{
            {"score", fuzz_score}, {"cues", fuzz_cues}, {"bank", fuzz_bank},    {"save", fuzz_save},
            {"audio", fuzz_audio}, {"midi", fuzz_midi}, {"import", fuzz_import}}
            .at(std::getenv("ATTACCA_FUZZ"));
    target(text_of(bytes_at(data, size)));
    return 0;
}
