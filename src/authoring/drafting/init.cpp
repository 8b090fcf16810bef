#include <algorithm>
#include <filesystem>
#include <format>

#include "authoring/drafting/wiring.hpp"
#include "authoring/godot_text.hpp"
#include "authoring/project.hpp"
#include "authoring/scene.hpp"
#include "authoring/workers.hpp"
#include "base/text.hpp"
#include "codec/shared_clips.hpp"

namespace attacca::authoring {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_files = 4096;
constexpr int deepest_folder = 4;

Result<std::vector<std::string>> audio_files_in(const std::string& folder) {
    constexpr std::array endings{".wav", ".wave", ".aif", ".aiff", ".aifc", ".flac", ".ogg", ".oga", ".opus", ".mp3"};
    const fs::path root = native_path(folder);
    std::vector<std::string> paths;
    std::error_code error;
    fs::recursive_directory_iterator entry{root, fs::directory_options::skip_permission_denied, error};
    for (; !error && entry != end(entry); entry.increment(error)) {
        const std::string name = utf8_path(entry->path().filename());
        const bool hidden = name.starts_with('.') || name == "__MACOSX";
        if (hidden || entry.depth() >= deepest_folder) entry.disable_recursion_pending();
        if (hidden || std::ranges::count(endings, lower_case(utf8_path(entry->path().extension()))) == 0) continue;
        paths.push_back(utf8_path(entry->path().lexically_relative(root)));
        if (paths.size() > most_files)
            return fail_at(folder, std::format("it holds more than the limit of {} audio files", most_files));
    }
    if (error) return fail_at(folder, "cannot read the folder: " + lower_case(error.message()));
    std::ranges::sort(paths);
    return paths;
}

Result<Sound> listen_to(const std::string& score_path, const std::string& path) {
    if (as_utf8(path) != path ||
        std::ranges::any_of(path, [](unsigned char byte) { return byte < ' ' || byte == '\\'; }))
        return fail("a score cannot spell its name; rename it");
    const std::string full = path_beside(score_path, path);
    return open_clip(open_on_disk, full).and_then([&](const std::shared_ptr<const Clip>& clip) -> Result<Sound> {
        if (static_cast<double>(clip->facts.frames) < limits::shortest_pass * clip->facts.rate)
            return fail("it is too short to be music");
        Result<Features> features = features_of(*clip);
        if (!features) return pass_on(features);
        const fs::path native = native_path(path);
        Sound sound{path, utf8_path(native.parent_path()), read_file_name(utf8_path(native.stem())), clip,
                    std::move(*features)};
        if (const double tempo = import_settings_of(full).value("bpm", 0.0);
            tempo >= 20 && tempo <= limits::fastest_tempo) {
            sound.tempo_in_godot = tempo;
        }
        return sound;
    });
}

// One song saved in two formats is still one song. The master is kept, and Format lists the others from best to worst.
void leave_out_copies(std::vector<Result<Sound>>& heard) {
    const auto format_of = [](const Result<Sound>& sound) { return sound->clip->format(); };
    std::map<std::string, Result<Sound>*> best;
    for (Result<Sound>& sound : heard) {
        if (!sound) continue;
        const auto [known, added] = best.try_emplace(sound->path.substr(0, sound->path.rfind('.')), &sound);
        if (added) continue;
        Result<Sound>* copy =
            format_of(sound) < format_of(*known->second) ? std::exchange(known->second, &sound) : &sound;
        *copy = fail("it is another format of a file that is in");
    }
}

// The highest peak of any segment with all its stems.
float highest_peak(const Score& score, const Progress& progress) {
    const Score resting = at_rest(score);
    const std::vector<SegmentId>& ids = resting.segments.ids();
    const std::vector<float> peaks = for_each_index(ids.size(), progress, [&](std::size_t index) {
        const Segment& segment = resting.segments[ids[index]];
        Scene scene = scene_of_segments(resting, segment, nullptr, false);
        scene.seconds = segment.pickup + segment.length + 2;
        scene.open_in(StateId{0}, 0);
        float peak = 1e-6F;
        scene.render([&](std::span<const float> samples) { peak = std::max(peak, peak_of(samples)); });
        return peak;
    });
    return std::ranges::max(peaks);
}

}  // namespace

Result<Draft> draft_for_folder(const std::string& folder, const std::string& path, const Progress& progress) {
    const auto paths = audio_files_in(folder);
    if (!paths) return pass_on(paths);
    auto heard = for_each_index(paths->size(), part_of(progress, 0, 0.6),
                                [&](std::size_t index) { return listen_to(path, (*paths)[index]); });
    leave_out_copies(heard);
    Draft draft;
    ScoreSource source{path, ""};
    std::vector<Sound> sounds;
    for (std::size_t index = 0; index < heard.size(); ++index) {
        if (!heard[index]) {
            draft.caveats.push_back(std::format("'{}' is left out: {}", (*paths)[index], heard[index].error().message));
            continue;
        }
        source.clips[heard[index]->path] = heard[index]->clip;
        sounds.push_back(std::move(*heard[index]));
    }
    if (sounds.empty()) {
        return fail_at(folder, draft.caveats.empty()
                                   ? "it holds no WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 file"
                                   : "it holds no audio that can be played; " + draft.caveats.front());
    }

    ScoreText text = wire(group_sounds(sounds), draft, part_of(progress, 0.6, 0.8));
    draft.text = with_schema(text.text());
    const auto score = try_out(draft, source);
    // A crossfade or a stinger needs some room too.
    if (const double over = score ? decibels_of(highest_peak(*score, part_of(progress, 0.8, 1))) + 3 : 0; over > 0) {
        text.open("buses", "music");
        text.put("gain", number(-std::ceil(over)),
                 std::format("measured: with every stem, the music peaks at {:+.1f} dBFS", over - 3));
    }
    if (!draft.caveats.empty()) text.comment("");
    for (const std::string& caveat : draft.caveats) text.comment(caveat);
    draft.text = with_schema(text.text());
    return draft;
}

}  // namespace attacca::authoring
