#include <algorithm>
#include <format>
#include <numeric>
#include <set>

#include "authoring/auditing/subject.hpp"
#include "authoring/listening/harmony.hpp"
#include "authoring/listening/pulse.hpp"
#include "authoring/workers.hpp"

// Whether stems that are meant to go together do: in time, in tempo and in key.
namespace attacca::authoring {
namespace {

struct Stems {
    const Subject& subject;
    SegmentId id;
    const Segment& segment = subject.score->segments[id];
    const std::string& name = subject.score->segments.name(id);

    [[nodiscard]] Finding finding(const char* kind, Severity severity, std::string message, std::string advice) const {
        Scene scene = scene_of_segments(*subject.score, segment, nullptr, false);
        scene.open_in(StateId{0}, segment.length / 2);
        return {kind,
                severity,
                std::move(message),
                std::move(advice),
                subject.line_of("segments", name),
                scene.excerpt(1.5)};
    }
};

// The share of the onsets' weight that lies on so many steps to the beat, once they are moved earlier by `shift`.
double share_on_grid(std::span<const Onset> onsets, const Grid& grid, double steps, double shift) {
    constexpr double blur = 0.009;
    double on = 0;
    double all = 1e-12;
    for (const Onset& onset : onsets) {
        const double seconds = onset.seconds - shift;
        const double away =
            std::remainder(grid.count_at(seconds).fraction, 1 / steps) * grid.tempo_at(seconds, {}).beat;
        on += onset.weight * std::exp(-away * away / (2 * blur * blur));
        all += onset.weight;
    }
    return on / all;
}

// In seconds, if the stem keeps to the grid but away from it.
std::optional<double> offset_of(const Features& features, const Grid& grid, double origin) {
    // A slow attack is late by nature, so only sharp ones count.
    std::vector<Onset> sharp;
    for (const Onset& onset : features.onsets) {
        if (onset.rise > 3 && onset.seconds > 0.01) sharp.push_back({onset.seconds - origin, onset.weight});
    }
    if (sharp.size() < 6 || 5 * sharp.size() < 2 * features.onsets.size()) return std::nullopt;
    const double reach = grid.tempo_at(0, {}).beat / 8;
    std::pair best{0.0, 0.0};
    for (int step = 0; (step * 0.002) - reach <= reach; ++step)
        best = std::max(best, {share_on_grid(sharp, grid, 4, (step * 0.002) - reach), (step * 0.002) - reach});
    auto [share, shift] = best;
    const double as_it_is = std::max(share_on_grid(sharp, grid, 4, 0), share_on_grid(sharp, grid, 3, 0));
    // Sampled instruments take up to 25 ms to speak.
    if (share < 0.5 || (shift > -0.015 && shift < 0.027) || as_it_is > 0.5 * share) return std::nullopt;
    // Which semiquaver it belongs to is the one that puts most of it on the beat.
    const double other = shift - std::copysign(2 * reach, shift);
    return share_on_grid(sharp, grid, 2, other) > share_on_grid(sharp, grid, 2, shift) + 0.1 ? other : shift;
}

std::optional<double> other_tempo_of(const Features& features, double tempo) {
    if (features.onsets.size() < 10) return std::nullopt;
    const double own = steadiest_tempo(features.onsets, tempo * 0.71, tempo * 1.42);
    const double drift = std::abs((own / tempo) - 1) * features.seconds;
    // Dotted and triplet figures keep to these too.
    const bool related = std::ranges::any_of(std::array{0.75, 4.0 / 3, 1.0}, [&](double ratio) {
        return std::abs((own / tempo / ratio) - 1) * features.seconds < 0.04;
    });
    const double steady = steadiness(features.onsets, own);
    if (related || drift < 0.04 || steady < std::clamp(1.1 * luck_of(features.onsets), 0.4, 0.9) ||
        steady < 1.8 * steadiness(features.onsets, tempo)) {
        return std::nullopt;
    }
    return own;
}

void check_timing(const Stems& stems, Findings& findings) {
    const Subject& subject = stems.subject;
    Grid grid = stems.segment.grid;
    double origin = stems.segment.pickup;
    const bool stated = static_cast<bool>(grid);
    if (!stated) {
        // The stems can still be held to one another.
        Features all;
        for (const Part& part : stems.segment.parts) all.add(subject.features[part.takes.front().clip.index]);
        const auto found = stems.segment.parts.size() > 1 ? find_tempo(all) : std::nullopt;
        if (!found) return;
        grid = Grid{{{0, found->tempo, {}}}};
        origin = first_beat(all.onsets, found->tempo);
    }
    const Section& section = grid.section_of(0);
    const double tempo = section.tempo;
    const bool constant = grid.section_of(limits::bars) == section && section.meter.note == 4;
    for (const Part& part : stems.segment.parts) {
        for (const Take& take : part.takes) {
            const Features& features = subject.features[take.clip.index];
            const std::string stem = std::format("'{}' in the segment '{}'", subject.file_of(take.clip), stems.name);
            if (const auto own = constant ? other_tempo_of(features, tempo) : std::nullopt) {
                findings.push_back(
                    stems.finding("tempo-mismatch", Severity::error,
                                  std::format("{} keeps a tempo of about {:.1f}, and {} is {:.4g}", stem, *own,
                                              stated ? "the segment's" : "that of the rest", tempo),
                                  "Export it again at the same tempo as the rest, or correct 'tempo'."));
            } else if (const auto offset = offset_of(features, grid, origin)) {
                findings.push_back(stems.finding(
                    "stem-offset", Severity::warning,
                    std::format("{} is about {:.0f} ms {} the beat", stem, 1000 * std::abs(*offset),
                                *offset > 0 ? "behind" : "ahead of"),
                    "Export every stem from the same point. If all of them are late, set 'pickup' to that much."));
            }
        }
    }
}

std::string words_for(const Clash& clash) {
    const int apart = std::abs(clash.semitones_above);
    return std::format("{} semitone{} {}", apart, apart == 1 ? "" : "s", clash.semitones_above > 0 ? "above" : "below");
}

bool sound_together(const Subject& subject, StemId one, StemId other) {
    return std::ranges::any_of(subject.levels,
                               [&](const auto& levels) { return levels[one.index] > 0 && levels[other.index] > 0; });
}

void check_keys(const Stems& stems, Findings& findings) {
    constexpr int most_compared = 16;
    const Subject& subject = stems.subject;
    const auto features = [&](const Part* part) -> const Features& {
        return subject.features[part->takes.front().clip.index];
    };
    std::vector<const Part*> pitched;
    for (const Part& part : stems.segment.parts) {
        if (has_a_key(features(&part))) pitched.push_back(&part);
    }
    const auto clash_of = [&](const Part* part) {
        Agreement mean{};
        int count = 0;
        for (const Part* other : pitched) {
            if (other == part || count == most_compared || !sound_together(subject, part->stem, other->stem)) continue;
            ++count;
            std::ranges::transform(mean, agreement_of(features(part), features(other)), mean.begin(),
                                   [&](double so_far, double next) { return so_far + ((next - so_far) / count); });
        }
        return clash_in(mean).value_or(Clash{});
    };
    // The worst is reported and left out first, so that it does not put the others in the wrong.
    std::vector<std::pair<double, const Part*>> suspects;
    suspects.reserve(pitched.size());
    for (const Part* part : pitched) suspects.emplace_back(clash_of(part).gain, part);
    std::ranges::stable_sort(suspects, std::greater{}, [](const auto& each) { return each.first; });
    for (const auto& [gain, part] : suspects) {
        const Clash clash = gain > 0 ? clash_of(part) : Clash{};
        if (clash.gain == 0) continue;
        // Of two, there is no telling which is wrong.
        const std::string others =
            pitched.size() > 2
                ? "the stems that it plays with"
                : std::format("'{}'", subject.file_of(pitched[pitched.front() == part ? 1 : 0]->takes.front().clip));
        findings.push_back(
            stems.finding("key-clash", Severity::warning,
                          std::format("'{}' in the segment '{}' sounds {} {}",
                                      subject.file_of(part->takes.front().clip), stems.name, words_for(clash), others),
                          "Export them in one key, unless the clash is meant."));
        std::erase(pitched, part);
    }
}

Features pitches_of(const Subject& subject, SegmentId id) {
    Features all;
    for (const Part& part : subject.score->segments[id].parts) {
        const Features& each = subject.features[part.takes.front().clip.index];
        if (has_a_key(each)) all.add(each.only_pitches());
    }
    return all;
}

// Tracks that crossfade in step are heard together too.
void check_keys_of_tracks(const Stems& stems, Findings& findings) {
    const Score& score = *stems.subject.score;
    const auto& states = score.states.ids();
    const auto own =
        std::ranges::find(states, stems.id, [&](StateId each) { return score.states[each].music.segment; });
    std::set<SegmentId> compared{stems.id};
    for (const StateId earlier : std::span{states.begin(), own == states.end() ? states.begin() : own}) {
        const SegmentId other = score.states[earlier].music.segment;
        if (score.states[earlier].player != score.states[*own].player) continue;
        const TransitionId id = score.transitions_between(earlier, *own).back();
        const Transition transition = id ? score.transitions[id.index] : Transition{};
        const bool overlap =
            transition.via.empty() &&
            transition.fade_in.value_or(Duration{transition.at.kind == Sync::Kind::now ? 1.0 : 0}).amount > 0;
        if (!other || !overlap || score.segments[other].grid != stems.segment.grid ||
            std::abs(score.segments[other].length - stems.segment.length) > stems.segment.slack() ||
            !compared.insert(other).second) {
            continue;
        }
        const auto clash =
            clash_in(agreement_of(pitches_of(stems.subject, stems.id), pitches_of(stems.subject, other)));
        if (!clash) continue;
        findings.push_back(stems.finding("key-clash", Severity::warning,
                                         std::format("the segment '{}' sounds {} '{}', which crossfades into it",
                                                     stems.name, words_for(*clash), score.segments.name(other)),
                                         "Export both in one key, or change between them with a cut on the bar."));
        return;
    }
}

}  // namespace

void audit_stems(const Subject& subject, Audit& audit, const Progress& progress) {
    const std::vector<SegmentId>& ids = subject.score->segments.ids();
    gather(audit, for_each_index(ids.size(), progress, [&](std::size_t index) {
               const Stems stems{subject, ids[index]};
               Findings findings;
               check_timing(stems, findings);
               check_keys(stems, findings);
               check_keys_of_tracks(stems, findings);
               return findings;
           }));
}

}  // namespace attacca::authoring
