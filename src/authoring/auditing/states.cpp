#include <algorithm>
#include <format>

#include "authoring/auditing/subject.hpp"
#include "authoring/listening/loudness.hpp"
#include "authoring/workers.hpp"

// How loud each state is, and whether it clips or is buried.
namespace attacca::authoring {
namespace {

constexpr double widest_step_lu = 15;

struct Measured {
    Loudness loudness;
    Findings findings;
};

// Once through each of its segments, and over the seam, where tails add to the level.
Measured measure(const Subject& subject, StateId id) {
    const Score& score = *subject.score;
    const std::string& name = score.states.name(id);
    const Place line = subject.line_of("states", name);
    LoudnessMeter meter{subject.rate};
    std::pair<Overs, Scene> worst;
    for (const SegmentId segment : score.segments_of(score.states[id].music)) {
        const auto narrowed = std::make_shared<Score>(score);
        narrowed->states[id].music = {segment, {}};
        Scene scene{narrowed, score.segments[segment].pickup + score.segments[segment].length + 2, subject.rate};
        scene.open_in(id, 0);
        Overs overs;
        scene.render([&](std::span<const float> samples) {
            meter.add(samples);
            overs.add(samples);
        });
        if (overs.peak >= worst.first.peak) worst = {overs, scene};
    }

    Measured measured{{name}, {}};
    if (const auto loudness = meter.loudness()) measured.loudness = {name, loudness, decibels_of(meter.true_peak())};
    const auto& [overs, scene] = worst;
    if (auto clipping = overs.finding(std::format("the state '{}'", name), line, scene)) {
        measured.findings.push_back(std::move(*clipping));
    } else if (const double peak = measured.loudness.true_peak.value_or(0); peak > 0.3) {
        measured.findings.push_back({"true-peak", Severity::warning,
                                     std::format("the state '{}' reaches {:+.1f} dBTP between its samples", name, peak),
                                     "Lower the music bus's 'gain' by 1 dB or more, so that no converter clips it.",
                                     line, scene.excerpt(static_cast<double>(overs.peak_at) / scene.rate)});
    } else if (score.states[id].music && !measured.loudness.loudness) {
        measured.findings.push_back({"gap", Severity::note,
                                     std::format("the state '{}' plays music, but is silent", name),
                                     "Check its 'mix' and its layers, or leave out 'play'.", line});
    }
    return measured;
}

// Each player has a level of its own: an ambience is meant to lie under the music.
void compare_loudness(const Subject& subject, PlayerId player, Audit& audit) {
    const Score& score = *subject.score;
    std::vector<std::pair<double, StateId>> heard;
    for (const Loudness& each : audit.states) {
        const StateId id = score.states.find(each.state);
        if (each.loudness && score.states[id].player == player) heard.emplace_back(*each.loudness, id);
    }
    if (heard.empty()) return;
    std::ranges::sort(heard);
    const auto [usual, usual_state] = heard[(heard.size() - 1) / 2];
    for (const auto& [loudness, id] : heard) {
        if (std::abs(loudness - usual) < widest_step_lu) continue;
        Scene scene{subject.score, 0, subject.rate};
        scene.open_in(usual_state, 0);
        scene.cue(2, {.type = CommandType::state, .name = score.states.name(id)});
        audit.findings.push_back({"level-jump", Severity::warning,
                                  std::format("the state '{}', at {:.0f} LUFS, is {:.0f} LU {} than '{}'",
                                              score.states.name(id), loudness, std::abs(loudness - usual),
                                              loudness > usual ? "louder" : "quieter", score.states.name(usual_state)),
                                  "Players set their volume for one of them. Bring the two closer with a segment's "
                                  "'gain' or a state's 'mix'.",
                                  subject.line_of("states", score.states.name(id)), scene.excerpt(2)});
    }
}

bool feeds(const Score& score, BusId bus, BusId into) {
    while (bus && bus != into) bus = score.buses[bus].parent;
    return static_cast<bool>(bus);
}

}  // namespace

void audit_states(const Subject& subject, Audit& audit, const Progress& progress) {
    const Score& score = *subject.score;
    auto measured = for_each_index(score.states.size(), progress, [&](std::size_t index) {
        return subject.twins[index].index == index ? measure(subject, StateId::at(index)) : Measured{};
    });
    for (const StateId id : score.states.ids()) {
        audit.states.push_back(measured[subject.twins[id.index].index].loudness);
        audit.states.back().state = score.states.name(id);
        gather(audit, {std::move(measured[id.index].findings)});
    }
    for (const PlayerId id : score.players.ids()) compare_loudness(subject, id, audit);
}

void audit_ducks(const Subject& subject, Audit& audit) {
    constexpr double deepest_db = -15;
    const Score& score = *subject.score;
    for (const DuckId id : score.ducks.ids()) {
        const Duck& duck = score.ducks[id];
        const double by = std::max(decibels_of(duck.gain), math::off_db);
        // A duck of one stem's own bus is an arrangement, and buries nothing.
        const auto all_ducked = [&](const Loudness& each) {
            const State& state = score.states[score.states.find(each.state)];
            const auto segments = score.segments_of(state.music);
            return each.loudness && std::ranges::all_of(segments, [&](SegmentId segment) {
                       return std::ranges::all_of(score.segments[segment].parts, [&](const Part& part) {
                           return feeds(score, part.bus ? part.bus : score.players[state.player].bus, duck.bus);
                       });
                   });
        };
        const Loudness* quietest = nullptr;
        for (const Loudness& each : audit.states) {
            if (by < deepest_db && all_ducked(each) && (quietest == nullptr || each.loudness < quietest->loudness))
                quietest = &each;
        }
        if (quietest == nullptr) continue;
        const std::string& name = score.ducks.name(id);
        Scene scene{subject.score, 0, subject.rate};
        scene.open_in(score.states.find(quietest->state), 0);
        scene.cue(2, {CommandType::duck, name});
        audit.findings.push_back(
            {"duck-buries", Severity::warning,
             std::format("the duck '{}' takes {:.0f} dB off the music, which leaves '{}' at {:.0f} LUFS", name, -by,
                         quietest->state, quietest->loudness.value_or(0) + by),
             "Speech is clear over music that is 6 to 12 dB down. Raise 'by'.", subject.line_of("ducks", name),
             scene.excerpt(2)});
    }
}

}  // namespace attacca::authoring
