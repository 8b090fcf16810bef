/**
 * Attacca, an adaptive-music engine for games. The comments in this header are the specification of the C API.
 *
 * Threads. Each call is marked:
 *   [any thread]   May be called from several threads at once. It may allocate or wait for a lock, so keep it out of
 *                  an audio callback.
 *   [audio thread] One thread at a time for each engine. Never allocates, locks, throws or touches a file.
 *   [owner]        No other call on the same object may be running.
 *
 * Failures. A call that fails returns a code other than ATTACCA_OK, changes nothing, and leaves a message for
 * attacca_last_error(). A null or a wrong name is such a failure. The free and destroy calls accept null.
 *
 * Structs. A struct that you fill in or hand over starts with `size`: zero it and set that to its sizeof, as
 * `attacca_config config = {sizeof config};` does. Zero is the default of every field. Later versions only add fields
 * at the end. Structs that the library hands back by pointer only grow too.
 *
 * Text is UTF-8. Audio is 32-bit float stereo. Frames count from the engine's first render call.
 */
#ifndef ATTACCA_ATTACCA_H
#define ATTACCA_ATTACCA_H

#include <stddef.h>
#include <stdint.h>

#if defined(ATTACCA_STATIC) && defined(_WIN32)
#define ATTACCA_API
#elif defined(_WIN32) && defined(ATTACCA_BUILDING)
#define ATTACCA_API __declspec(dllexport)
#elif defined(_WIN32)
#define ATTACCA_API __declspec(dllimport)
#else
#define ATTACCA_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Results ---- */

typedef int32_t attacca_result;
enum {
    ATTACCA_OK = 0,
    /** A null, a struct with no size, or a number out of range. */
    ATTACCA_BAD_ARGUMENT = 1,
    /** The score has no such state, parameter, event, stinger, marker, player, bus or duck. */
    ATTACCA_UNKNOWN_NAME = 2,
    /** A score, audio file, cue file or saved state is missing or faulty. */
    ATTACCA_BAD_INPUT = 3,
    /** 2,048 commands are waiting for the next block, or 2,048 for later frames. Neither kind holds up the other. */
    ATTACCA_QUEUE_FULL = 4,
    /** The system refused memory or a thread. */
    ATTACCA_NO_RESOURCES = 5
};

/** [any thread] The library's version, such as "0.1.0". */
ATTACCA_API const char* attacca_version(void);
/** [any thread] A fixed phrase for a result code. Safe on the audio thread too. */
ATTACCA_API const char* attacca_result_text(attacca_result result);
/** [any thread] The cause of the calling thread's last failure, valid until its next. Render calls leave none. */
ATTACCA_API const char* attacca_last_error(void);
/**
 * [any thread] What the calling thread's last command had to fall back on, a line each. Empty if there was nothing.
 * It is valid until that thread's next command.
 */
ATTACCA_API const char* attacca_last_warning(void);
/** [any thread] Frees text that the library has handed back through a `char**`. */
ATTACCA_API void attacca_text_free(char* text);

typedef struct attacca_names {
    const char* const* items;
    uint32_t count;
} attacca_names;

/* ---- Reports ---- */

typedef struct attacca_diagnostic {
    /** 1 for an error, 0 for a warning. */
    int32_t is_error;
    /** From 1, or 0 if it concerns the whole file. */
    int32_t line;
    int32_t column;
    const char* message;
} attacca_diagnostic;

/** Everything that is wrong with one file, in the file's order. */
typedef struct attacca_report {
    const char* file;
    /** A line for each diagnostic, as "score.toml:12:8: error: ...". Empty if there is none. */
    const char* text;
    const attacca_diagnostic* diagnostics;
    uint32_t count;
    /** For each diagnostic, the file that it is in: `file`, or one that the score includes. */
    const char* const* files;
} attacca_report;

/** [owner] */
ATTACCA_API void attacca_report_free(const attacca_report* report);

/* ---- Files ---- */

/**
 * The game's own file system. The callbacks run on the thread that loads a score, plays a file or restores a save,
 * never on the audio thread, and must not call the engine. Each file is closed before that call returns, except for a
 * bank that streams: the worker reads it, one call at a time, until its score and the engines that played it are freed.
 * Setting `streams` lifts all but the rules about the audio thread and the engine.
 */
typedef struct attacca_files {
    uint32_t size;
    void* user;
    /** Returns a handle and sets the file's size in bytes, or returns null. Paths use "/". */
    void* (*open)(void* user, const char* path, uint64_t* size);
    /** Returns how many bytes it read, which may be fewer than asked for; 0 is a failure. */
    uint64_t (*read)(void* user, void* file, uint64_t offset, void* into, uint64_t size);
    void (*close)(void* user, void* file);
    /**
     * Set it if the callbacks may also be called later, from any thread, until the score and the engines that played it
     * have been freed. Loose audio files then stream, as they do from disk. With 0 they are read into memory.
     */
    int32_t streams;
} attacca_files;

/* ---- Scores ---- */

/** A validated score and its audio. It never changes, so any number of threads and engines can share it. */
typedef struct attacca_score attacca_score;

/**
 * [any thread] Loads and validates a score, or opens a bank. With null `files`, reads from disk. The audio files of a
 * large score stay there and stream, and only attacca_score_check reads all of them.
 * Audio that is still loaded is shared, and not read again unless its file on disk has changed.
 * If `report` is not null it receives every error and warning, on success too; free it.
 */
ATTACCA_API attacca_result attacca_score_load(const char* path, const attacca_files* files, attacca_score** score,
                                              const attacca_report** report);
/**
 * [any thread] As attacca_score_load, from a score's text or a bank's bytes, which are copied. `path` names it in
 * messages, and a score's audio is found from its folder.
 */
ATTACCA_API attacca_result attacca_score_load_memory(const char* text, size_t size, const char* path,
                                                     const attacca_files* files, attacca_score** score,
                                                     const attacca_report** report);
/** [owner] Engines that play the score keep what they need of it. */
ATTACCA_API void attacca_score_free(attacca_score* score);
/**
 * [any thread] Runs the score's `[[expect]]` entries, and verifies the audio that streams. ATTACCA_BAD_INPUT if
 * either fails. `report` may be null.
 */
ATTACCA_API attacca_result attacca_score_check(const attacca_score* score, const attacca_report** report);
/** [any thread] The score's contract as JSON, as `attacca check --json` prints it. */
ATTACCA_API attacca_result attacca_score_describe(const attacca_score* score, char** json);

/**
 * [any thread] For drawing: the peak of each of `count` equal parts of an audio file. `file` is one of the "files" of
 * attacca_score_describe. It decodes the whole file.
 */
ATTACCA_API attacca_result attacca_score_waveform(const attacca_score* score, const char* file, float* peaks,
                                                  uint32_t count);

typedef int32_t attacca_kind;
enum {
    ATTACCA_STATES = 0,
    ATTACCA_PARAMETERS = 1,
    ATTACCA_TAGS = 2,
    ATTACCA_EVENTS = 3,
    ATTACCA_STINGERS = 4,
    ATTACCA_DUCKS = 5,
    ATTACCA_BUSES = 6,
    ATTACCA_LAYERS = 7,
    ATTACCA_STEMS = 8,
    ATTACCA_SEGMENTS = 9,
    ATTACCA_MARKERS = 10,
    ATTACCA_PLAYERS = 11
};

/** [any thread] The names of one kind, in the order of the score. They live as long as the score. */
ATTACCA_API attacca_result attacca_score_names(const attacca_score* score, attacca_kind kind, attacca_names* names);

/* ---- Layers ---- */

typedef struct attacca_setting {
    const char* parameter;
    double value;
} attacca_setting;

/** All that decides which layers are active. */
typedef struct attacca_situation {
    uint32_t size;
    const char* state;
    const attacca_setting* settings;
    uint32_t setting_count;
    attacca_names tags;
} attacca_situation;

/**
 * [any thread] The resolver: a pure function that allocates nothing when it succeeds. Sets `active[i]` to 1 if layer i
 * of ATTACCA_LAYERS is active, and to 0 if it is removed. Parameters with no setting are at their defaults.
 */
ATTACCA_API attacca_result attacca_score_resolve(const attacca_score* score, const attacca_situation* situation,
                                                 uint8_t* active, uint32_t capacity);

/* ---- Making a score in code ---- */

/** Collects an arrangement. Names are checked when it is built. */
typedef struct attacca_builder attacca_builder;

/** A layer is active when each condition that is not null holds. */
typedef struct attacca_layer_spec {
    uint32_t size;
    const char* id;
    const char* stem;
    double gain_db;
    const char* state;
    /** Its range includes both ends. */
    const char* parameter;
    double low;
    double high;
    const char* tag;
    /** Of the layers of a group, only the first that matches is active. */
    const char* group;
} attacca_layer_spec;

/** [any thread] */
ATTACCA_API attacca_result attacca_builder_create(attacca_builder** builder);
/** [owner] */
ATTACCA_API void attacca_builder_free(attacca_builder* builder);
/** [owner] Adds a stem to a segment, which is made if it is new. A required stem must be heard in some state. */
ATTACCA_API attacca_result attacca_builder_add_stem(attacca_builder* builder, const char* segment, const char* stem,
                                                    const char* path, int32_t required);
/** [owner] `play` names a segment or playlist, or is null for silence. The first state is the start state. */
ATTACCA_API attacca_result attacca_builder_add_state(attacca_builder* builder, const char* name, const char* play);
/** [owner] */
ATTACCA_API attacca_result attacca_builder_add_parameter(attacca_builder* builder, const char* name, double low,
                                                         double high, double initial);
/** [owner] */
ATTACCA_API attacca_result attacca_builder_add_layer(attacca_builder* builder, const attacca_layer_spec* layer);
/** [owner] Adds an `[[expect]]` entry. */
ATTACCA_API attacca_result attacca_builder_add_expectation(attacca_builder* builder, const char* id,
                                                           const attacca_situation* situation, attacca_names active,
                                                           attacca_names removed);
/** [owner] Adds anything else, written as in a score. Tables merge, top-level lists grow, other values are replaced. */
ATTACCA_API attacca_result attacca_builder_add_toml(attacca_builder* builder, const char* toml);
/**
 * [owner] Adds the default arrangement: the stems, states, layers and expectations of examples/arena.
 * Its audio is `folder`/AmbientPad`ending` and likewise Bass, Drums, Strings, Brass, Melody and Choir.
 */
ATTACCA_API attacca_result attacca_builder_add_default_arrangement(attacca_builder* builder, const char* folder,
                                                                   const char* ending);
/** [owner] The arrangement as a score's text. The lines in a report from attacca_builder_build are this text's. */
ATTACCA_API attacca_result attacca_builder_text(const attacca_builder* builder, char** text);
/** [owner] Validates the arrangement and loads its audio, as attacca_score_load does. */
ATTACCA_API attacca_result attacca_builder_build(const attacca_builder* builder, const attacca_files* files,
                                                 attacca_score** score, const attacca_report** report);

/* ---- Engines ---- */

typedef struct attacca_engine attacca_engine;

enum {
    /** Starts no thread. The render call decodes what it needs, but only attacca_engine_work reads from disk. */
    ATTACCA_NO_THREAD = 1,
    /** Keeps no decoded audio beyond what is about to be played. */
    ATTACCA_NO_CACHE = 2,
    /** Measures each stem's peak for the snapshot. */
    ATTACCA_METERS = 4,
    /** Keeps every command for attacca_recording. */
    ATTACCA_RECORD = 8,
    /**
     * With ATTACCA_NO_THREAD, has loose audio files stream all the same. You then call attacca_engine_work often, or
     * render with attacca_render_offline. Without it, such an engine reads them into memory when it is given the score.
     */
    ATTACCA_STREAM = 16,
    /** Reads loose audio files into memory in any case, so that the music plays on whatever becomes of them. */
    ATTACCA_IN_MEMORY = 32
};

typedef struct attacca_config {
    uint32_t size;
    /** The output rate, from 8,000 to 384,000 Hz. 0 is 48,000. */
    uint32_t rate;
    /** Decides every random choice. */
    uint64_t seed;
    /** The budget for decoded audio. 0 is 64. */
    uint32_t cache_megabytes;
    uint32_t flags;
    /** For attacca_play_file; null reads from disk. The struct is copied, and its `user` must outlive the engine. */
    const attacca_files* files;
} attacca_config;

/** [any thread] `config` may be null for the defaults. With a null score the engine is silent until it is given music.
 */
ATTACCA_API attacca_result attacca_engine_create(const attacca_config* config, const attacca_score* score,
                                                 attacca_engine** engine);
/** [owner] Stop the audio callback first. */
ATTACCA_API void attacca_engine_destroy(attacca_engine* engine);
/**
 * [any thread] Makes this the engine's score, from the next block. The players, states, parameters, tags, ducks and
 * volumes that it shares with the old one carry over by name, and music that it plays alike goes on undisturbed. If the
 * current state is not among its states, the music goes to its start state.
 */
ATTACCA_API attacca_result attacca_engine_register(attacca_engine* engine, const attacca_score* score);
/**
 * [any thread] Hot reload: as attacca_engine_register, but heard from the next bar line, or at once if the music has
 * none or is paused. A command that names something only the new score has brings it in at once. A score with no states
 * is refused. To follow edits, watch the score and the "files" of attacca_score_describe, load it again, and call this.
 */
ATTACCA_API attacca_result attacca_engine_reload(attacca_engine* engine, const attacca_score* score);
/** [any thread] With ATTACCA_NO_THREAD, does the worker's job: call it from a job of your own, 10 times a second or
 * more. */
ATTACCA_API attacca_result attacca_engine_work(attacca_engine* engine);

/* ---- Rendering ---- */

/** [audio thread] Fills `out` with `frames` interleaved frames. */
ATTACCA_API attacca_result attacca_render(attacca_engine* engine, float* out, uint32_t frames);
/**
 * [owner] As attacca_render, for rendering faster than real time: it waits for audio that streams, rather than leave a
 * hole. ATTACCA_BAD_INPUT if that cannot be read. Calls marked [any thread] may run meanwhile.
 */
ATTACCA_API attacca_result attacca_render_offline(attacca_engine* engine, float* out, uint32_t frames);
/** [audio thread] Fills two planes. */
ATTACCA_API attacca_result attacca_render_planar(attacca_engine* engine, float* left, float* right, uint32_t frames);

typedef struct attacca_output {
    /** Null for "master". */
    const char* bus;
    /** Interleaved stereo, or the left plane if `right` is not null. */
    float* samples;
    float* right;
} attacca_output;

/**
 * [audio thread] Renders up to 64 buses apart. A bus that is listed comes out after its own gain, ducks and effects and
 * is left out of its parent, so nothing is heard twice. After ATTACCA_UNKNOWN_NAME the music has still moved on, and
 * the output whose bus is unknown or listed twice is silent.
 */
ATTACCA_API attacca_result attacca_render_buses(attacca_engine* engine, const attacca_output* outputs, uint32_t count,
                                                uint32_t frames);

/* ---- Commands: all are [any thread]. Each is queued, and takes effect on the first frame of the next block. ---- */

/* Written by scripts/generate: commands */
/** Asks for a state. Asking for the current one cancels a pending change and does nothing else. */
ATTACCA_API attacca_result attacca_set_state(attacca_engine* engine, const char* state);
/**
 * Fades out everything, stingers and tails too, and leaves no state and no pushes. It ends a pause. With no player
 * it acts on all.
 */
ATTACCA_API attacca_result attacca_stop(attacca_engine* engine, double fade);
ATTACCA_API attacca_result attacca_stop_on(attacca_engine* engine, double fade, const char* player);
/** Sets a parameter. The value is clamped to its range. */
ATTACCA_API attacca_result attacca_set_parameter(attacca_engine* engine, const char* parameter, double value);
/**
 * Sets a tag, which need not be one that the score uses. Up to 256 can be set at once. With `present` false it
 * undoes that.
 */
ATTACCA_API attacca_result attacca_set_tag(attacca_engine* engine, const char* tag, int32_t present);
/** Tells the score's rules what has happened in the game. */
ATTACCA_API attacca_result attacca_post_event(attacca_engine* engine, const char* name);
/** Plays a stinger at its next sync point. */
ATTACCA_API attacca_result attacca_trigger_stinger(attacca_engine* engine, const char* stinger);
/**
 * Jumps within the segment, to a marker or a position such as "12.5 s" or "bar 5 beat 2". A position past the end
 * goes round a loop, and ends any other piece. With no player it acts on main.
 */
ATTACCA_API attacca_result attacca_seek(attacca_engine* engine, const char* position);
ATTACCA_API attacca_result attacca_seek_on(attacca_engine* engine, const char* position, const char* player);
/** Forgets where a state's music was left, so that it resumes from its start. With no state, it forgets all. */
ATTACCA_API attacca_result attacca_forget(attacca_engine* engine, const char* state);
/** Turns a duck on. Ducks are counted, so the bus comes back up after as many unducks. */
ATTACCA_API attacca_result attacca_duck(attacca_engine* engine, const char* duck);
/** Takes back one duck. */
ATTACCA_API attacca_result attacca_unduck(attacca_engine* engine, const char* duck);
/**
 * Side-chains a duck from the game's own signal. Pass its recent peak, from 0 to 1, more often than the duck's
 * hold.
 */
ATTACCA_API attacca_result attacca_key_duck(attacca_engine* engine, const char* duck, double peak);
/** Sets the listener's volume for a bus, up to +24 dB; -60 or less is off. It adds to the bus's gain and ducks. */
ATTACCA_API attacca_result attacca_set_volume(attacca_engine* engine, const char* bus, double db);
/** Mutes a bus, and keeps its volume for later. With `muted` false it undoes that. */
ATTACCA_API attacca_result attacca_set_mute(attacca_engine* engine, const char* bus, int32_t muted);
/** Moves a bus's low-pass, from 20 Hz up; 20,000 or more is off. */
ATTACCA_API attacca_result attacca_set_lowpass(attacca_engine* engine, const char* bus, double hertz);
/**
 * Fades out, then holds the music and its timers. Commands sent meanwhile are heard on resuming. With no player it
 * acts on all.
 */
ATTACCA_API attacca_result attacca_pause(attacca_engine* engine, double fade);
ATTACCA_API attacca_result attacca_pause_on(attacca_engine* engine, double fade, const char* player);
/** Goes on from a pause. With no player it acts on all. */
ATTACCA_API attacca_result attacca_resume(attacca_engine* engine, double fade);
ATTACCA_API attacca_result attacca_resume_on(attacca_engine* engine, double fade, const char* player);
/**
 * Goes on from a saved state, after a 4 ms ramp out and another in. What the score no longer has falls back, with a
 * warning.
 */
ATTACCA_API attacca_result attacca_restore(attacca_engine* engine, const char* saved);
/**
 * Loops a file that no score names, as the state "file:PATH", and blends to it unless it is playing. The call loads
 * the file, as a score would, before it returns.
 */
ATTACCA_API attacca_result attacca_play_file(attacca_engine* engine, const char* path, double fade_out, double fade_in);
/** Drops every command that is still waiting for a later frame. */
ATTACCA_API attacca_result attacca_cancel_scheduled(attacca_engine* engine);
/** Asks for a state, and keeps what was asked for before. Pushes of one state are counted. */
ATTACCA_API attacca_result attacca_push_state(attacca_engine* engine, const char* state);
/**
 * Takes back one push: that state's, wherever it lies, or else the latest. With none, nothing happens. With no
 * player it acts on main.
 */
ATTACCA_API attacca_result attacca_pop_state(attacca_engine* engine, const char* state);
ATTACCA_API attacca_result attacca_pop_state_on(attacca_engine* engine, const char* state, const char* player);
/** Plays faster or slower, like tape, from 0.25 to 4 times. With no player it acts on all. */
ATTACCA_API attacca_result attacca_set_speed(attacca_engine* engine, double ratio, double glide);
ATTACCA_API attacca_result attacca_set_speed_on(attacca_engine* engine, double ratio, double glide, const char* player);
/** Moves a playlist to its next item at once, over its crossfade if it has one. With no player it acts on main. */
ATTACCA_API attacca_result attacca_skip(attacca_engine* engine);
ATTACCA_API attacca_result attacca_skip_on(attacca_engine* engine, const char* player);
/**
 * Restarts a playlist's item, or goes to the one before if this one began less than 3 s ago. With no player it acts
 * on main.
 */
ATTACCA_API attacca_result attacca_previous(attacca_engine* engine);
ATTACCA_API attacca_result attacca_previous_on(attacca_engine* engine, const char* player);
/** Moves a bus's high-pass, up to 20,000 Hz; 20 or less is off. */
ATTACCA_API attacca_result attacca_set_highpass(attacca_engine* engine, const char* bus, double hertz, double glide);

typedef int32_t attacca_command_type;
/** Each is one of the calls above. The comments say which fields of attacca_command it reads. */
enum {
    /** name: state */
    ATTACCA_DO_STATE = 0,
    /** fade_out: fade; player */
    ATTACCA_DO_STOP = 1,
    /** name: parameter; value */
    ATTACCA_DO_SET = 2,
    /** name: tag */
    ATTACCA_DO_TAG = 3,
    /** name: tag */
    ATTACCA_DO_UNTAG = 4,
    /** name */
    ATTACCA_DO_EVENT = 5,
    /** name: stinger */
    ATTACCA_DO_STINGER = 6,
    /** name: position; player */
    ATTACCA_DO_SEEK = 7,
    /** name: state */
    ATTACCA_DO_FORGET = 8,
    /** name: duck */
    ATTACCA_DO_DUCK = 9,
    /** name: duck */
    ATTACCA_DO_UNDUCK = 10,
    /** name: duck; value: peak */
    ATTACCA_DO_KEY = 11,
    /** name: bus; value: db; fade_in: fade */
    ATTACCA_DO_VOLUME = 12,
    /** name: bus; fade_in: fade; value: 0 unmutes */
    ATTACCA_DO_MUTE = 13,
    /** name: bus; value: hertz; fade_in: glide */
    ATTACCA_DO_LOWPASS = 14,
    /** fade_out: fade; player */
    ATTACCA_DO_PAUSE = 15,
    /** fade_in: fade; player */
    ATTACCA_DO_RESUME = 16,
    /** name: saved */
    ATTACCA_DO_RESTORE = 17,
    /** name: path; fade_out; fade_in */
    ATTACCA_DO_PLAY_FILE = 18,
    ATTACCA_DO_CANCEL = 19,
    /** name: bus; fade_in: fade */
    ATTACCA_DO_UNMUTE = 20,
    /** name: state */
    ATTACCA_DO_PUSH = 21,
    /** name: state; player */
    ATTACCA_DO_POP = 22,
    /** value: ratio; fade_in: glide; player */
    ATTACCA_DO_SPEED = 23,
    /** player */
    ATTACCA_DO_SKIP = 24,
    /** player */
    ATTACCA_DO_PREVIOUS = 25,
    /** name: bus; value: hertz; fade_in: glide */
    ATTACCA_DO_HIGHPASS = 26
};
/* End of generated text. */

typedef struct attacca_command {
    uint32_t size;
    attacca_command_type type;
    const char* name;
    double value;
    /** Seconds. */
    double fade_out;
    double fade_in;
    /** The frame on which it takes effect. 0, like any frame that has passed, is the first of the next block. */
    int64_t frame;
    /** For a command that can act on one player. Null or empty names none. */
    const char* player;
} attacca_command;

/** Any command, for a given frame. Commands for one frame take effect in the order in which they were sent. */
ATTACCA_API attacca_result attacca_send(attacca_engine* engine, const attacca_command* command);

/** The layers after an evaluation. */
typedef struct attacca_evaluation {
    attacca_names active;
    /** Those that were not active before it. */
    attacca_names added;
    /** Those that were active before it, and no longer are. */
    attacca_names removed;
} attacca_evaluation;

/**
 * Sets the state, the given parameters and the whole set of tags on one frame, and says at once what that does to the
 * layers. A null state leaves the state as it is. The answer is the resolver's. The music follows by the score's
 * transitions, fades and parameters' `rise`, `fall` and `hold`, and the snapshot shows how far it has got.
 */
ATTACCA_API attacca_result attacca_evaluate(attacca_engine* engine, const attacca_situation* situation,
                                            const attacca_evaluation** evaluation);
/** [owner] */
ATTACCA_API void attacca_evaluation_free(const attacca_evaluation* evaluation);

/* ---- Saving and recording ---- */

/**
 * [any thread] The whole musical state as one line of text, including commands that are due on the next frame.
 * Volumes, mutes, cut-offs set by the game, ducks and pauses belong to the game and are not in it.
 *
 * It goes by names, so attacca_restore takes it at any rate and after any edit of the score. Music that has not changed
 * goes on as it would have, music that has goes on from the same time, and a state that is gone gives way to what it
 * covered, or else to the start state.
 * attacca_last_warning then says what had to change.
 */
ATTACCA_API attacca_result attacca_save(attacca_engine* engine, char** saved);
/** [any thread] With ATTACCA_RECORD, the run so far as a cue file that `attacca render` replays sample for sample. */
ATTACCA_API attacca_result attacca_recording(attacca_engine* engine, char** cues);

/** A cue file's commands, in order of frame, ready for attacca_send. */
typedef struct attacca_cues {
    const attacca_command* const* commands;
    uint32_t count;
} attacca_cues;

/** [any thread] Reads a cue file and checks it against a score. Times become frames at `rate`. */
ATTACCA_API attacca_result attacca_cues_load(const char* path, const attacca_files* files, const attacca_score* score,
                                             uint32_t rate, const attacca_cues** cues, const attacca_report** report);
/** [owner] */
ATTACCA_API void attacca_cues_free(const attacca_cues* cues);

/* ---- What the music is doing. Names from these calls live as long as the engine, or the snapshot. ---- */

typedef int32_t attacca_event_type;
/* Written by scripts/generate: events */
enum {
    ATTACCA_EVENT_NONE = 0,
    /** A state has been entered, at its sync point. It names the state. */
    ATTACCA_EVENT_STATE = 1,
    /** A segment has been entered. It names the segment. */
    ATTACCA_EVENT_SEGMENT = 2,
    /** A segment has gone round. It names the segment. */
    ATTACCA_EVENT_LOOP = 3,
    /** A bar begins. Bars count from 1. It names the segment. */
    ATTACCA_EVENT_BAR = 4,
    /** A beat begins. Beats count from 1 in each bar. It names the segment. */
    ATTACCA_EVENT_BEAT = 5,
    /** The music has reached a marker. It names the marker. */
    ATTACCA_EVENT_MARKER = 6,
    /** A stinger has reached its sync point. It names the stinger. */
    ATTACCA_EVENT_STINGER = 7,
    /** A layer has become active. It names the layer. */
    ATTACCA_EVENT_LAYER_ADDED = 8,
    /** A layer is no longer active. It names the layer. */
    ATTACCA_EVENT_LAYER_REMOVED = 9,
    /** Music that does not loop has reached its end. It names the segment. */
    ATTACCA_EVENT_END = 10,
    /** The player has been stopped. The name is empty. */
    ATTACCA_EVENT_STOP = 11
};
/* End of generated text. */

typedef struct attacca_event {
    uint32_t size;
    attacca_event_type type;
    int64_t frame;
    /** What its type says that it names. Never null. */
    const char* name;
    /** From 1, for bars and beats. */
    int32_t bar;
    int32_t beat;
    /** The player that it comes from, such as "main". */
    const char* player;
} attacca_event;

/**
 * [any thread] Takes the oldest event; its type is ATTACCA_EVENT_NONE if there is none. Up to 8,192 beats and bars
 * wait to be taken, and as many other events. Then the oldest of that kind gives way, and the snapshot counts it.
 */
ATTACCA_API attacca_result attacca_poll_event(attacca_engine* engine, attacca_event* event);
/** [any thread] "state", "beat" and so on, as `attacca render --events` writes them. */
ATTACCA_API const char* attacca_event_type_name(attacca_event_type type);

typedef int32_t attacca_cause;
enum {
    ATTACCA_CAUSE_GAME = 0,
    ATTACCA_CAUSE_START = 1,
    ATTACCA_CAUSE_RULE = 2,
    /** A playlist or a segment named it as its `end`. */
    ATTACCA_CAUSE_END = 3,
    ATTACCA_CAUSE_NEW_SCORE = 4
};

/** Where a player is at the end of the last block rendered. Names are empty, never null, when there is none. */
typedef struct attacca_position {
    uint32_t size;
    int32_t paused;
    /** How many frames have been rendered. */
    int64_t frame;
    const char* state;
    const char* segment;
    /** From the start of the segment's bar 1; negative in a pickup. */
    double seconds;
    /** From 1; a pickup is in bar 0. These five are all 0 without a tempo. */
    int32_t bar;
    int32_t beat;
    int32_t beats_in_bar;
    double beat_fraction;
    double tempo;
    /**
     * The state that has been asked for and has not landed, and the frame on which it will. The state shows as soon as
     * the command has been sent; the frame is -1 until a block has been rendered, and when nothing is pending.
     */
    const char* pending_state;
    int64_t pending_frame;
    /** What decided the pending change, or with none the last. A line is the score's, or 0 for no rule or the default.
     */
    attacca_cause cause;
    int32_t rule_line;
    int32_t transition_line;
    const char* player;
    /** The state that the player is heading for or is in, with every command that has been sent for the next block. */
    const char* requested_state;
    /** 1 unless it has been changed. `tempo` and `seconds` are the music's own, whatever the speed. */
    double speed;
} attacca_position;

/** [any thread] That of the player "main". */
ATTACCA_API attacca_result attacca_get_position(attacca_engine* engine, attacca_position* position);
/** [any thread] That of any player. Null or empty is "main". */
ATTACCA_API attacca_result attacca_get_position_on(attacca_engine* engine, attacca_position* position,
                                                   const char* player);

/** One consistent picture of the engine at the end of the last block rendered. */
typedef struct attacca_snapshot {
    const attacca_position* position;
    /** Whether the engine has been given a score. */
    int32_t registered;
    uint32_t layer_count;
    attacca_names active_layers;
    /** What the most recent change of layers did. */
    attacca_names last_added;
    attacca_names last_removed;
    attacca_names expectations_held;
    attacca_names expectations_failed;
    attacca_names tags;
    attacca_names parameters;
    const double* parameter_values;
    /** With ATTACCA_METERS, each stem's recent peak before its bus; otherwise empty. */
    attacca_names stems;
    const float* stem_peaks;
    /** Recordings that are playing or planned, how many of them are audible, and how many there was no room for. */
    uint32_t voices;
    uint32_t voices_heard;
    uint64_t voices_refused;
    /** Bytes of audio: as loaded, being decoded ahead, and cached. */
    uint64_t memory;
    /** Pages of up to 4,096 frames that the render call decoded itself because no worker had. They cost time, not
     * sound. */
    uint64_t late_reads;
    uint64_t lost_events;
    /** How often a stem that streams fell silent because the disk was late, and how many reads failed or were damaged.
     */
    uint64_t dropouts;
    uint64_t failed_reads;
    /** The position of each player, "main" first. */
    const attacca_position* const* players;
    uint32_t player_count;
    /** The states that are pushed, player by player and oldest first. */
    attacca_names pushed;
} attacca_snapshot;

/** [any thread] */
ATTACCA_API attacca_result attacca_snapshot_take(attacca_engine* engine, const attacca_snapshot** snapshot);
/** [any thread] As JSON, for hosts in other languages: the position's fields, players, layers, tags, parameters and
 * peaks. */
ATTACCA_API attacca_result attacca_snapshot_describe(const attacca_snapshot* snapshot, char** json);
/** [owner] */
ATTACCA_API void attacca_snapshot_free(const attacca_snapshot* snapshot);

#ifdef __cplusplus
}
#endif

#endif
