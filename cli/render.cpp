#include "render.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <fstream>
#include <nlohmann/json.hpp>
#include <print>

#include "audio_writer.hpp"
#include "session.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

// Blocks are gathered into writes of about this many frames, so the file does not depend on the block size.
constexpr std::int64_t frames_in_write = 32768;

std::string line_for(const attacca_event& event) {
    nlohmann::ordered_json line{{"frame", event.frame}, {"type", attacca_event_type_name(event.type)}};
    if (*event.name != '\0') line["name"] = event.name;
    if (std::string_view{event.player} != "main") line["player"] = event.player;
    if (event.bar > 0) line.update({{"bar", event.bar}, {"beat", event.beat}});
    return json_text(line) + '\n';
}

// False if all of it was silent.
bool render_all(const Options& options, Session& session, AudioWriter& audio, StagedFile* events, bool (*gives_up)()) {
    const std::int64_t length = session.length();
    ProgressBar progress;
    bool heard = false;
    std::vector<float> samples(2 * frames_in_write);
    for (std::int64_t first = 0; first < length; first += frames_in_write) {
        if (gives_up()) throw Failure{"interrupted; nothing was written"};
        const std::int64_t last = std::min(length, first + frames_in_write);
        const auto part = [&](std::int64_t from, std::int64_t to) {
            return std::span{samples}.subspan(static_cast<std::size_t>(2 * (from - first)),
                                              static_cast<std::size_t>(2 * (to - from)));
        };
        for (std::int64_t now = first; now < last;) {
            const std::int64_t stop = session.send_cues(now, std::min<std::int64_t>(last, now + options.block));
            if (const auto status = session.engine().render_offline(part(now, stop)); !status)
                throw Failure{std::format("{}: {}", options.score, status.message())};
            now = stop;
            if (events == nullptr) continue;
            while (const auto event = session.engine().poll_event()) events->write(line_for(*event));
        }
        heard = heard || std::ranges::any_of(part(first, last), [](float sample) { return sample != 0; });
        audio.write(part(first, last));
        progress.show(static_cast<double>(last) / static_cast<double>(length));
    }
    return heard;
}

}  // namespace

std::string rendered_wav(Options options, std::shared_ptr<const attacca::Score> score, const std::string& cues,
                         double seconds) {
    namespace fs = std::filesystem;
    struct Scratch {
        fs::path folder = fs::temp_directory_path() / unique_name();
        ~Scratch() {
            std::error_code ignored;
            fs::remove_all(folder, ignored);
        }
    } const scratch;
    fs::create_directory(scratch.folder);
    fs::permissions(scratch.folder, fs::perms::owner_all);
    options.cues = utf8_path(scratch.folder / "cues.txt");
    options.seconds = seconds;
    StagedFile cue_file{options.cues};
    cue_file.write(cues);
    cue_file.commit();

    Session session{options, ATTACCA_NO_THREAD | ATTACCA_STREAM, std::move(score)};
    const fs::path path = scratch.folder / "take.wav";
    AudioWriter audio{utf8_path(path), options.rate, session.length()};
    // The editor that may hold the studio keeps Ctrl-C for itself.
    render_all(options, session, audio, nullptr, [] { return false; });
    audio.commit();
    std::string bytes(static_cast<std::size_t>(fs::file_size(path)), '\0');
    if (!std::ifstream{path, std::ios::binary}.read(bytes.data(), std::ssize(bytes)))
        throw Failure{"cannot read the take back"};
    return bytes;
}

void render(const Options& options) {
    audio_format_of(options.output);
    const auto place_of = [](const std::string& path) {
        std::error_code ignored;
        return std::filesystem::weakly_canonical(std::filesystem::current_path() / native_path(path), ignored);
    };
    if (!options.events.empty() && place_of(options.events) == place_of(options.output)) {
        throw Failure{"the audio and the events need a file each", wrong_call};
    }
    // Rendering outruns any worker, so one thread does it all.
    Session session{options, ATTACCA_NO_THREAD | ATTACCA_STREAM};
    session.protect_inputs(options.output);
    session.protect_inputs(options.events);
    const std::int64_t length = session.length();
    if (interrupted()) return;

    AudioWriter audio{options.output, options.rate, length};
    std::optional<StagedFile> events;
    if (!options.events.empty()) events.emplace(options.events);
    const bool heard = render_all(options, session, audio, events ? &*events : nullptr, interrupted);
    if (events) events->finish();
    audio.commit();
    if (events) events->commit();
    if (heard) return;
    const bool stateless = *session.engine().position().state == '\0';
    std::println(stderr, "attacca: warning: the output is silent{}",
                 stateless ? "; the score needs a 'start', or the cues a state" : "");
}

}  // namespace cli
