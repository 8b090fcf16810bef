#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "commands.hpp"
#include "terminal.hpp"

namespace {

using cli::Options;

CLI::App& score_command(CLI::App& app, const char* name, const char* job, Options& options) {
    CLI::App& command = *app.add_subcommand(name, job);
    command.add_option("SCORE", options.score, "The score, a TOML file")->required();
    return command;
}

void add_engine_options(CLI::App& command, Options& options) {
    const CLI::Validator length{[](const std::string& text) {
                                    double seconds = 0;
                                    const bool fits =
                                        CLI::detail::lexical_cast(text, seconds) && seconds > 0 && seconds <= 1e6;
                                    return fits ? "" : "must be more than 0 and at most 1000000";
                                },
                                ""};
    command.add_option("--cues", options.cues, "A cue file: what a game would call, and when")->type_name("FILE");
    command.add_option("--seconds", options.seconds, "How long to go on")->check(length)->type_name("N");
    command.add_option("--rate", options.rate, "Output rate in Hz")
        ->check(CLI::Range(8000, 384000))
        ->capture_default_str();
    command.add_option("--block", options.block, "Frames in a render call")
        ->check(CLI::Range(1, 32768))
        ->capture_default_str();
    command.add_option("--seed", options.seed, "Decides every random choice")->capture_default_str();
    command.add_option("--cache", options.cache, "Megabytes of decoded audio to keep")
        ->check(CLI::Range(0, 1000000))
        ->capture_default_str();
}

int run(int count, char** arguments) {
    Options options;
    CLI::App app{"Attacca plays adaptive music: a score says how stems follow a game. Try 'attacca demo'.", "attacca"};
    app.set_version_flag("--version", std::string{"attacca "} + attacca_version());
    app.require_subcommand(0, 1);

    CLI::App& demo =
        *app.add_subcommand("demo", "Play the built-in score, or with no sound device write attacca-demo.wav");
    demo.add_option("-o,--output", options.output, "Write the tour to this file instead of playing it")
        ->type_name("FILE");
    demo.callback([&] { cli::demo(options); });

    CLI::App& play = score_command(app, "play", "Play on the sound device, steered by keys or cues", options);
    add_engine_options(play, options);
    play.add_option("--record", options.record, "Write what was played as a cue file")->type_name("FILE");
    play.callback([&] { cli::play(options); });

    CLI::App& render = score_command(app, "render", "Render to a file", options);
    render
        .add_option("-o,--output", options.output, "A .wav, .flac or .ogg file, or - for raw floats on standard output")
        ->required()
        ->type_name("FILE");
    add_engine_options(render, options);
    render.add_option("--events", options.events, "Write beats, bars and changes as JSON Lines")->type_name("FILE");
    render.callback([&] { cli::render(options); });

    CLI::App& check = score_command(app, "check", "Validate a score, its audio and its expectations", options);
    check.add_flag("--json", options.json, "Print the findings and the score's contract as JSON");
    check.callback([&] { cli::check(options); });

    CLI::App& layers =
        score_command(app, "layers", "Resolve the layers of a state, or show the table of all states", options);
    CLI::Option* state = layers.add_option("--state", options.state, "The state")->type_name("NAME");
    layers.add_option("--set", options.settings, "A parameter's value")
        ->type_name("NAME=VALUE")
        ->needs(state)
        ->allow_extra_args(false);
    layers.add_option("--tag", options.tags, "A tag that is set")
        ->type_name("TAG")
        ->needs(state)
        ->allow_extra_args(false);
    layers.add_flag("--json", options.json, "Print JSON");
    layers.callback([&] { cli::layers(options); });

    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : cli::wrong_call;
    }
    if (app.get_subcommands().empty()) {
        fmt::print(stderr, "{}", app.help());
        return cli::wrong_call;
    }
    if (std::fflush(stdout) != 0) throw cli::Failure{"cannot write to standard output"};
    return 0;
}

}  // namespace

int main(int count, char** arguments) {
    try {
        return run(count, arguments);
    } catch (const std::exception& error) {
        if (*error.what() != '\0') std::fprintf(stderr, "attacca: error: %s\n", cli::printable(error.what()).c_str());
        const auto* failure = dynamic_cast<const cli::Failure*>(&error);
        return failure != nullptr ? failure->status : cli::faulty_input;
    }
}
