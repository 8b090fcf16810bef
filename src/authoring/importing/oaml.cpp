#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <pugixml.hpp>

#include "authoring/importing/importers.hpp"
#include "authoring/project.hpp"
#include "base/text.hpp"

namespace attacca::authoring {
namespace {

constexpr int intro_type = 1;
constexpr int end_type = 3;
constexpr int conditional_type = 4;
constexpr int main_loop_condition = 2;
constexpr double far = 1e6;

double number_in(pugi::xml_node node, const char* name, double otherwise = 0) {
    return std::clamp(parse_number(trimmed(node.child_value(name))).value_or(otherwise), -far, far);
}

// A condition of OAML's: a parameter, and the whole numbers for which it holds.
struct When {
    std::string parameter;
    double low = -far;
    double high = far;
    auto operator<=>(const When&) const = default;
};

When condition_of(pugi::xml_node audio) {
    const double id = number_in(audio, "condId");
    if (id == 0) return {};
    const std::string parameter =
        id == 1 ? "tension" : (id == main_loop_condition ? "main_loop" : std::format("condition_{:g}", id));
    const double value = number_in(audio, "condValue");
    // The tests are: equal, greater, less, and between.
    const std::array<When, 4> tests{{{parameter, value, value},
                                     {parameter, value + 1, far},
                                     {parameter, -far, value - 1},
                                     {parameter, value, std::max(value, number_in(audio, "condValue2"))}}};
    return tests[static_cast<std::size_t>(std::clamp(number_in(audio, "condType"), 0.0, 3.0))];
}

std::string test_of(const When& when) {
    return table_of({{when.parameter,
                      list_of({number(std::clamp(when.low, -far, far)), number(std::clamp(when.high, -far, far))})}});
}

struct Audio {
    std::string segment;
    pugi::xml_node node;
};

class OamlImporter {
public:
    explicit OamlImporter(Import& import) : import_(import) {}

    void add_track(pugi::xml_node track) {
        const std::string name = track.child_value("name");
        note_unknown(track, "name audio group subgroup", "volume fadeIn fadeOut xfadeIn xfadeOut");
        if (!track.child("group").empty())
            import_.lose(std::format("the groups of '{}'; the game picks among states", name));
        if (std::string_view{track.attribute("type").value()} == "sfx") return add_sounds(track);
        std::vector<std::string> intros;
        std::string outro;
        std::map<When, std::vector<Audio>> loops;
        std::map<When, std::vector<Audio>> conditionals;
        for (const pugi::xml_node audio : track.children("audio")) {
            const double type = number_in(audio, "type");
            const std::string segment = add_segment(audio);
            if (segment.empty()) continue;
            const When when = condition_of(audio);
            if (type == intro_type) {
                intros.push_back(in_quotes(segment));
            } else if (type == end_type) {
                if (!outro.empty())
                    import_.lose(std::format("the end clip '{}': only the last of a track plays", outro));
                outro = segment;
            } else if (type == conditional_type && !when.parameter.empty()) {
                conditionals[when].push_back({segment, audio});
            } else {
                loops[when.parameter == "main_loop" ? when : When{}].push_back({segment, audio});
            }
        }
        add_states(track, intros, loops, conditionals, outro);
    }

    void finish() {
        for (const std::string& parameter : parameters_) {
            import_.states.open("parameters", parameter);
            import_.states.put("range", list_of({number(-far), number(far)}));
        }
        if (parameters_.contains("tension"))
            import_.lose("the way that tension decays by itself; the game sets it, and 'fall' can smooth it");
    }

private:
    void note_unknown(pugi::xml_node node, std::string_view known, std::string_view numbers) {
        for (const pugi::xml_node child : node.children()) {
            const auto among = [&](std::string_view names) {
                return std::ranges::count(split(names, ' '), std::string_view{child.name()}) > 0;
            };
            if (child.type() != pugi::node_element || among(known)) continue;
            const std::string_view text = trimmed(child.child_value());
            if (!among(numbers)) {
                import_.lose(std::format("the element <{}>", child.name()));
            } else if (!text.empty() && !parse_number(text)) {
                import_.lose(std::format("the <{}> of '{}': '{}' is not a number such as 0.5", child.name(),
                                         node.child_value("name"), text));
            }
        }
    }

    void put_gain(pugi::xml_node audio) {
        if (const double volume = number_in(audio.parent(), "volume", 1) * number_in(audio, "volume", 1); volume != 1)
            import_.music.put("gain", level_text(20 * std::log10(std::max(volume, 1e-6))));
    }

    [[nodiscard]] std::string path_of(pugi::xml_node file) const {
        return in_quotes(import_.from_score(path_beside(import_.source, trimmed(file.child_value()))));
    }

    void add_sounds(pugi::xml_node track) {
        for (const pugi::xml_node audio : track.children("audio")) {
            note_unknown(audio, "name filename type", "volume");
            if (audio.child("filename").empty()) continue;
            import_.music.open("stingers", stinger_names_.claim(audio.child_value("name")));
            import_.music.put("file", path_of(audio.child("filename")));
            put_gain(audio);
        }
    }

    std::string add_segment(pugi::xml_node audio) {
        note_unknown(audio, "name filename",
                     "type volume bpm beatsPerBar bars minMovementBars randomChance playOrder condId "
                     "condType condValue condValue2 xfadeIn xfadeOut");
        if (audio.child("filename").empty()) return "";
        const std::string name = import_.music_names.claim(audio.child_value("name"));
        ScoreText& text = import_.music;
        text.open("segments", name);
        if (const double tempo = number_in(audio, "bpm"); tempo > 0) {
            text.put("tempo", number(tempo));
            if (const double beats = number_in(audio, "beatsPerBar", 4); beats != 4 && beats > 0)
                text.put("meter", in_quotes(std::format("{:g}/4", beats)));
            if (number_in(audio, "bars") > 0) text.put("bars", number(number_in(audio, "bars")));
        }
        put_gain(audio);
        text.open("segments", name, "stems");
        Names stems;
        for (const pugi::xml_node file : audio.children("filename")) {
            const double chance = file.attribute("randomChance").as_double(-1);
            text.put(stems.claim(file.attribute("layer").as_string("main")),
                     chance >= 0 && chance < 100 ? table_of({{"file", path_of(file)}, {"chance", number(chance / 100)}})
                                                 : path_of(file));
        }
        return name;
    }

    std::string add_playlist(const std::string& wanted, const std::vector<std::string>& items, bool random) {
        const std::string name = import_.music_names.claim(wanted);
        import_.music.open("playlists", name);
        import_.music.put("items", list_of(items));
        if (random) import_.music.put("order", in_quotes("random"));
        return name;
    }

    std::string music_for(const std::string& state, std::vector<Audio> loops) {
        if (loops.size() == 1) return loops.front().segment;
        const auto order = [](const Audio& each) { return number_in(each.node, "playOrder"); };
        const bool ordered = std::ranges::count(loops, 0, order) == 0;
        if (ordered) std::ranges::stable_sort(loops, {}, order);
        std::vector<std::string> items;
        for (const Audio& each : loops) {
            const double chance = std::min(number_in(each.node, "randomChance"), 99.0);
            if (chance > 0) import_.lose(std::format("the exact chance of '{}', which is now a weight", each.segment));
            items.push_back(
                chance > 0 ? table_of({{"play", in_quotes(each.segment)}, {"weight", number(chance / (100 - chance))}})
                           : in_quotes(each.segment));
        }
        return add_playlist(state + "_loops", items, !ordered);
    }

    void add_rule(const std::vector<std::string>& from, const std::string& test, const std::string& to) {
        if (from.empty()) return;
        import_.transitions.open("rules");
        import_.transitions.put("from", names_list(from));
        import_.transitions.put("when", test);
        import_.transitions.put("to", in_quotes(to));
    }

    void add_transition(const std::vector<std::string>& from, const std::vector<std::string>& to, const std::string& at,
                        double in_ms, double out_ms) {
        if (from.empty() || to.empty()) return;
        import_.transitions.open("transitions");
        import_.transitions.put("from", names_list(from));
        import_.transitions.put("to", names_list(to));
        import_.transitions.put("at", in_quotes(at));
        import_.transitions.put("fade_in", seconds_text(std::max(in_ms, 0.0) / 1000));
        import_.transitions.put("fade_out", seconds_text(std::max(out_ms, 0.0) / 1000));
    }

    // Each value of the main loop's condition is a state, and so is each conditional loop. Rules choose among them.
    void add_states(pugi::xml_node track, const std::vector<std::string>& intros,
                    std::map<When, std::vector<Audio>> loops, const std::map<When, std::vector<Audio>>& conditionals,
                    const std::string& outro) {
        const std::string title = track.child_value("name");
        if (loops.empty()) return import_.lose(std::format("the track '{}', which has no main loop", title));
        if (const auto always = loops.size() > 1 ? loops.extract(When{}) : decltype(loops)::node_type{}) {
            for (auto& [when, list] : loops) list.insert(list.end(), always.mapped().begin(), always.mapped().end());
        }
        std::vector<std::string> mains;
        std::vector<std::string> others;
        std::vector<std::pair<When, std::string>> tests;
        const auto add_state = [&](const When& when, const std::vector<Audio>& list, std::vector<std::string>& kind) {
            const std::string state =
                import_.state_names.claim(mains.empty() ? title
                                                        : std::format("{}_{}_{:g}", title, when.parameter,
                                                                      when.low > -far ? when.low : when.high));
            std::string music = music_for(state, list);
            if (mains.empty() && !intros.empty()) {
                const std::string intro =
                    intros.size() > 1 ? in_quotes(add_playlist(state + "_intros", intros, true)) : intros.front();
                music = add_playlist(state + "_with_intro",
                                     {intro, table_of({{"play", in_quotes(music)}, {"repeat", in_quotes("forever")}})},
                                     false);
                if (loops.size() + conditionals.size() > 1)
                    import_.lose(
                        std::format("that the intro of '{}' is heard only once: it now comes with each return to '{}'",
                                    title, state));
            }
            import_.states.open("states", state);
            import_.states.put("play", in_quotes(music));
            kind.push_back(state);
            if (!when.parameter.empty()) parameters_.insert(when.parameter);
            if (!when.parameter.empty()) tests.emplace_back(when, state);
        };
        for (const auto& [when, list] : loops) add_state(when, list, mains);
        for (const auto& [when, list] : conditionals) add_state(when, list, others);
        if (import_.start.empty()) import_.start = mains.front();

        const pugi::xml_node first = loops.begin()->second.front().node;
        const auto fade = [&](const char* key) { return number_in(first, key, number_in(track, key)); };
        const bool counted = std::ranges::all_of(track.children("audio"),
                                                 [](pugi::xml_node audio) { return number_in(audio, "bpm") > 0; });
        if (!counted && number_in(first, "minMovementBars") > 0)
            import_.lose(std::format("the minMovementBars of '{}', because some of its audio has no bpm", title));
        const double bars = counted ? number_in(first, "minMovementBars") : 0;
        const std::string movement = bars >= 1 ? std::format("{:.0f} bars", bars) : "now";
        if (mains.size() > 1) add_transition(mains, mains, "end", fade("xfadeIn"), fade("xfadeOut"));
        std::vector<std::string> all = mains;
        all.insert(all.end(), others.begin(), others.end());
        add_transition(all, others, movement, fade("xfadeIn"), fade("xfadeOut"));
        add_transition(others, mains, movement, fade("xfadeIn"), fade("xfadeOut"));
        for (const auto& [when, state] : tests) {
            const bool is_main = std::ranges::count(mains, state) > 0;
            std::vector<std::string> from = mains;
            std::erase(from, state);
            add_rule(from, test_of(when), state);
            if (!is_main) add_rule({state}, table_of({{"not", test_of(when)}}), mains.front());
        }

        const std::string stopped = import_.state_names.claim(title + "_stopped");
        import_.states.open("states", stopped);
        add_transition({stopped}, all, "now", number_in(track, "fadeIn"), 0);
        add_transition(all, {stopped}, outro.empty() ? "now" : "end", 0,
                       outro.empty() ? number_in(track, "fadeOut") : 0);
        if (!outro.empty()) import_.transitions.put("via", in_quotes(outro));
        if (number_in(track, "fadeIn") > 0)
            import_.lose(std::format("the fadeIn of '{}' as the start state; it applies after '{}'", title, stopped));
    }

    Import& import_;
    Names stinger_names_;
    std::set<std::string> parameters_;
};

}  // namespace

Result<> import_oaml(std::string_view text, Import& import) {
    pugi::xml_document document;
    if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size()); !parsed) {
        const auto line = std::ranges::count(text.substr(0, static_cast<std::size_t>(parsed.offset)), '\n') + 1;
        // In any other encoding, the offset is into pugixml's own copy of the text.
        const Place place = parsed.encoding == pugi::encoding_utf8 ? Place{static_cast<int>(line), 1} : Place{};
        return fail_at(import.source, "this is not sound XML: " + lower_case(parsed.description()), place);
    }
    // Older files have no <project> round their tracks.
    const pugi::xml_node project = document.child("project").empty() ? document.root() : document.child("project");
    if (project.child("track").empty()) return fail_at(import.source, "it holds no OAML <track>");
    OamlImporter importer{import};
    for (const pugi::xml_node track : project.children("track")) importer.add_track(track);
    importer.finish();
    return {};
}

}  // namespace attacca::authoring
