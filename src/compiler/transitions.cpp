#include <algorithm>
#include <array>
#include <format>

#include <functional>
#include "compiler/build.hpp"
#include "compiler/units.hpp"

namespace attacca {
namespace {

constexpr std::size_t most_pairs = 4000000;

void read_enter(Build& build, const Value& value, Transition& transition) {
    const auto word = value.is(Node::Kind::number) ? "0" : value.text();
    if (!word) return;
    std::vector<std::string_view> words{"start", "same", "resume", "random"};
    constexpr std::array ways{Enter::start, Enter::same, Enter::resume, Enter::random};
    const auto found = std::ranges::find(words, *word);
    transition.marker = build.score.markers.find(*word);
    if (found != words.end() && (*word != "random" || !transition.marker)) {
        transition.enter = ways.at(static_cast<std::size_t>(found - words.begin()));
    } else if (transition.marker) {
        transition.enter = Enter::marker;
    } else if (word->find_first_of("0123456789") != std::string::npos &&
               !nearest_name(*word, build.score.markers.names())) {
        transition.enter = Enter::position;
        transition.position = value.position().value_or(Position{});
    } else if (const auto position = parse_position(*word)) {
        transition.enter = Enter::position;
        transition.position = *position;
    } else {
        std::ranges::copy(build.score.markers.names(), std::back_inserter(words));
        value.error(unknown_name("place to enter", *word, words));
    }
}

void read_via(Score& score, const Value& value, Transition& transition) {
    if (value && value.items().empty()) value.error("the list of 'via' is empty");
    std::string name = "via";
    for (const Value& each : value.items()) {
        const SegmentId id = each.reference(score.segments, "segment");
        if (!id) continue;
        transition.via.push_back(id);
        name += " " + score.segments.name(id);
    }
    if (transition.via.size() > 1) transition.via_draw = score.draws.declare(name);
}

Transition read_transition(Build& build, const Value& entry) {
    Transition transition;
    transition.place = entry.place();
    transition.at = build.sync(entry["at"]);
    const auto fade = build.duration(entry["fade"]);
    transition.fade_out = entry["fade_out"] ? build.duration(entry["fade_out"]) : fade;
    transition.fade_in = entry["fade_in"] ? build.duration(entry["fade_in"]) : fade;
    if (const auto curve = entry["curve"].choice({"linear", "equal-power", "smooth"})) {
        transition.curve = static_cast<Curve>(*curve);
    }
    transition.fade_ends_on_sync = entry["align"].choice({"start", "end"}) == 1U;
    read_enter(build, entry["enter"], transition);
    build.score.resumes |= transition.enter == Enter::resume;
    read_via(build.score, entry["via"], transition);
    transition.when = build.condition(entry["when"]);
    transition.stinger = entry["stinger"].reference(build.score.stingers, "stinger");
    if (transition.stinger)
        build.score.longest_pickup =
            std::max(build.score.longest_pickup, build.score.stingers[transition.stinger].pickup);
    return transition;
}

// The states that `from` or `to` names; a single none stands for "*".
std::vector<StateId> read_side(const Build& build, const Value& value) {
    if (!value || value.is_text("*")) return {StateId{}};
    if (value.items().empty()) value.error(std::format("the list of '{}' is empty", value.key()));
    return value.references(build.score.states, "state");
}

void report_twin(Build& build, StateId from, StateId to, TransitionId first, TransitionId second) {
    const Score& score = build.score;
    const auto name = [&](StateId id) { return id ? score.states.name(id) : "*"; };
    const Place place = score.transitions[second.index].place;
    build.diagnostics.error(place, std::format("a transition from '{}' to '{}' is already given on {}", name(from),
                                               name(to), build.line_of(score.transitions[first.index].place, place)));
}

// False if the two states can never follow each other.
bool file_under(Score& score, StateId from, StateId to, TransitionId id) {
    if (from && to) {
        if (score.states[from].player != score.states[to].player) return false;
        // Lists on both sides pair each state with itself too, which is never a change.
        if (from != to) score.states[from].to_named.emplace_back(to, id);
    } else if (from) {
        score.states[from].to_any.push_back(id);
    } else {
        (to ? score.states[to].from_any : score.any_to_any).push_back(id);
    }
    return true;
}

// Puts those with a condition first, and refuses two with none.
void order_ranks(Build& build) {
    Score& score = build.score;
    const auto plain = [&](TransitionId id) { return score.transitions[id.index].when.asks_nothing(); };
    const auto order = [&](std::vector<TransitionId>& rank, StateId from, StateId to) {
        const auto rest = std::ranges::stable_partition(rank, std::not_fn(plain));
        if (rest.size() > 1) report_twin(build, from, to, rest[0], rest[1]);
    };
    order(score.any_to_any, {}, {});
    for (const StateId id : score.states.ids()) {
        order(score.states[id].to_any, id, {});
        order(score.states[id].from_any, {}, id);
        auto& named = score.states[id].to_named;
        std::ranges::sort(named, {},
                          [&](const auto& each) { return std::tuple{each.first, plain(each.second), each.second}; });
        const auto twin = std::ranges::adjacent_find(
            named, [&](const auto& one, const auto& other) { return one.first == other.first && plain(one.second); });
        if (twin != named.end()) report_twin(build, id, twin->first, twin->second, std::next(twin)->second);
    }
}

void check_entry(const Score& score, const Transition& transition, const Value& source, StateId to) {
    const Music music = score.states[to].music;
    const Segment* segment = music.segment ? &score.segments[music.segment] : nullptr;
    const std::string& name = score.states.name(to);
    if (!music) return;
    if (transition.enter == Enter::marker && (segment == nullptr || segment->marker(transition.marker) == nullptr)) {
        source.error(std::format("the state '{}' does not play a segment with the marker '{}'", name,
                                 score.markers.name(transition.marker)));
    }
    if (transition.enter != Enter::position) return;
    if (segment == nullptr || (transition.position.musical() && !segment->grid)) {
        source.error(std::format("the state '{}' does not play a segment{}, so it has no such position", name,
                                 segment != nullptr ? " with a tempo" : ""));
    } else if (segment->grid.seconds_of(transition.position, segment->sample) >= segment->length - segment->slack()) {
        source.error(std::format("the music of the state '{}' ends before that position", name));
    }
}

void check_pair(Build& build, StateId from, StateId to, SegmentId without_tempo) {
    const Score& score = build.score;
    if (from && score.states[from].player != score.states[to].player) return;
    for (const TransitionId id : score.transitions_between(from, to)) {
        if (!id) continue;
        const Transition& transition = score.transitions[id.index];
        const Value& source = build.transition_sources[id.index];
        if (without_tempo && transition.at.on_grid()) {
            source["at"].error(
                std::format("this transition waits for a beat or a bar, but the segment '{}' has no tempo; give "
                            "it or the score one",
                            score.segments.name(without_tempo)));
        }
        check_entry(score, transition, source["enter"], to);
    }
}

}  // namespace

void read_transitions(Build& build, const Value& section) {
    Score& score = build.score;
    std::size_t pairs = 0;
    for (const Value& entry : section.items()) {
        if (!entry.table_of(keys::transition)) continue;
        const TransitionId id = TransitionId::at(score.transitions.size());
        score.transitions.push_back(read_transition(build, entry));
        build.transition_sources.push_back(entry);
        const std::vector<StateId> sources = read_side(build, entry["from"]);
        const std::vector<StateId> destinations = read_side(build, entry["to"]);
        pairs += sources.size() * destinations.size();
        if (pairs > most_pairs) {
            entry.error(std::format("the transitions name more than the limit of {} pairs of states", most_pairs));
            return;
        }
        bool possible = sources.empty() || destinations.empty();
        for (const StateId from : sources) {
            for (const StateId to : destinations) possible |= file_under(score, from, to, id);
        }
        if (!possible) entry.error("'from' and 'to' belong to different players, so this transition is never used");
    }
    order_ranks(build);
}

void check_transitions(Build& build) {
    const Score& score = build.score;
    const auto& all = score.transitions;
    const auto names_a_place = [](const Transition& each) {
        return each.enter == Enter::marker || each.enter == Enter::position;
    };
    const bool on_grid = std::ranges::any_of(all, [](const Transition& each) { return each.at.on_grid(); });
    const bool to_places = std::ranges::any_of(all, names_a_place);
    for (const StateId from : score.states.ids()) {
        const State& state = score.states[from];
        // Any other player, such as an ambience, takes a grid that it lacks as "now".
        const bool needs_tempo = on_grid && state.player == Score::main_player && !score.players[state.player].leader;
        SegmentId without_tempo;
        for (const SegmentId id : needs_tempo ? score.segments_of(state.music) : std::vector<SegmentId>{}) {
            if (!score.segments[id].grid) without_tempo = id;
        }
        if (to_places) check_pair(build, {}, from, {});
        for (const auto& [to, id] : state.to_named) check_pair(build, from, to, without_tempo);
        const bool leaves_for_places =
            std::ranges::any_of(state.to_any, [&](TransitionId id) { return names_a_place(all[id.index]); });
        if (!without_tempo && !leaves_for_places) continue;
        for (const StateId to : score.states.ids()) {
            if (to != from && !build.diagnostics.full()) check_pair(build, from, to, without_tempo);
        }
        // A lone state has no pairs, but its transitions would still count bars that it does not have.
        if (score.states.size() == 1) check_pair(build, from, from, without_tempo);
    }
}

}  // namespace attacca
