#include "authoring/drafting/timing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <map>

#include "authoring/listening/pulse.hpp"
#include "authoring/score_text.hpp"
#include "compiler/units.hpp"

namespace attacca::authoring {
namespace {

// One passage, as it is being worked out.
struct Study {
    std::vector<const Sound*> sounds;
    Features all;
    Timeline timeline;

    void set(const char* key, std::string value, std::string reason) {
        timeline.settings.push_back({key, std::move(value), std::move(reason)});
    }
    [[nodiscard]] double beat() const { return 60 / timeline.tempo.value_or(120); }
    [[nodiscard]] Section section() const {
        return {0, timeline.tempo.value_or(120), parse_meter(timeline.meter).value_or(Meter{})};
    }
    // The beats here are quarter notes, and a score's are the meter's lower note.
    [[nodiscard]] std::string length_of(long beats) const {
        return section().meter.note == 4 ? in_quotes(std::format("{} beats", beats))
                                         : seconds_text(static_cast<double>(beats) * beat());
    }
    [[nodiscard]] double slack() const { return 2.5 / sounds.front()->clip->facts.rate; }
};

struct Claim {
    double tempo;
    std::string source;
};

// In order of trust, and within one kind by how many files agree.
std::vector<Claim> claims_of(const std::vector<const Sound*>& sounds) {
    std::vector<Claim> claims;
    for (const Sound* sound : sounds) {
        if (sound->name.tempo) claims.push_back({*sound->name.tempo, "the file's name"});
    }
    for (const Sound* sound : sounds) {
        if (sound->clip->facts.tempo) claims.push_back({*sound->clip->facts.tempo, "the file's tag"});
        if (sound->tempo_in_godot) claims.push_back({*sound->tempo_in_godot, "Godot's import settings"});
    }
    const std::vector<Claim> all = claims;
    std::ranges::stable_sort(claims, std::greater{},
                             [&](const Claim& claim) { return std::ranges::count(all, claim.tempo, &Claim::tempo); });
    return claims;
}

bool is_whole(double count, double unit, double slack) {
    return count > 0.5 && std::abs(count - std::round(count)) * unit <= slack;
}

void find_the_tempo(Study& study, const Features& heard, const Timeline* body) {
    const auto adopt = [&](double tempo, const std::string& reason) {
        study.timeline.tempo = tempo;
        study.timeline.account = std::format("{:.5g} BPM, {}", tempo, reason);
        study.set("tempo", number(tempo), reason);
    };
    const std::optional<FoundTempo> found = find_tempo(heard);
    const std::vector<Claim> claims = claims_of(study.sounds);
    for (const Claim& claim : claims) {
        const bool fits = is_whole(study.all.seconds * claim.tempo / 60, 60 / claim.tempo, study.slack());
        const bool steady = steadiness(heard.onsets, claim.tempo) > (found ? 0.5 * found->steadiness : 0.5);
        if (fits || steady)
            return adopt(claim.tempo, std::format("sure: from {}, and the {} agree{}", claim.source,
                                                  fits ? "length" : "onsets", fits ? "s" : ""));
    }
    if (body != nullptr && body->tempo && claims.empty())
        return adopt(*body->tempo, "likely: that of the rest of the piece");
    if (found && (claims.empty() || found->steadiness > 0.5)) {
        const std::string against =
            claims.empty() ? "" : std::format(", though {} says {:g}", claims.front().source, claims.front().tempo);
        const char* trust = found->fits_length || (found->steadiness > 0.4 && found->tempo == std::round(found->tempo))
                                ? "likely"
                                : "a guess";
        return adopt(found->tempo, std::format("{}: from the onsets{}{}; it may be half or double this", trust,
                                               found->fits_length ? " and the length" : "", against));
    }
    if (!claims.empty())
        return adopt(claims.front().tempo,
                     std::format("likely: from {}, with nothing to check it by", claims.front().source));
    study.timeline.account = "no tempo found";
}

// 4 or 3 beats to the bar, or 0 if neither divides the length.
int beats_in_bar_for(long beats) {
    const auto regular = [&](long each) {
        return beats % each == 0 && std::has_single_bit(static_cast<unsigned long>(beats / each));
    };
    if (regular(3)) return 3;
    if (beats % 4 == 0) return 4;
    return beats % 3 == 0 ? 3 : 0;
}

void set_bars(Study& study, long beats, const std::string& reason) {
    const auto named = study.sounds.front()->name.meter;
    const int each = named ? 0 : beats_in_bar_for(beats);
    if (each == 3) {
        study.timeline.meter = "3/4";
        study.set("meter", in_quotes("3/4"), "a guess: the length is a usual number of such bars");
    }
    study.timeline.seconds = static_cast<double>(beats) * study.beat();
    const double bars = study.timeline.seconds / study.section().bar_seconds();
    if (is_whole(bars, 1, 1e-6)) {
        study.set("bars", number(std::round(bars)), reason);
    } else {
        study.set("length", study.length_of(beats), reason);
    }
}

// When the last note that matters is struck, and the level begins to fall for good.
double last_activity(const Features& all) {
    const double body = all.body_level();
    double end = all.seconds;
    while (end > 0 && all.level_between(end - 0.1, end) < body - 8) end -= 0.02;
    return end;
}

// Whole bars, and then a tail that dies away.
bool find_tail(Study& study, bool loops) {
    const Features& all = study.all;
    const double beat = study.beat();
    const double active = last_activity(all);
    const double body = all.body_level();
    if (all.level_between(all.seconds - 0.15, all.seconds) > body - 15 ||
        std::abs(first_beat(all.onsets, 60 / beat)) > 0.03)
        return false;
    const auto first = static_cast<long>(std::ceil((active / beat) - 0.5));
    for (long beats = std::max(first, 1L); beats < first + 4; ++beats) {
        const double end = static_cast<double>(beats) * beat;
        const int each = beats_in_bar_for(beats);
        const bool regular = each > 0 && (!loops || beats / each <= 2 || beats / each % 4 == 0);
        const bool fades_before = all.level_between(end - (8 * beat), end - (2 * beat)) < body - 5;
        if (!regular || fades_before || end > all.seconds - 0.1 || all.seconds - end > 10) continue;
        set_bars(study, beats,
                 std::format("likely: the last {:.2f} s die away, and are left to ring as a tail", all.seconds - end));
        return true;
    }
    return false;
}

// How alike the music is round two bar lines.
double match_between(const Study& study, double one, double other) {
    const Features& all = study.all;
    double merit = 0;
    for (int step = -4; step < 4; ++step) {
        const auto span = [&](double at) {
            return std::pair{at + (step * study.beat()), at + ((step + 1) * study.beat())};
        };
        const auto [begin, end] = span(one);
        const auto [other_begin, other_end] = span(other);
        merit += likeness(all.chroma_between(begin, end), all.chroma_between(other_begin, other_end)) -
                 (std::abs(all.level_between(begin, end) - all.level_between(other_begin, other_end)) / 10);
    }
    return merit / 8;
}

double first_downbeat(const Study& study) {
    const double phase = first_beat(study.all.onsets, 60 / study.beat());
    const Section section = study.section();
    const double beat = std::min(study.beat(), section.note_seconds());
    std::vector<double> merits(static_cast<std::size_t>(std::lround(section.bar_seconds() / beat)));
    for (int count = 1; phase + ((count + 1) * beat) < study.all.seconds; ++count) {
        // Harmony changes on the bar more than elsewhere.
        const double at = phase + (count * beat);
        merits[static_cast<std::size_t>(count) % merits.size()] +=
            1 - likeness(study.all.chroma_between(at - beat, at), study.all.chroma_between(at, at + beat));
    }
    return std::max(0.0, phase + (static_cast<double>(std::ranges::max_element(merits) - merits.begin()) * beat));
}

bool propose_loop(Study& study) {
    constexpr int most_starts = 32;
    const double bar = study.section().bar_seconds();
    const double origin = first_downbeat(study);
    const auto bars = static_cast<int>((std::min(last_activity(study.all), study.all.seconds - 0.05) - origin) / bar);
    std::tuple best{-100.0, 0, 0};
    for (int start = 1; start < std::min(bars, most_starts); ++start) {
        for (int end = start + (4 * std::max(1, bars / 12)); end <= bars; end += 4) {
            const double merit =
                match_between(study, origin + (start * bar), origin + (end * bar)) + (0.15 * (end - start) / bars);
            best = std::max(best, {merit, start, end});
        }
    }
    const auto [merit, start, end] = best;
    if (end == 0) return false;
    if (origin > 0.012)
        study.set("pickup", seconds_text(std::round(origin * 1000) / 1000),
                  "a guess: where the first bar seems to begin");
    study.set("bars", number(end),
              "a guess: it is not cut to loop, and the music here is most like that at loop_start");
    study.set("loop_start", in_quotes(std::format("bar {}", start + 1)), "a guess: what comes before is heard once");
    study.set("crossfade", in_quotes("2 beats"), "hides the join; listen to it with 'attacca studio'");
    study.timeline.seconds = end * bar;
    return true;
}

void loop_without_tempo(Study& study) {
    const Features& all = study.all;
    const double end = std::floor(last_activity(all));
    if (end < 12 || all.level_between(all.seconds - 0.3, all.seconds) > all.body_level() - 15) return;
    study.set("length", seconds_text(end), "a guess: it is not cut to loop, and fades out after this");
    study.set("loop_start", seconds_text(4), "a guess: leaves room for the crossfade");
    study.set("crossfade", seconds_text(4), "hides the join; listen to it with 'attacca studio'");
    study.timeline.seconds = end;
}

// The usual way to get a loop with its own reverb at the start.
void note_a_double_export(Study& study, long beats) {
    const auto doubled =
        std::ranges::count_if(study.sounds, [](const Sound* each) { return each->features.halves_alike > 0.95; });
    const bool differ = std::ranges::any_of(study.sounds, [](const Sound* each) {
        return each->features.openings_alike < 0.9 && each->features.halves_alike > 0.95;
    });
    if (2 * doubled > std::ssize(study.sounds) && differ && beats % 2 == 0)
        study.set("loop_start", study.length_of(beats / 2),
                  "likely: it is exported twice over, and the second time holds the tails of the first");
}

bool take_from_name(Study& study) {
    const FileName& name = study.sounds.front()->name;
    if (name.meter && study.timeline.tempo)
        study.set("meter", in_quotes(study.timeline.meter = *name.meter), "sure: from the file's name");
    if (name.pickup && study.timeline.tempo) study.set("pickup", in_quotes(*name.pickup), "sure: from the file's name");
    if (name.bars && study.timeline.tempo) {
        study.set("bars", number(*name.bars), "sure: from the file's name");
    } else if (name.tail_seconds && *name.tail_seconds < study.all.seconds - 0.1) {
        study.timeline.seconds = study.all.seconds - *name.tail_seconds;
        study.set("length", seconds_text(study.timeline.seconds), "sure: the file's name gives the length of its tail");
    } else {
        return name.pickup.has_value();
    }
    return true;
}

}  // namespace

Timeline timeline_of(const Passage& passage, const std::vector<Passage>& fellows, const Timeline* body) {
    Study study;
    for (const StemDraft& stem : passage.stems) {
        study.sounds.insert(study.sounds.end(), stem.sounds.begin(), stem.sounds.end());
        study.all.add(stem.sounds.front()->features);
    }
    study.timeline.seconds = study.all.seconds;
    // Passages that take turns are one piece at one tempo, and are easier to judge together.
    Features together = study.all;
    for (const Passage& other : std::span{fellows}.first(std::min<std::size_t>(fellows.size(), 8))) {
        if (&other == &passage || std::abs(other.first().features.seconds - study.all.seconds) > 0.001) continue;
        for (const StemDraft& stem : other.stems) together.add(stem.sounds.front()->features);
    }
    find_the_tempo(study, together, body);

    const bool loops = body == nullptr;
    if (take_from_name(study)) return study.timeline;
    if (loops &&
        std::ranges::any_of(study.sounds, [](const Sound* each) { return each->clip->facts.loop.has_value(); })) {
        study.timeline.account += "; its loop points are the file's own";
        return study.timeline;
    }
    const double beats = study.all.seconds / study.beat();
    const long whole = std::lround(beats);
    const bool regular = whole % 16 == 0 || whole % 12 == 0 || whole <= 8;
    const bool dies_away = study.all.seconds - last_activity(study.all) > std::max(1.0, 2 * study.beat());
    const bool cut_to_beats = is_whole(beats, study.beat(), study.slack()) && (regular || !dies_away);
    if (!study.timeline.tempo) {
        if (loops && fellows.size() == 1) loop_without_tempo(study);
    } else if (cut_to_beats && (regular || !loops || !find_tail(study, loops))) {
        if (body != nullptr && body->meter != "4/4" && !passage.first().name.meter)
            study.set("meter", in_quotes(study.timeline.meter = body->meter), "that of the rest of the piece");
        if (loops) set_bars(study, whole, "sure, if the tempo is right: the files are exactly this long");
        if (loops && fellows.size() == 1) note_a_double_export(study, whole);
    } else if (!cut_to_beats && !find_tail(study, loops) && loops) {
        // Padding, as an MP3 with no gapless header has, is not music.
        const double late =
            std::max(0.0, std::remainder(first_beat(study.all.onsets, 60 / study.beat()), study.beat()));
        const double surplus = study.all.seconds - (static_cast<double>(whole) * study.beat());
        if (regular && surplus > 0 && surplus < 0.08) {
            if (late > 0.012 && late < surplus)
                study.set("pickup", seconds_text(std::round(late * 1000) / 1000),
                          "a guess: the file starts with padding");
            set_bars(study, whole, std::format("likely: the file is {:.0f} ms longer than this", 1000 * surplus));
        } else if (fellows.size() > 1 || !propose_loop(study)) {
            study.set("length", seconds_text(study.all.seconds), "the whole file, which is not whole bars");
        }
    }
    return study.timeline;
}

}  // namespace attacca::authoring
