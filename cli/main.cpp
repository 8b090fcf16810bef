#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <print>

#include "commands.hpp"
#include "terminal.hpp"

namespace {

using cli::Options;

CLI::App& score_command(CLI::App& app, const char* name, const char* job, Options& options) {
    CLI::App& command = *app.add_subcommand(name, job);
    command.add_option("SCORE", options.score, "A score, or a bank")->required();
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

// The words are in the order of the enum.
template <class Enum>
CLI::Option* add_choice(CLI::App& command, const char* flag, Enum& value, const char* help,
                        const std::vector<std::string>& words) {
    const auto choose = [&value, words](const std::string& word) {
        value = static_cast<Enum>(std::ranges::find(words, word) - words.begin());
    };
    return command.add_option_function<std::string>(flag, choose, help)
        ->check(CLI::IsMember(words))
        ->default_str(words.front());
}

CLI::Option* add_codec_options(CLI::App& command, Options& options) {
    command.add_option("--quality", options.packing.quality, "For vorbis and light; the default is 5")
        ->check(CLI::Range(0, 10))
        ->type_name("N");
    return add_choice(command, "--codec", options.packing.codec, "Transcode the audio",
                      {"keep", "flac", "vorbis", "light"});
}

void add_composers_tools(CLI::App& app, Options& options) {
    CLI::App& init = *app.add_subcommand("init", "Write DIR/score.toml for the audio found there");
    init.add_option("DIR", options.score, "The folder")->required();
    init.callback([&] { cli::init(options); });

    CLI::App& import = *app.add_subcommand("import", "Convert a Godot .tres or an OAML .defs");
    import.add_option("FILE", options.score, "The file to convert")->required();
    import.add_option("-o,--output", options.output, "The score to write")->required()->type_name("SCORE");
    import.callback([&] { cli::import_score(options); });

    CLI::App& schema =
        *app.add_subcommand("schema", "Print the score's JSON Schema, with which an editor completes a score");
    schema.add_option("-o,--output", options.output, "Write it to this file")->type_name("FILE");
    schema.callback([&] { cli::schema(options); });

    CLI::App& audit = score_command(
        app, "audit", "Render every seam and change, and report what a listener would object to", options);
    audit.add_flag("--json", options.json, "Print JSON");
    audit.add_option("--html", options.output, "Also write a page with waveforms and excerpts")->type_name("FILE");
    audit.callback([&] { cli::audit(options); });

    CLI::App& pack = score_command(app, "pack", "Write one file to ship", options);
    pack.add_option("-o,--output", options.output, "The bank to write")->required()->type_name("BANK");
    add_codec_options(pack, options);
    add_choice(pack, "--stream", options.packing.streaming, "Whether audio stays on disk; auto is for banks over 64 MB",
               {"auto", "always", "never"});
    pack.add_flag("--permissive", options.packing.permissive, "For a runtime with no LGPL code: MP3 becomes FLAC");
    pack.callback([&] { cli::pack(options); });
}

void add_pages(CLI::App& app, Options& options) {
    CLI::App& studio = score_command(app, "studio", "Hear and see a score in the browser while you edit it", options);
    studio.add_option("--port", options.port, "The default is any that is free")
        ->check(CLI::Range(0, 65535))
        ->type_name("N");
    studio.add_flag("--no-browser", options.no_browser, "Only print the page's address");
    studio.callback([&] { cli::studio(options); });

    CLI::App& share = score_command(app, "share", "Write one page that plays the score in any browser", options);
    share.add_option("-o,--output", options.output, "The page to write")->required()->type_name("FILE");
    CLI::Option* codec = add_codec_options(share, options)->default_str("vorbis");
    share.callback([&options, codec] {
        if (codec->empty()) options.packing.codec = attacca::authoring::PackOptions::Codec::vorbis;
        cli::share(options);
    });
}

int run(std::vector<std::string> arguments) {
    Options options;
    CLI::App app{"Attacca plays adaptive music: a score says how stems follow a game. Try 'attacca demo'.", "attacca"};
    app.set_version_flag("--version", std::string{"attacca "} + attacca_version());
    app.require_subcommand(0, 1);
    app.allow_windows_style_options(false);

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

    add_composers_tools(app, options);
    add_pages(app, options);

    try {
        std::ranges::reverse(arguments);
        app.parse(arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : cli::wrong_call;
    }
    if (app.get_subcommands().empty()) {
        std::print(stderr, "{}", app.help());
        return cli::wrong_call;
    }
    if (std::fflush(stdout) != 0) throw cli::Failure{"cannot write to standard output"};
    return 0;
}

}  // namespace

int main(int count, char** arguments) {
    try {
        return run(cli::start_program(count, arguments));
    } catch (const std::exception& error) {
        if (*error.what() != '\0') std::fprintf(stderr, "attacca: error: %s\n", cli::printable(error.what()).c_str());
        const auto* failure = dynamic_cast<const cli::Failure*>(&error);
        return failure != nullptr ? failure->status : cli::faulty_input;
    }
}
