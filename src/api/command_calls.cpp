// A call for each command of interface/commands.toml.
#include <attacca/attacca.h>

namespace {

attacca_result send(attacca_engine* engine, attacca_command command) {
    command.size = sizeof command;
    return attacca_send(engine, &command);
}

}  // namespace

// Written by scripts/generate: commands
attacca_result attacca_set_state(attacca_engine* engine, const char* state) {
    return send(engine, {.type = ATTACCA_DO_STATE, .name = state});
}

attacca_result attacca_stop(attacca_engine* engine, double fade) {
    return send(engine, {.type = ATTACCA_DO_STOP, .fade_out = fade});
}

attacca_result attacca_stop_on(attacca_engine* engine, double fade, const char* player) {
    return send(engine, {.type = ATTACCA_DO_STOP, .fade_out = fade, .player = player});
}

attacca_result attacca_set_parameter(attacca_engine* engine, const char* parameter, double value) {
    return send(engine, {.type = ATTACCA_DO_SET, .name = parameter, .value = value});
}

attacca_result attacca_set_tag(attacca_engine* engine, const char* tag, int32_t present) {
    return send(engine, {.type = present != 0 ? ATTACCA_DO_TAG : ATTACCA_DO_UNTAG, .name = tag, .value = 1});
}

attacca_result attacca_post_event(attacca_engine* engine, const char* name) {
    return send(engine, {.type = ATTACCA_DO_EVENT, .name = name});
}

attacca_result attacca_trigger_stinger(attacca_engine* engine, const char* stinger) {
    return send(engine, {.type = ATTACCA_DO_STINGER, .name = stinger});
}

attacca_result attacca_seek(attacca_engine* engine, const char* position) {
    return send(engine, {.type = ATTACCA_DO_SEEK, .name = position});
}

attacca_result attacca_seek_on(attacca_engine* engine, const char* position, const char* player) {
    return send(engine, {.type = ATTACCA_DO_SEEK, .name = position, .player = player});
}

attacca_result attacca_forget(attacca_engine* engine, const char* state) {
    return send(engine, {.type = ATTACCA_DO_FORGET, .name = state});
}

attacca_result attacca_duck(attacca_engine* engine, const char* duck) {
    return send(engine, {.type = ATTACCA_DO_DUCK, .name = duck});
}

attacca_result attacca_unduck(attacca_engine* engine, const char* duck) {
    return send(engine, {.type = ATTACCA_DO_UNDUCK, .name = duck});
}

attacca_result attacca_key_duck(attacca_engine* engine, const char* duck, double peak) {
    return send(engine, {.type = ATTACCA_DO_KEY, .name = duck, .value = peak});
}

attacca_result attacca_set_volume(attacca_engine* engine, const char* bus, double db) {
    return send(engine, {.type = ATTACCA_DO_VOLUME, .name = bus, .value = db});
}

attacca_result attacca_set_mute(attacca_engine* engine, const char* bus, int32_t muted) {
    return send(engine, {.type = muted != 0 ? ATTACCA_DO_MUTE : ATTACCA_DO_UNMUTE, .name = bus, .value = 1});
}

attacca_result attacca_set_lowpass(attacca_engine* engine, const char* bus, double hertz) {
    return send(engine, {.type = ATTACCA_DO_LOWPASS, .name = bus, .value = hertz});
}

attacca_result attacca_pause(attacca_engine* engine, double fade) {
    return send(engine, {.type = ATTACCA_DO_PAUSE, .fade_out = fade});
}

attacca_result attacca_pause_on(attacca_engine* engine, double fade, const char* player) {
    return send(engine, {.type = ATTACCA_DO_PAUSE, .fade_out = fade, .player = player});
}

attacca_result attacca_resume(attacca_engine* engine, double fade) {
    return send(engine, {.type = ATTACCA_DO_RESUME, .fade_in = fade});
}

attacca_result attacca_resume_on(attacca_engine* engine, double fade, const char* player) {
    return send(engine, {.type = ATTACCA_DO_RESUME, .fade_in = fade, .player = player});
}

attacca_result attacca_restore(attacca_engine* engine, const char* saved) {
    return send(engine, {.type = ATTACCA_DO_RESTORE, .name = saved});
}

attacca_result attacca_play_file(attacca_engine* engine, const char* path, double fade_out, double fade_in) {
    return send(engine, {.type = ATTACCA_DO_PLAY_FILE, .name = path, .fade_out = fade_out, .fade_in = fade_in});
}

attacca_result attacca_cancel_scheduled(attacca_engine* engine) { return send(engine, {.type = ATTACCA_DO_CANCEL}); }

attacca_result attacca_push_state(attacca_engine* engine, const char* state) {
    return send(engine, {.type = ATTACCA_DO_PUSH, .name = state});
}

attacca_result attacca_pop_state(attacca_engine* engine, const char* state) {
    return send(engine, {.type = ATTACCA_DO_POP, .name = state});
}

attacca_result attacca_pop_state_on(attacca_engine* engine, const char* state, const char* player) {
    return send(engine, {.type = ATTACCA_DO_POP, .name = state, .player = player});
}

attacca_result attacca_set_speed(attacca_engine* engine, double ratio, double glide) {
    return send(engine, {.type = ATTACCA_DO_SPEED, .value = ratio, .fade_in = glide});
}

attacca_result attacca_set_speed_on(attacca_engine* engine, double ratio, double glide, const char* player) {
    return send(engine, {.type = ATTACCA_DO_SPEED, .value = ratio, .fade_in = glide, .player = player});
}

attacca_result attacca_skip(attacca_engine* engine) { return send(engine, {.type = ATTACCA_DO_SKIP}); }

attacca_result attacca_skip_on(attacca_engine* engine, const char* player) {
    return send(engine, {.type = ATTACCA_DO_SKIP, .player = player});
}

attacca_result attacca_previous(attacca_engine* engine) { return send(engine, {.type = ATTACCA_DO_PREVIOUS}); }

attacca_result attacca_previous_on(attacca_engine* engine, const char* player) {
    return send(engine, {.type = ATTACCA_DO_PREVIOUS, .player = player});
}

attacca_result attacca_set_highpass(attacca_engine* engine, const char* bus, double hertz, double glide) {
    return send(engine, {.type = ATTACCA_DO_HIGHPASS, .name = bus, .value = hertz, .fade_in = glide});
}
// End of generated text.
