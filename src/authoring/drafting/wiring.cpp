#include "authoring/drafting/wiring.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "authoring/drafting/timing.hpp"
#include "authoring/workers.hpp"
#include "base/limits.hpp"
#include "score/score.hpp"

namespace attacca::authoring {
namespace {

// A piece, once it has been written down.
struct Written {
    std::string state;
    Mood mood = Mood::none;
    Timeline timeline;
};

class Wiring {
public:
    explicit Wiring(Draft& draft) : draft_(draft) {}

    void add_piece(const Piece& piece, const std::vector<Timeline>& timelines) {
        const std::string state =
            states_.claim(piece.mood != Mood::none && follows_plan ? std::string{name_of(piece.mood)} : piece.name);
        stems_.clear();
        std::vector<std::string> body;
        body.reserve(piece.body.size());
        for (std::size_t index = 0; index < piece.body.size(); ++index)
            body.push_back(
                add_segment(piece.body[index], state, piece.body.size() > 1 ? "loop" : "", timelines[index], true));
        const auto ends_of = [&](const std::vector<Passage>& passages, const char* role) {
            std::vector<std::string> names;
            names.reserve(passages.size());
            for (const Passage& each : passages)
                names.push_back(add_segment(each, state, role, timeline_of(each, passages, &timelines.front()), false));
            return names;
        };
        const std::vector<std::string> intros = ends_of(piece.intros, "intro");
        const std::vector<std::string> outros = ends_of(piece.outros, "outro");

        std::string music = body.size() > 1 ? add_playlist(state + "_loops", quoted_all(body),
                                                           "they take turns; try order = \"shuffle\"")
                                            : body.front();
        if (!intros.empty()) {
            std::vector<std::string> items = quoted_all(intros);
            items.push_back(table_of({{"play", in_quotes(music)}, {"repeat", in_quotes("forever")}}));
            music = add_playlist(state + "_with_intro", items, "the intro is heard once");
        }
        states.open("states", state);
        states.put("play", in_quotes(music));
        add_layers(state);
        for (const std::string& outro : outros) add_outro(state, outro, timelines.front());
        written.push_back({state, piece.mood, timelines.front()});
        draft_.summary.push_back(std::format("{}: {}{}{}; {}", state, shape_of(piece),
                                             intros.empty() ? "" : ", an intro", outros.empty() ? "" : ", an outro",
                                             timelines.front().account));
    }

    void add_stinger(const StemDraft& stinger, bool on_the_beat) {
        const std::string name = stingers_.claim(stinger.name);
        segments.open("stingers", name);
        segments.put(
            "file", files_of(stinger),
            stinger.sounds.front()->name.is_sting() ? "sure: named as a sting" : "likely: it is short, and dies away");
        if (name == "victory" && follows_plan && std::ranges::count(written, Mood::victory, &Written::mood) == 0) {
            written.push_back({states_.claim(name), Mood::victory, {}});
            states.open("states", written.back().state);
            states.put("stinger", in_quotes(name), "the music stops, and the sting plays once");
        } else if (on_the_beat) {
            segments.put("at", in_quotes("beat"));
        }
        draft_.summary.push_back(std::format("{}: a stinger", name));
    }

    bool follows_plan = false;
    bool has_layers = false;
    std::vector<Written> written;
    ScoreText segments;
    ScoreText states;
    ScoreText transitions;

private:
    void keep_first(std::size_t most, std::vector<std::string>& names, const char* holder) {
        for (; names.size() > most; names.pop_back())
            draft_.caveats.push_back(std::format("'{}' is left out: {} is full", names.back(), holder));
    }

    std::string files_of(const StemDraft& stem) {
        std::vector<std::string> paths(stem.sounds.size());
        std::ranges::transform(stem.sounds, paths.begin(), &Sound::path);
        keep_first(limits::variations, paths, "its list of variations");
        return names_list(paths);
    }

    std::vector<std::string> quoted_all(std::vector<std::string> names) {
        keep_first(limits::playlist_items - 1, names, "its playlist");
        std::ranges::transform(names, names.begin(), in_quotes);
        return names;
    }

    static std::string shape_of(const Piece& piece) {
        const std::size_t stems = piece.body.front().stems.size();
        const std::string layers = stems > 1 ? std::format("{} layered stems", stems) : "one track";
        return piece.body.size() > 1 ? std::format("{} sections, each of {}", piece.body.size(), layers) : layers;
    }

    std::string add_segment(const Passage& passage, const std::string& state, const std::string& role,
                            const Timeline& timeline, bool loops) {
        std::string wanted = state;
        if (!role.empty() && (passage.name.size() < 2 || !loops)) wanted += '_' + role;
        const std::string name = music_.claim(passage.name.empty() ? wanted : wanted + '_' + passage.name);
        segments.open("segments", name);
        if (passage.stems.size() == 1) segments.put("file", files_of(passage.stems.front()));
        for (const Setting& setting : timeline.settings) segments.put(setting.key, setting.value, setting.reason);
        if (!loops) segments.put("loop", "false");
        if (passage.stems.size() == 1) return name;
        segments.open("segments", name, "stems");
        for (const StemDraft& stem : passage.stems) {
            // Layers go by a stem's name, so each piece needs its own.
            const auto [known, added] = stems_.try_emplace(stem.name);
            if (added)
                known->second = {stem.rank, all_stems_.claim(written.empty() ? stem.name : state + '_' + stem.name)};
            segments.put(known->second.second, files_of(stem),
                         stem.sounds.size() > 1 ? "variations: each pass draws one" : "");
        }
        return name;
    }

    std::string add_playlist(const std::string& wanted, const std::vector<std::string>& items, const char* remark) {
        const std::string name = music_.claim(wanted);
        segments.open("playlists", name);
        segments.put("items", list_of(items), remark);
        return name;
    }

    void add_layers(const std::string& state) {
        std::vector<std::pair<int, std::string>> order;
        order.reserve(stems_.size());
        for (const auto& [name, stem] : stems_) order.push_back(stem);
        std::ranges::sort(order);
        for (std::size_t index = 1; index < order.size() && layers_++ < limits::layers; ++index) {
            if (index == 1) {
                states.comment("");
                states.comment(
                    std::format("'{}' always plays in '{}'. The order of the rest is a guess from their names.",
                                order.front().second, state));
                states.comment("A layer holds in every state, unless its 'when' has state = \"NAME\" too.");
            }
            const double from =
                std::round(100.0 * static_cast<double>(index) / static_cast<double>(order.size())) / 100;
            states.open("layers");
            states.put("stem", in_quotes(order[index].second));
            states.put("when", table_of({{"intensity", list_of({number(from), "1"})}}));
            has_layers = true;
        }
    }

    void add_outro(const std::string& state, const std::string& outro, const Timeline& timeline) {
        const std::string silence = states_.claim(state + "_end");
        states.comment("");
        states.comment("Silence, by way of the outro.");
        states.open("states", silence);
        transitions.open("transitions");
        transitions.put("from", in_quotes(state));
        transitions.put("to", in_quotes(silence));
        transitions.put("at", in_quotes(timeline.tempo ? "bar" : "end"));
        transitions.put("via", in_quotes(outro));
    }

    Draft& draft_;
    Names states_;
    Names music_;
    Names stingers_;
    Names all_stems_;
    // Of the piece in hand: each stem's rank and its name in the score.
    std::map<std::string, std::pair<int, std::string>> stems_;
    std::size_t layers_ = 0;
};

// The rules of an action game, for as many of its states as there are.
void add_plan(const std::vector<Written>& written, ScoreText& text) {
    using enum Mood;
    const auto present = [&](std::initializer_list<Mood> moods) {
        std::vector<std::string> names;
        for (const Mood mood : moods) {
            if (const auto found = std::ranges::find(written, mood, &Written::mood); found != written.end())
                names.push_back(found->state);
        }
        return names;
    };
    const auto rule = [&](std::initializer_list<Mood> from, std::initializer_list<Mood> to,
                          const std::vector<std::pair<std::string, std::string>>& keys) {
        if (present(from).empty() || present(to).empty()) return;
        text.open("rules");
        text.put("from", names_list(present(from)));
        for (const auto& [key, value] : keys) text.put(key, value);
        text.put("to", in_quotes(present(to).front()));
    };
    if (!present({combat, victory}).empty()) {
        text.open("transitions");
        text.put("to", names_list(present({combat, victory})));
        text.put("fade", "0", "the first blow and the last are heard at once");
    }
    const bool counted =
        std::ranges::all_of(written, [](const Written& each) { return each.timeline.tempo || each.mood == victory; });
    if (!present({boss}).empty() && counted) {
        text.open("transitions");
        text.put("to", names_list(present({boss})));
        text.put("at", in_quotes("bar"));
    }
    text.open("parameters", "enemies_aware");
    text.put("range", "[0, 1000]");
    text.comment("");
    text.comment("The game only reports what happens, and these choose the music.");
    rule({calm, victory}, {tension}, {{"on", in_quotes("enemy_detected_player")}});
    rule({calm, tension, victory}, {combat}, {{"on", in_quotes("player_took_damage")}});
    rule({tension, combat}, {victory, calm}, {{"on", in_quotes("encounter_cleared")}});
    rule({calm, tension, combat, victory}, {boss}, {{"on", in_quotes("boss_started")}});
    rule({boss}, {calm, victory}, {{"on", in_quotes("boss_ended")}});
    rule({victory}, {calm, tension}, {{"after", seconds_text(4)}});
    rule({tension, combat}, {calm},
         {{"when", table_of({{"enemies_aware", "[0, 0]"}})},
          {"quiet", table_of({{"event", in_quotes("player_took_damage")}, {"for", seconds_text(8)}})}});
}

}  // namespace

ScoreText wire(Grouping grouping, Draft& draft, const Progress& progress) {
    std::vector<Piece>& pieces = grouping.pieces;
    std::set<Mood> moods;
    for (const Piece& piece : pieces) moods.insert(piece.mood);
    Wiring wiring{draft};
    wiring.follows_plan = moods.contains(Mood::calm) && moods.size() > (moods.contains(Mood::none) ? 2 : 1);
    if (wiring.follows_plan)
        std::ranges::stable_sort(pieces, {},
                                 [](const Piece& each) { return std::pair{each.mood == Mood::none, each.mood}; });

    const auto timelines = for_each_index(pieces.size(), progress, [&](std::size_t index) {
        std::vector<Timeline> each;
        for (const Passage& passage : pieces[index].body)
            each.push_back(timeline_of(passage, pieces[index].body, nullptr));
        return each;
    });
    for (std::size_t index = 0; index < pieces.size(); ++index) wiring.add_piece(pieces[index], timelines[index]);
    const bool counted = std::ranges::all_of(timelines, [](const auto& list) {
        return std::ranges::all_of(list, [](const Timeline& each) { return each.tempo.has_value(); });
    });
    for (const StemDraft& stinger : grouping.stingers) wiring.add_stinger(stinger, counted);

    ScoreText text;
    text.comment("A first score, made by 'attacca init'. Each value says where it came from, and how sure that is.");
    if (pieces.size() > 1)
        text.comment("Tracks: each state plays its own music. Those of one tempo and length crossfade in step.");
    if (wiring.has_layers) text.comment("Layered stems: the parameter 'intensity' brings them in one by one.");
    text.put("format", number(score_format));
    text.put("start", in_quotes(wiring.written.front().state));
    text.append(wiring.segments);
    text.append(wiring.states);
    if (wiring.has_layers) {
        text.open("parameters", "intensity");
        text.put("default", "1", "everything plays until the game turns it down");
    }
    text.append(wiring.transitions);
    if (wiring.follows_plan) add_plan(wiring.written, text);
    text.open("ducks", "dialogue");
    text.put("by", "-6");
    return text;
}

}  // namespace attacca::authoring
