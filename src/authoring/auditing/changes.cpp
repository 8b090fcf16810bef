#include <algorithm>
#include <format>
#include <map>
#include <numeric>
#include <set>

#include "authoring/auditing/caches.hpp"
#include "authoring/auditing/subject.hpp"
#include "authoring/listening/edges.hpp"
#include "authoring/workers.hpp"
#include "player/timeline.hpp"

// Each state into each other.
namespace attacca::authoring {
namespace {

constexpr std::size_t most_pairs = 4000;
constexpr double lead_seconds = 1.5;
constexpr double level_step = 0.05;
constexpr std::size_t steps_in_moment = 6;

struct Pair {
    StateId from;
    StateId to;
    TransitionId id;
    // With one of its bridges.
    Transition transition;

    [[nodiscard]] SegmentId via() const { return transition.via.empty() ? SegmentId{} : transition.via.front(); }
};

Pass opening_of(const Score& score, Music music) {
    return Sequence{score, music, score.defaults, {}}.opening({}, score.tempo);
}

struct PairRoute {
    const Score& score;
    const Pair& pair;
    Music from = score.states[pair.from].music;
    Music to = score.states[pair.to].music;
    SegmentId first = opening_of(score, from).segment;
    Tempo tempo = first ? score.segments[first].grid.tempo_at(0, score.tempo) : score.tempo;

    [[nodiscard]] double fade() const {
        const Duration usual{pair.transition.at.kind == Sync::Kind::now ? 2.0 : 0};
        return std::max(pair.transition.fade_in.value_or(usual).seconds(tempo),
                        pair.transition.fade_out.value_or(usual).seconds(tempo));
    }

    // What the sync point must leave before itself.
    [[nodiscard]] double room() const {
        const Transition& transition = pair.transition;
        const Music entered = pair.via() ? Music{pair.via(), {}} : to;
        const bool picks_up = transition.at.kind != Sync::Kind::now && (pair.via() || to != from) &&
                              (pair.via() || transition.enter <= Enter::start);
        const bool overlaps_end = transition.at.kind == Sync::Kind::end && from && score.comes_to_an_end(from);
        const bool swells = transition.stinger && transition.at.kind != Sync::Kind::now;
        return std::max({picks_up ? lead_in(score, opening_of(score, entered)) : 0,
                         transition.fade_ends_on_sync || overlaps_end ? fade() : 0,
                         swells ? score.stingers[transition.stinger].pickup : 0});
    }

    [[nodiscard]] double point_after(const Segment& segment, double position) const {
        const Sync at = pair.transition.at;
        if (at.kind == Sync::Kind::now || (at.on_grid() && !segment.grid)) return position;
        return std::min(sync_point_from(segment, at, position).value_or(segment.length), segment.length);
    }

    [[nodiscard]] double longest_wait() const {
        double longest = 0;
        for (const SegmentId id : score.segments_of(from)) {
            const Segment& segment = score.segments[id];
            for (double position = 0; position < segment.length;) {
                const double next = point_after(segment, position + 1e-4);
                if (next == position + 1e-4) break;
                longest = std::max(longest, next - position);
                position = next;
            }
        }
        return from ? longest + room() : 0;
    }
};

std::vector<double> moments_of(std::span<const float> audio, int rate) {
    const auto step = static_cast<std::size_t>(2 * level_step * rate);
    std::vector<double> energies;
    for (std::size_t first = 0; first + step <= audio.size(); first += step) {
        const auto part = audio.subspan(first, step);
        energies.push_back(std::transform_reduce(part.begin(), part.end(), part.begin(), 0.0F) /
                           static_cast<double>(step));
    }
    std::vector<double> moments;
    for (std::size_t first = 0; first + steps_in_moment <= energies.size(); ++first) {
        const auto part = std::span{energies}.subspan(first, steps_in_moment);
        moments.push_back(decibels(std::accumulate(part.begin(), part.end(), 0.0) / steps_in_moment));
    }
    return moments;
}

// A finding, and how bad it is beside others of its kind.
using Weighed = std::pair<double, Finding>;

struct Trial {
    Scene scene;
    double lands = 0;
    std::string where;
    Place line;
};

const char* advice_on_dip(const Transition& transition) {
    if (transition.fade_in != transition.fade_out) return "Give the transition one 'fade' for both sides.";
    if (transition.curve != Curve::equal_power)
        return "Take out the 'curve': only equal power holds the level of different music.";
    return "One side is quiet during the fade, or the two are out of phase. Shorten the 'fade', or move it with 'at'.";
}

// A score in which this is the only transition, so that it is heard whatever its condition.
std::shared_ptr<const Score> with_only(const Score& score, Transition transition) {
    const auto copy = std::make_shared<Score>(score);
    transition.when = {};
    transition.via_draw = {};
    copy->transitions = {std::move(transition)};
    copy->any_to_any = {TransitionId{0}};
    for (const StateId id : copy->states.ids()) {
        State& state = copy->states[id];
        state.to_named.clear();
        state.to_any = state.from_any = {};
    }
    return copy;
}

// Holds the change against the music going on without it, and against a plain cut.
std::optional<Weighed> find_dip(const Trial& trial, const Transition& transition, const std::vector<double>& heard) {
    Scene staying = trial.scene;
    staying.cues.pop_back();
    Scene cutting = trial.scene;
    Transition cut = transition;
    cut.fade_in = cut.fade_out = Duration{};
    cut.at = {};
    cutting.score = with_only(*trial.scene.score, cut);
    cutting.cues.back().at = Frame{cutting.frame_at(trial.lands) - 1};
    const std::vector<double> before = moments_of(staying.render(), staying.rate);
    const std::vector<double> after = moments_of(cutting.render(), cutting.rate);
    std::pair<double, std::size_t> deepest{0, 0};
    for (std::size_t step = 0; step < heard.size(); ++step) {
        const double due = std::min(before[step], after[step]);
        if (due > -55) deepest = std::max(deepest, {std::min(due - heard[step], 60.0), step});
    }
    const auto [depth, step] = deepest;
    if (depth < 5) return std::nullopt;
    return Weighed{depth,
                   {"level-dip", Severity::warning, std::format("{} dips by {:.0f} dB", trial.where, depth),
                    advice_on_dip(transition), trial.line,
                    trial.scene.excerpt((static_cast<double>(step) + (steps_in_moment / 2.0)) * level_step)}};
}

std::vector<Weighed> check_pair(const Subject& subject, const Pair& pair, const std::set<std::string>& clipping_states,
                                Caches& caches) {
    const Score& score = *subject.score;
    const PairRoute route{score, pair};
    const std::string& from = score.states.name(pair.from);
    const std::string& to = score.states.name(pair.to);
    double point = 0;
    if (route.first) {
        const Segment& segment = score.segments[route.first];
        point =
            route.point_after(segment, std::min(segment.length, std::max(0.37 * segment.length, route.room() + 0.1)));
    }
    const double asked = std::max(0.0, point - route.room() - (pair.transition.at.kind == Sync::Kind::now ? 0 : 0.02));
    const double position = std::max(asked - lead_seconds, 1e-6);
    const double bridge = pair.via() ? score.segments[pair.via()].length : 0;
    Trial trial{{with_only(score, pair.transition), 0, subject.rate, {}, caches.own()},
                std::max(point - position, 0.1),
                std::format("the change from '{}' to '{}'", from, to),
                pair.id ? pair.transition.place : subject.line_of("states", to)};
    trial.scene.seconds = trial.lands + std::min(std::max(route.fade(), bridge), 30.0) + 1.5;
    trial.scene.open_in(pair.from, position);
    trial.scene.cue(std::max(asked - position, 0.05), {CommandType::state, to});
    const std::vector<float> audio = trial.scene.render();

    std::vector<Weighed> found;
    Overs overs;
    if (peak_of(audio) > 1) overs.add(audio);
    auto clipping = overs.finding(trial.where, trial.line, trial.scene);
    if (clipping && !clipping_states.contains(from) && !clipping_states.contains(to))
        found.emplace_back(overs.peak, *clipping);
    for (const double at : {trial.lands, trial.lands + bridge}) {
        const auto height =
            route.from != route.to ? click_at(samples_of(audio), subject.rate, trial.scene.frame_at(at)) : std::nullopt;
        if (!height) continue;
        found.emplace_back(
            *height, click_finding(*height, trial.where,
                                   "Give the transition a 'fade' of 10 ms, or start the file from silence.", trial.line,
                                   trial.scene, at));
        break;
    }
    if (!route.from || !route.to) return found;
    const auto hole = hole_at(samples_of(audio), subject.rate, trial.scene.frame_at(trial.lands + bridge + 0.05));
    const Features& opening =
        subject.features[score.segments[score.segments_of(route.to).front()].parts.front().takes.front().clip.index];
    if (hole && hole->seconds > 0.5 && route.from != route.to && opening.peak > 0.001) {
        found.emplace_back(
            hole->seconds,
            Finding{"gap", Severity::warning, std::format("{} leaves {:.1f} s of silence", trial.where, hole->seconds),
                    "Trim the silence from the start of the new music, or give its length as 'pickup'.", trial.line,
                    trial.scene.excerpt(trial.lands)});
    } else if (route.fade() > 0) {
        if (auto dip = find_dip(trial, pair.transition, moments_of(audio, subject.rate)))
            found.push_back(std::move(*dip));
    }
    return found;
}

// Every pair that sounds different. Past the limit, those that the score names and a spread of the rest.
std::vector<Pair> pairs_of(const Subject& subject, Audit& audit) {
    const Score& score = *subject.score;
    const std::vector<StateId>& states = score.states.ids();
    std::set<std::pair<StateId, StateId>> wanted;
    const std::size_t reach =
        std::clamp<std::size_t>(most_pairs / std::max<std::size_t>(states.size(), 1), 1, states.size());
    for (std::size_t index = 0; index < states.size(); ++index) {
        for (std::size_t step = 1; step <= reach; ++step)
            wanted.insert({states[index], states[(index + step) % states.size()]});
        for (const auto& [to, id] : score.states[states[index]].to_named) wanted.insert({states[index], to});
    }
    if (reach + 1 < states.size()) {
        audit.findings.push_back(
            {"score", Severity::note,
             std::format(
                 "with {} states, each was heard into the next {} and into those that a transition pairs it with",
                 states.size(), reach),
             "Name any other pair that matters in a transition."});
    }
    std::vector<Pair> pairs;
    std::set<std::tuple<StateId, StateId, TransitionId>> heard;
    for (const auto& [from, to] : wanted) {
        if (from == to || score.states[from].player != score.states[to].player) continue;
        ++audit.changes;
        for (const TransitionId id : score.transitions_between(from, to)) {
            Pair pair{from, to, id, id ? score.transitions[id.index] : Transition{}};
            if (const double wait = PairRoute{score, pair}.longest_wait(); wait > 0)
                audit.waits.push_back({score.states.name(from), score.states.name(to), wait, pair.transition.place});
            if (!heard.insert({subject.twins[from.index], subject.twins[to.index], id}).second) continue;
            if (pair.transition.via.empty()) pairs.push_back(pair);
            for (const SegmentId via : std::exchange(pair.transition.via, {}))
                pairs.emplace_back(pair).transition.via = {via};
        }
    }
    return pairs;
}

void note_long_waits(Audit& audit) {
    constexpr double longest_unremarked = 10;
    std::ranges::stable_sort(audit.waits, std::greater{}, &Wait::seconds);
    std::set<Place> noted;
    for (const Wait& wait : audit.waits) {
        if (wait.seconds <= longest_unremarked || !noted.insert(wait.line).second) continue;
        audit.findings.push_back({"long-wait",
                                  wait.seconds > 3 * longest_unremarked ? Severity::warning : Severity::note,
                                  std::format("the change from '{}' to '{}' can wait {:.1f} s for its sync point",
                                              wait.from, wait.to, wait.seconds),
                                  "If the game needs it sooner, give 'at' a shorter grid, or add markers.", wait.line});
    }
}

}  // namespace

void audit_changes(const Subject& subject, Audit& audit, const Progress& progress) {
    const std::vector<Pair> pairs = pairs_of(subject, audit);
    note_long_waits(audit);
    std::set<std::string> clipping_states;
    for (const Loudness& each : audit.states) {
        if (each.true_peak > 0) clipping_states.insert(each.state);
    }

    Caches caches{*subject.score};
    // One transition's fault shows in many pairs, so only the worst of each kind is kept.
    std::map<std::pair<std::string, Place>, std::pair<Weighed, int>> worst;
    for (auto& found : for_each_index(pairs.size(), progress, [&](std::size_t index) {
             return check_pair(subject, pairs[index], clipping_states, caches);
         })) {
        for (Weighed& each : found) {
            auto& [kept, count] = worst[{each.second.kind, each.second.line}];
            if (count++ == 0 || each.first > kept.first) kept = std::move(each);
        }
    }
    for (auto& [key, entry] : worst) {
        auto& [weighed, count] = entry;
        if (count > 1) weighed.second.message += std::format(", the worst of {} such changes", count);
        audit.findings.push_back(std::move(weighed.second));
    }
}

}  // namespace attacca::authoring
