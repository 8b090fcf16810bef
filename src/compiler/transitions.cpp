#include <algorithm>
#include <array>
#include <format>

#include "compiler/build.hpp"

namespace attacca {
namespace {

constexpr std::size_t most_pairs = 4000000;

void read_enter(Build& build, const Value& value, Transition& transition) {
    const auto word = value.text();
    if (!word) return;
    std::vector<std::string_view> words{"start", "same", "resume"};
    constexpr std::array ways{Enter::start, Enter::same, Enter::resume};
    if (const auto found = std::ranges::find(words, *word); found != words.end()) {
        transition.enter = ways.at(static_cast<std::size_t>(found - words.begin()));
        return;
    }
    transition.marker = build.score.markers.find(*word);
    if (transition.marker) {
        transition.enter = Enter::marker;
        return;
    }
    std::ranges::copy(build.score.markers.names(), std::back_inserter(words));
    value.error(unknown_name("place to enter", *word, words));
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
    transition.via = entry["via"].reference(build.score.segments, "segment");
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
    build.diagnostics.error(score.transitions[second.index].place,
                            std::format("a transition from '{}' to '{}' is already given on line {}", name(from),
                                        name(to), score.transitions[first.index].place.line));
}

void file_under(Build& build, StateId from, StateId to, TransitionId id) {
    Score& score = build.score;
    if (from && to) {
        // Lists on both sides pair each state with itself too, which is never a change.
        if (from != to) score.states[from].to_named.emplace_back(to, id);
        return;
    }
    TransitionId* slot = &score.any_to_any;
    if (from) slot = &score.states[from].to_any;
    if (to) slot = &score.states[to].from_any;
    if (*slot) report_twin(build, from, to, *slot, id);
    *slot = id;
}

void check_pair(Build& build, StateId from, StateId to, SegmentId without_tempo) {
    const Score& score = build.score;
    const TransitionId id = score.transition_between(from, to);
    if (!id) return;
    const Transition& transition = score.transitions[id.index];
    const Value& source = build.transition_sources[id.index];
    if (without_tempo && transition.at.on_grid()) {
        source["at"].error(
            std::format("this transition waits for a beat or a bar, but the segment '{}' has no tempo; give "
                        "it or the score one",
                        score.segments.name(without_tempo)));
    }
    const Music music = score.states[to].music;
    if (transition.enter == Enter::marker && music &&
        (!music.segment || score.segments[music.segment].marker(transition.marker) == nullptr)) {
        source["enter"].error(std::format("the state '{}' does not play a segment with the marker '{}'",
                                          score.states.name(to), score.markers.name(transition.marker)));
    }
}

}  // namespace

void read_transitions(Build& build, const Value& section) {
    Score& score = build.score;
    std::size_t pairs = 0;
    for (const Value& entry : section.items()) {
        if (!entry.table_of({"from", "to", "at", "fade", "fade_out", "fade_in", "curve", "align", "enter", "via"}))
            continue;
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
        for (const StateId from : sources) {
            for (const StateId to : destinations) file_under(build, from, to, id);
        }
    }
    for (const StateId from : score.states.ids()) {
        auto& named = score.states[from].to_named;
        std::ranges::sort(named);
        const auto twin = std::ranges::adjacent_find(named, {}, &std::pair<StateId, TransitionId>::first);
        if (twin != named.end()) report_twin(build, from, twin->first, twin->second, std::next(twin)->second);
    }
}

void check_transitions(Build& build) {
    const Score& score = build.score;
    const auto& all = score.transitions;
    const bool on_grid = std::ranges::any_of(all, [](const Transition& each) { return each.at.on_grid(); });
    const bool to_markers = std::ranges::count(all, Enter::marker, &Transition::enter) > 0;
    for (const StateId from : score.states.ids()) {
        SegmentId without_tempo;
        for (const SegmentId id : on_grid ? score.segments_of(score.states[from].music) : std::vector<SegmentId>{}) {
            if (!score.segments[id].grid) without_tempo = id;
        }
        if (to_markers) check_pair(build, {}, from, {});
        const State& state = score.states[from];
        for (const auto& [to, id] : state.to_named) check_pair(build, from, to, without_tempo);
        if (!without_tempo && !(state.to_any && all[state.to_any.index].enter == Enter::marker)) continue;
        for (const StateId to : score.states.ids()) {
            if (to != from && !build.diagnostics.full()) check_pair(build, from, to, without_tempo);
        }
        // A lone state has no pairs, but its transitions would still count bars that it does not have.
        if (score.states.ids().size() == 1) check_pair(build, from, from, without_tempo);
    }
}

}  // namespace attacca
