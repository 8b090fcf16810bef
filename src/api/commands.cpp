#include "api/boundary.hpp"
#include "engine/cue_file.hpp"

using namespace attacca;
using namespace attacca::api;

namespace {

using Kind = Command::Kind;
static_assert(static_cast<int>(Kind::state) == ATTACCA_DO_STATE &&
              static_cast<int>(Kind::forget) == ATTACCA_DO_FORGET &&
              static_cast<int>(Kind::lowpass) == ATTACCA_DO_LOWPASS &&
              static_cast<int>(Kind::restore) == ATTACCA_DO_RESTORE);

Result<Cue> cue_of(const attacca_command& command) {
    if (command.type < 0 || command.type > ATTACCA_DO_CANCEL)
        return fail("there is no such command", Fault::bad_argument);
    const bool is_file = command.type == ATTACCA_DO_PLAY_FILE;
    Kind kind = is_file ? Kind::state : static_cast<Kind>(command.type);
    if (command.type == ATTACCA_DO_CANCEL) kind = Kind::cancel;
    const bool nameless = kind == Kind::stop || kind == Kind::forget || kind == Kind::pause || kind == Kind::resume ||
                          kind == Kind::cancel;
    if (command.name == nullptr && !nameless) return fail("the name is null", Fault::bad_argument);
    return Cue{kind,
               text_or_empty(command.name),
               is_file,
               command.value,
               command.fade_out,
               command.fade_in,
               command.frame != 0 ? std::optional{Frame{command.frame}} : std::nullopt};
}

attacca_result send(attacca_engine* engine, attacca_command_type type, const char* name, double value = 0,
                    double fade_out = 0, double fade_in = 0) {
    const attacca_command command{sizeof command, type, name, value, fade_out, fade_in, 0};
    return attacca_send(engine, &command);
}

struct Cues : attacca_cues {
    explicit Cues(std::vector<Cue> parsed) : attacca_cues{}, cues(std::move(parsed)) {
        structs.reserve(cues.size());
        for (const Cue& cue : cues) {
            const auto type = cue.is_file ? ATTACCA_DO_PLAY_FILE : static_cast<attacca_command_type>(cue.kind);
            structs.push_back({sizeof(attacca_command), type, cue.name.c_str(), cue.value, cue.fade_out, cue.fade_in,
                               cue.at.value_or(Frame{}).index});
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
        return read_sized(command).and_then(cue_of).and_then(
            [&](const Cue& cue) { return engine->controller().send(cue); });
    });
}

attacca_result attacca_set_state(attacca_engine* engine, const char* state) {
    return send(engine, ATTACCA_DO_STATE, state);
}

attacca_result attacca_set_parameter(attacca_engine* engine, const char* parameter, double value) {
    return send(engine, ATTACCA_DO_SET, parameter, value);
}

attacca_result attacca_set_tag(attacca_engine* engine, const char* tag, int32_t present) {
    return send(engine, present != 0 ? ATTACCA_DO_TAG : ATTACCA_DO_UNTAG, tag);
}

attacca_result attacca_post_event(attacca_engine* engine, const char* event) {
    return send(engine, ATTACCA_DO_EVENT, event);
}

attacca_result attacca_trigger_stinger(attacca_engine* engine, const char* stinger) {
    return send(engine, ATTACCA_DO_STINGER, stinger);
}

attacca_result attacca_duck(attacca_engine* engine, const char* duck) { return send(engine, ATTACCA_DO_DUCK, duck); }

attacca_result attacca_unduck(attacca_engine* engine, const char* duck) {
    return send(engine, ATTACCA_DO_UNDUCK, duck);
}

attacca_result attacca_key_duck(attacca_engine* engine, const char* duck, double peak) {
    return send(engine, ATTACCA_DO_KEY, duck, peak);
}

attacca_result attacca_set_volume(attacca_engine* engine, const char* bus, double db) {
    return send(engine, ATTACCA_DO_VOLUME, bus, db);
}

attacca_result attacca_set_mute(attacca_engine* engine, const char* bus, int32_t muted) {
    return send(engine, ATTACCA_DO_MUTE, bus, muted != 0 ? 1 : 0);
}

attacca_result attacca_set_lowpass(attacca_engine* engine, const char* bus, double hertz) {
    return send(engine, ATTACCA_DO_LOWPASS, bus, hertz);
}

attacca_result attacca_pause(attacca_engine* engine, double fade_seconds) {
    return send(engine, ATTACCA_DO_PAUSE, nullptr, 0, fade_seconds);
}

attacca_result attacca_resume(attacca_engine* engine, double fade_seconds) {
    return send(engine, ATTACCA_DO_RESUME, nullptr, 0, 0, fade_seconds);
}

attacca_result attacca_stop(attacca_engine* engine, double fade_seconds) {
    return send(engine, ATTACCA_DO_STOP, nullptr, 0, fade_seconds);
}

attacca_result attacca_seek(attacca_engine* engine, const char* position) {
    return send(engine, ATTACCA_DO_SEEK, position);
}

attacca_result attacca_forget(attacca_engine* engine, const char* state) {
    return send(engine, ATTACCA_DO_FORGET, state);
}

attacca_result attacca_play_file(attacca_engine* engine, const char* path, double fade_out_seconds,
                                 double fade_in_seconds) {
    return send(engine, ATTACCA_DO_PLAY_FILE, path, 0, fade_out_seconds, fade_in_seconds);
}

attacca_result attacca_cancel_scheduled(attacca_engine* engine) { return send(engine, ATTACCA_DO_CANCEL, nullptr); }

attacca_result attacca_restore(attacca_engine* engine, const char* saved) {
    return send(engine, ATTACCA_DO_RESTORE, saved);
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
