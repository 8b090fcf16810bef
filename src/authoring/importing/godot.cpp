#include <algorithm>
#include <filesystem>
#include <format>

#include "authoring/importing/godot_resources.hpp"
#include "authoring/importing/importers.hpp"
#include "authoring/project.hpp"
#include "codec/shared_clips.hpp"

namespace attacca::authoring {
namespace {

using nlohmann::json;

// Godot's own limit for clips, streams and items.
constexpr int most_parts = 64;

// A stream, once it is in the score.
struct Converted {
    // Empty for silence.
    std::string name;
    bool is_playlist = false;
    bool has_tempo = false;
};

struct StemFile {
    GodotResource file;
    double decibels = 0;
};

std::string title_of(const std::string& path) { return utf8_path(native_path(path).stem()); }

class GodotImporter {
public:
    explicit GodotImporter(Import& import) : import_(import), project_(import.source) {}

    void run(const GodotResource& main) {
        for (const std::string& node : main.other_players)
            import_.lose(std::format("the stream of the node '{}'; save it as a .tres, and import that", node));
        if (main.type == "AudioStreamInteractive") return add_clips(main);
        import_.start = import_.state_names.claim(title_of(import_.source));
        const Converted music = convert(main, import_.start, "", 0);
        import_.states.open("states", import_.start);
        if (!music.name.empty()) import_.states.put("play", in_quotes(music.name));
    }

private:
    void lose(const GodotResource& stream, const std::string& where) {
        if (stream.type == "ring") return import_.lose(std::format("that a stream in '{}' holds itself", stream.path));
        import_.lose(stream.type == "missing"
                         ? std::format("in '{}', the resource '{}' cannot be read", where, stream.path)
                         : std::format("in '{}', an {} has no equal in a score; use its files", where, stream.type));
    }

    void gather_stems(const GodotResource& stream, double decibels, const std::string& name, std::size_t depth,
                      std::vector<StemFile>& stems) {
        if (stream.type.empty()) {
            stems.push_back({stream, decibels});
        } else if (stream.type == "AudioStreamSynchronized" && depth < limits::nesting) {
            for (int index = 0; index < stream.count("stream_count", most_parts); ++index) {
                gather_stems(project_.follow(stream, std::format("stream_{}/stream", index)),
                             decibels + stream.number(std::format("stream_{}/volume", index)), name, depth + 1, stems);
            }
        } else if (stream.type != "none") {
            lose(stream, name);
        }
    }

    // What the first file's import settings say. Returns whether they give a tempo.
    bool put_timing(const GodotResource& file, const std::string& name, bool once) {
        ScoreText& text = import_.music;
        if (file.values.empty())
            import_.lose(
                std::format("the loop and tempo of '{}': it has no .import file", import_.from_score(file.path)));
        const double tempo = file.number("bpm");
        const double mode = file.number("edit/loop_mode", -1);
        if (tempo > 0) text.put("tempo", number(tempo));
        if (const double beats = file.number("bar_beats", 4); tempo > 0 && beats != 4)
            text.put("meter", in_quotes(std::format("{:g}/4", beats)));
        if (tempo > 0 && file.number("beat_count") > 0)
            text.put("length", in_quotes(std::format("{:g} beats", file.number("beat_count"))));
        // A WAV's loop mode is 0 for the file's own loop, 1 for none, and 2 for forward.
        const bool own_loop = mode == 0 && open_clip(open_on_disk, file.path)
                                               .transform([](const auto& clip) { return clip->facts.loop.has_value(); })
                                               .value_or(false);
        if (mode > 2) import_.lose(std::format("'{}' loops backward or to and fro; it now loops forward", name));
        if (once || !(mode < 0 ? file.number("loop", 1) != 0 : own_loop || mode >= 2)) {
            text.put("loop", "false");
        } else if (mode >= 2) {
            if (file.number("edit/loop_end") > 0)
                text.put("length", in_quotes(std::format("{:.0f} samples", file.number("edit/loop_end"))));
            if (file.number("edit/loop_begin") > 0)
                text.put("loop_start", in_quotes(std::format("{:.0f} samples", file.number("edit/loop_begin"))));
        } else if (file.number("loop_offset") > 0) {
            text.put("loop_start", seconds_text(file.number("loop_offset")));
        }
        if (file.number("edit/trim") + file.number("edit/normalize") > 0)
            import_.lose(std::format("the trimming or normalising of '{}' on import", name));
        return tempo > 0;
    }

    Converted add_segment(const GodotResource& stream, const std::string& wanted, const std::string& end, bool once) {
        std::vector<StemFile> stems;
        gather_stems(stream, 0, wanted, 0, stems);
        if (stems.empty()) return {};
        const std::string name = import_.music_names.claim(wanted);
        ScoreText& text = import_.music;
        text.open("segments", name);
        if (stream.type.empty()) text.put("file", in_quotes(import_.from_score(stream.path)));
        const bool has_tempo = put_timing(stems.front().file, name, once || !end.empty());
        if (!end.empty()) text.put("end", in_quotes(end));
        if (stream.type.empty()) return {name, false, has_tempo};
        text.open("segments", name, "stems");
        Names stem_names;
        for (const auto& [file, decibels] : stems) {
            const std::string path = in_quotes(import_.from_score(file.path));
            text.put(
                stem_names.claim(title_of(file.path)),
                decibels == 0 ? path : table_of({{"file", path}, {"gain", level_text(decibels)}}),
                decibels <= -60 ? "off, as in Godot; drop the gain and let a state's 'mix' or a layer decide" : "");
        }
        return {name, false, has_tempo};
    }

    Converted convert(const GodotResource& stream, const std::string& wanted, const std::string& end,
                      std::size_t depth) {
        if (stream.type != "AudioStreamPlaylist" || depth + 1 >= limits::nesting)
            return add_segment(stream, wanted, end, depth > 0);
        std::vector<std::string> items;
        bool has_tempo = true;
        for (int index = 0; index < stream.count("stream_count", most_parts); ++index) {
            const GodotResource part = project_.follow(stream, std::format("stream_{}", index));
            const Converted item = convert(
                part, part.type.empty() ? title_of(part.path) : std::format("{}_{}", wanted, index + 1), "", depth + 1);
            if (item.name.empty()) continue;
            items.push_back(in_quotes(item.name));
            has_tempo = has_tempo && item.has_tempo;
        }
        if (items.empty()) return {};
        const std::string name = import_.music_names.claim(wanted);
        ScoreText& text = import_.music;
        text.open("playlists", name);
        text.put("items", list_of(items));
        if (stream.number("shuffle") != 0) text.put("order", in_quotes("shuffle"));
        if (!end.empty()) text.put("end", in_quotes(end));
        if (end.empty() && stream.number("loop", 1) == 0) text.put("loop", "false");
        if (const double fade = stream.number("fade_time", 0.3); fade > 0)
            import_.lose(std::format("the {:g} s fade_time of '{}': each item's tail now rings out whole", fade, name));
        return {name, true, has_tempo};
    }

    void add_clips(const GodotResource& main) {
        const int count = main.count("clip_count", most_parts);
        for (int index = 0; index < count; ++index) {
            const json name = main.values.value(std::format("clip_{}/name", index), json{});
            states_.push_back(import_.state_names.claim(name.is_string() && !name.get<std::string>().empty()
                                                            ? name.get<std::string>()
                                                            : std::format("clip_{}", index)));
        }
        for (int index = 0; index < count; ++index) {
            const std::string& state = states_[static_cast<std::size_t>(index)];
            const auto key = [&](const char* part) { return std::format("clip_{}/{}", index, part); };
            const std::string next =
                main.number(key("auto_advance")) == 1 ? state_at(main.number(key("next_clip"))) : "";
            if (main.number(key("auto_advance")) == 2)
                import_.lose(
                    std::format("'{}' returns to the clip that was held; have the game ask for that state", state));
            clips_.push_back(convert(project_.follow(main, key("stream")), state, next == state ? "" : next, 0));
            import_.states.open("states", state);
            if (!clips_.back().name.empty()) import_.states.put("play", in_quotes(clips_.back().name));
        }
        import_.start = state_at(main.number("initial_clip"));

        const json transitions = main.values.value("_transitions", json::object());
        for (const auto& [key, values] : transitions.items()) {
            const json pair = json::parse(key, nullptr, false);
            const json ends = pair.is_object() ? pair.value("with", json{}) : json{};
            if (!ends.is_array() || ends.size() != 2 || !ends[0].is_number() || !ends[1].is_number() ||
                !values.is_object())
                continue;
            ways_[{std::max(ends[0].get<double>(), -1.0), std::max(ends[1].get<double>(), -1.0)}] =
                GodotResource{"", "", values};
        }
        // What Godot does when no transition is given.
        ways_.try_emplace(
            {-1, -1}, GodotResource{"", "", {{"from_time", 1}, {"to_time", 1}, {"fade_mode", 4}, {"fade_beats", 1}}});
        add_transitions();
    }

    [[nodiscard]] std::string state_at(double index) const {
        return index >= 0 && index < static_cast<double>(states_.size()) ? states_[static_cast<std::size_t>(index)]
                                                                         : "";
    }

    // Godot leaves a clip that has no tempo at once, so it cannot share the others' transitions from any clip.
    void name_ways_from_uncounted_clips() {
        import_.settings.put("tempo", "60", "for clips with none: Godot counts their beats as seconds");
        for (const auto& [ends, way] : std::map{ways_}) {
            for (std::size_t from = 0; ends.first < 0 && ends.second >= 0 && from < clips_.size(); ++from) {
                const auto index = static_cast<double>(from);
                if (!clips_[from].has_tempo) ways_.try_emplace({index, ends.second}, way);
            }
        }
        for (std::size_t from = 0; from < clips_.size(); ++from) {
            if (!clips_[from].has_tempo) ways_.try_emplace({static_cast<double>(from), -1}, ways_.at({-1, -1}));
        }
    }

    void add_transitions() {
        // Godot prefers a transition from a clip to one into a clip, and a score the other way, so where both apply the
        // pair is named.
        for (const auto& [ends, way] : std::map{ways_}) {
            for (std::size_t to = 0; ends.first >= 0 && ends.second < 0 && to < states_.size(); ++to) {
                const auto index = static_cast<double>(to);
                if (index != ends.first && ways_.contains({-1, index})) ways_.try_emplace({ends.first, index}, way);
            }
        }
        const auto uncounted = [](const Converted& clip) { return !clip.name.empty() && !clip.has_tempo; };
        if (std::ranges::any_of(clips_, &Converted::has_tempo) && std::ranges::any_of(clips_, uncounted))
            name_ways_from_uncounted_clips();
        for (const auto& [ends, way] : ways_) {
            const std::string from = state_at(ends.first);
            const std::string to = state_at(ends.second);
            if ((ends.first >= 0 && from.empty()) || (ends.second >= 0 && to.empty()) || (!from.empty() && from == to))
                continue;
            import_.transitions.open("transitions");
            if (!from.empty()) import_.transitions.put("from", in_quotes(from));
            if (!to.empty()) import_.transitions.put("to", in_quotes(to));
            // A clip that is only silence may have no tempo, and need none.
            const bool counted = from.empty() ? std::ranges::any_of(clips_, &Converted::has_tempo)
                                              : clips_[static_cast<std::size_t>(ends.first)].has_tempo;
            put_transition(way, std::format("from '{}' to '{}'", from.empty() ? "*" : from, to.empty() ? "*" : to),
                           counted);
        }
    }

    void put_transition(const GodotResource& way, const std::string& where, bool counted) {
        ScoreText& text = import_.transitions;
        const int from_time = way.count("from_time", 3);
        const int to_time = way.count("to_time", 2);
        const bool on_grid = from_time == 1 || from_time == 2;
        text.put("at",
                 in_quotes(std::array{"now", "beat", "bar",
                                      "end"}[on_grid && !counted ? 0U : static_cast<std::size_t>(from_time)]),
                 on_grid && !counted ? "with no tempo, Godot changes at once too" : "");
        text.put("enter", in_quotes(std::array{"same", "start", "resume"}[static_cast<std::size_t>(to_time)]));
        // The modes are: none, in, out, both, and automatic.
        int mode = way.count("fade_mode", 4);
        if (mode == 4) mode = to_time == 1 ? 2 : 3;
        const double beats = way.number("fade_beats");
        const std::string fade = beats <= 0 ? "0" : in_quotes(std::format("{:g} {}", beats, counted ? "beats" : "s"));
        text.put("fade_in", mode % 2 == 1 ? fade : "0");
        text.put("fade_out", mode >= 2 ? fade : "0");
        if (way.number("hold_previous") != 0)
            import_.lose(
                std::format("the transition {} holds the previous clip; enter = \"resume\" comes closest", where));
        if (way.number("use_filler_clip") == 0 || state_at(way.number("filler_clip")).empty()) return;
        const Converted& filler = clips_[static_cast<std::size_t>(way.number("filler_clip"))];
        if (filler.name.empty() || filler.is_playlist)
            return import_.lose(std::format("the filler of the transition {}, which is not one segment", where));
        text.put("via", in_quotes(filler.name));
    }

    Import& import_;
    GodotProject project_;
    std::vector<std::string> states_;
    std::vector<Converted> clips_;
    // By the clips that they lead from and to; -1 is any.
    std::map<std::pair<double, double>, GodotResource> ways_;
};

}  // namespace

Result<> import_godot(std::string_view text, Import& import) {
    return GodotProject::main_resource(text, import.source).transform([&](const GodotResource& main) {
        GodotImporter{import}.run(main);
    });
}

}  // namespace attacca::authoring
