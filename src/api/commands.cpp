#include "api/boundary.hpp"
#include "engine/cue_file.hpp"

using namespace attacca;
using namespace attacca::api;

namespace {

Result<Cue> cue_of(const attacca_command& command) {
    if (command.type < 0 || command.type >= std::ssize(command_specs))
        return fail("there is no such command", Fault::bad_argument);
    const bool unmutes = command.type == ATTACCA_DO_MUTE && command.value == 0;
    const CommandType type = unmutes ? CommandType::unmute : static_cast<CommandType>(command.type);
    const ArgumentSpec& first = spec_of(type).argument_specs[0];
    if (command.name == nullptr && first.subject != Subject::nothing && !first.optional)
        return fail("the name is null", Fault::bad_argument);
    return Cue{type,
               text_or_empty(command.name),
               command.value,
               command.fade_out,
               command.fade_in,
               command.frame != 0 ? std::optional{Frame{command.frame}} : std::nullopt,
               text_or_empty(command.player)};
}

struct Cues : attacca_cues {
    explicit Cues(std::vector<Cue> parsed) : attacca_cues{}, cues(std::move(parsed)) {
        structs.reserve(cues.size());
        for (const Cue& cue : cues) {
            structs.push_back({sizeof(attacca_command), static_cast<attacca_command_type>(cue.type), cue.name.c_str(),
                               cue.type == CommandType::mute ? 1 : cue.value, cue.fade_out, cue.fade_in,
                               cue.at.value_or(Frame{}).index, cue.player.c_str()});
            pointers.push_back(&structs.back());
        }
        static_cast<attacca_cues&>(*this) = {pointers.data(), static_cast<std::uint32_t>(pointers.size())};
    }

    std::vector<Cue> cues;
    std::vector<attacca_command> structs;
    std::vector<const attacca_command*> pointers;
};

}  // namespace

attacca_result attacca_send(attacca_engine* engine, const attacca_command* command) {
    return guarded({{"engine", engine}, {"command", command}}, [&] {
        report_warnings({});
        return read_sized(command)
            .and_then(cue_of)
            .and_then([&](Cue cue) { return engine->send(std::move(cue)); })
            .transform(report_warnings);
    });
}

attacca_result attacca_cues_load(const char* path, const attacca_files* files, const attacca_score* score,
                                 uint32_t rate, const attacca_cues** cues, const attacca_report** report) {
    clear_outputs(cues, report);
    return guarded({{"path", path}, {"score", score}, {"cues", cues}}, [&]() -> Result<> {
        const auto open = opener_for(files);
        if (!open) return pass_on(open);
        const auto clock = clock_for(rate);
        if (!clock) return pass_on(clock);
        Diagnostics diagnostics{path};
        const auto text = read_text(*open, path);
        if (!text) diagnostics.error({}, "cannot read the cues: " + text.error().message);
        std::vector<Cue> parsed = parse_cues(text.value_or(""), *score->loaded.score, *clock, diagnostics);
        return conclude(diagnostics, report).transform([&] { *cues = new Cues{std::move(parsed)}; });
    });
}

void attacca_cues_free(const attacca_cues* cues) { delete static_cast<const Cues*>(cues); }
