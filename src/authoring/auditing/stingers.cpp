#include <algorithm>
#include <format>

#include "authoring/auditing/subject.hpp"
#include "authoring/listening/edges.hpp"
#include "authoring/workers.hpp"

// Each stinger, alone and over the music.
namespace attacca::authoring {
namespace {

constexpr double stinger_lead_seconds = 1;

void check_take(const Subject& subject, StingerId id, ClipId clip, const Loudness* loudest, Findings& findings) {
    const std::string& name = subject.score->stingers.name(id);
    const Place line = subject.line_of("stingers", name);
    const std::string where = std::format("'{}' of the stinger '{}'", subject.file_of(clip), name);
    const Recording& recording = subject.score->recordings[clip];
    const auto score = std::make_shared<Score>(*subject.score);
    Stinger& stinger = score->stingers[id];
    const double pickup = std::exchange(stinger.pickup, 0);
    const bool timed = std::exchange(stinger.at, {}).kind != Sync::Kind::now;
    stinger.clips = {clip};
    stinger.by_chord.clear();
    const double end = stinger_lead_seconds + recording.seconds();
    Scene scene{score, end + 1, std::max(recording.rate, limits::lowest_output_rate)};
    Scene over_music = scene;
    scene.cue(stinger_lead_seconds, {CommandType::stinger, name});
    const std::vector<float> audio = scene.render();

    if (const auto height = click_at(samples_of(audio), scene.rate, scene.frame_at(end))) {
        findings.push_back(click_finding(*height, "the end of " + where,
                                         "Export it with its whole tail, or fade it out.", line, scene, end));
    }
    if (const auto hole = hole_at(samples_of(audio), scene.rate, scene.frame_at(stinger_lead_seconds))) {
        if (const double late = hole->seconds - stinger_lead_seconds - pickup; late > (timed ? 0.03 : 0.15)) {
            findings.push_back(
                {"gap", Severity::warning,
                 std::format("{} starts with {:.0f} ms of silence, so it sounds late", where, 1000 * late),
                 "Trim the silence, or give its length as 'pickup'.", line, scene.excerpt(stinger_lead_seconds)});
        }
    }

    if (loudest != nullptr) over_music.open_in(score->states.find(loudest->state), 0);
    over_music.cue(stinger_lead_seconds, {CommandType::stinger, name});
    Overs overs;
    over_music.render([&](std::span<const float> samples) { overs.add(samples); });
    const std::string context =
        loudest != nullptr ? std::format("{} over the state '{}'", where, loudest->state) : where;
    if (auto clipping = overs.finding(context, line, over_music)) findings.push_back(std::move(*clipping));
}

}  // namespace

void audit_stingers(const Subject& subject, Audit& audit, const Progress& progress) {
    const Score& score = *subject.score;
    const Loudness* loudest = nullptr;
    for (const Loudness& each : audit.states) {
        if (each.true_peak && *each.true_peak <= 0 && (loudest == nullptr || each.true_peak > loudest->true_peak))
            loudest = &each;
    }
    const std::vector<StingerId>& ids = score.stingers.ids();
    audit.stingers = ids.size();
    gather(audit, for_each_index(ids.size(), progress, [&](std::size_t index) {
               // One that a state fires is heard with that state, and the changes into it have tried that.
               const bool of_a_state = std::ranges::count(score.states.all(), ids[index], &State::stinger) > 0;
               Findings findings;
               for (const ClipId clip : score.stingers[ids[index]].every_clip())
                   check_take(subject, ids[index], clip, of_a_state ? nullptr : loudest, findings);
               return findings;
           }));
}

}  // namespace attacca::authoring
