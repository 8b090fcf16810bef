/* Renders ten seconds of a score that changes state after four, as raw 48 kHz stereo floats:
 *   attacca-minimal examples/action/score.toml combat | aplay -f FLOAT_LE -c 2 -r 48000 */
#include <attacca/attacca.h>
#include <stdio.h>

static int failed(void) {
    fprintf(stderr, "%s\n", attacca_last_error());
    return 1;
}

int main(int argc, char** argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s SCORE STATE > music.raw\n", argv[0]);
        return 2;
    }
    attacca_score* score = NULL;
    attacca_engine* engine = NULL;
    if (attacca_score_load(argv[1], NULL, &score, NULL) != ATTACCA_OK) return failed();
    if (attacca_engine_create(NULL, score, &engine) != ATTACCA_OK) return failed();
    attacca_score_free(score);

    for (int block = 0; block < 1000; ++block) {
        if (block == 400 && attacca_set_state(engine, argv[2]) != ATTACCA_OK) return failed();

        float samples[2 * 480];
        attacca_render(engine, samples, 480); /* In a game, this line is the audio callback. */
        fwrite(samples, sizeof samples, 1, stdout);

        attacca_event event = {.size = sizeof event};
        while (attacca_poll_event(engine, &event) == ATTACCA_OK && event.type != ATTACCA_EVENT_NONE) {
            if (event.type == ATTACCA_EVENT_STATE)
                fprintf(stderr, "frame %lld: %s\n", (long long)event.frame, event.name);
        }
    }
    attacca_engine_destroy(engine);
    return 0;
}
