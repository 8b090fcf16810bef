#include "player/voicing.hpp"

#include <ranges>
#include "player/levels.hpp"

namespace attacca {
namespace {

constexpr double longest_tail_fade = 1;

template <class Test>
const Voice* latest_voice(const Plan& plan, Test test) {
    const auto latest_first = std::views::reverse(plan.voices());
    const auto found = std::ranges::find_if(latest_first, test);
    return found != latest_first.end() ? &*found : nullptr;
}

}  // namespace

const Part& Voicing::part_of(const Pass& pass, const Voice& voice) const {
    return score_.segments[pass.segment].parts[voice.part];
}

const Voice* Voicing::voice_of(const Pass& pass, std::uint32_t part) const {
    return latest_voice(plan_, [&](const Voice& voice) { return voice.serial == pass.serial && voice.part == part; });
}

// Whether the voice is still at full level when its pass ends, and has no more audio after that.
bool Voicing::stops_with(const Pass& pass, const Voice& voice) const {
    return voice.serial == pass.serial && voice.out.target() > 0 &&
           part_of(pass, voice).takes[voice.variation].fit != Fit::free;
}

// Whether a piece starts, audibly and from its first frame, just as the current pass ends.
bool Voicing::piece_follows() const {
    const Frame end = playhead_.pass().end(clock_).frame();
    return std::ranges::any_of(plan_.voices(), [&](const Voice& voice) {
        if (!voice.playhead || voice.serial == 0 || voice.begin.frame() != end || voice.anchor.frame() != end)
            return false;
        return voice.in.at(end) == 1 && voice.level.at(end) > 0 &&
               (voice.playhead == playhead_.id() || plan_.fader(voice.playhead).at(end) == 1);
    });
}

// `start` is the pass's, moved by the stem's offset.
void Voicing::place_start(const Pass& pass, Instant start, Voice& voice) const {
    const Segment& segment = score_.segments[pass.segment];
    const bool first_frame = pass.from + segment.pickup - lead_in(score_, pass) < segment.sample / 2;
    voice.begin = first_frame && pass.from == 0 ? voice.anchor : clock_.after(start, -pass.lead);
    if (start != pass.start && !first_frame && pass.kind == Pass::Kind::entered) {
        // In the middle of a piece it comes in with the other stems.
        const Instant together = clock_.after(pass.start, -pass.lead);
        voice.begin = together.frame() > voice.anchor.frame() ? together : voice.anchor;
    }
    const Frame begin = voice.begin.frame();
    const auto ramp_from = [&](Frame from) { voice.in = Fader::moving(0, 1, {from, clock_.cut()}); };
    const Pass& previous = pass.serial == playhead_.next().serial ? playhead_.pass() : playhead_.next();
    const Voice* before = pass.kind == Pass::Kind::looped ? voice_of(previous, voice.part) : nullptr;
    const bool seam_was_ramped = before != nullptr && before->out.silent_from() <= start.frame() + clock_.cut();
    // The pickup of a later pass must not be heard before the playhead has come in.
    const Frame earliest = pass.serial == playhead_.pass().serial ? tick_.now : std::max(tick_.now, playhead_.opens());

    if (begin < earliest) {
        voice.begin = {earliest};
        ramp_from(earliest);
    } else if (pass.fade_in > 0 || pass.edge == Pass::Edge::blended) {
        const Frames length = std::max(clock_.cut(), clock_.frames(pass.fade_in) + (start.frame() - begin));
        voice.in = Fader::moving(0, 1, {begin, length, Curve::equal_power});
    } else if (before != nullptr && stops_with(previous, *before)) {
        voice.in = before->in;
    } else if (seam_was_ramped) {
        ramp_from(begin);
    } else if (!first_frame && pass.edge != Pass::Edge::covered) {
        const Frame early = begin - clock_.cut();
        const bool in_time = pass.edge == Pass::Edge::ramp_before && early >= std::max(tick_.now, voice.anchor.frame());
        if (in_time) voice.begin = {early};
        ramp_from(in_time ? early : begin);
    }
}

void Voicing::place(const Pass& pass, Voice& voice) const {
    const Segment& segment = score_.segments[pass.segment];
    const Part& part = part_of(pass, voice);
    const Take& take = part.takes[voice.variation];
    const Instant start = clock_.after(pass.start, part.offset);
    const auto time_of = [&](double position) { return clock_.after(start, position - pass.from); };
    voice.anchor = time_of(-segment.pickup);
    voice.end =
        take.fit == Fit::free ? clock_.after(voice.anchor, voice.recording().seconds()) : time_of(segment.length);
    voice.repeats = take.repeats;
    voice.period = take.repeats > 1 ? segment.length / take.repeats : 0;
    const auto fade_out = [&](double end, double seconds) {
        const Frames length = std::max(clock_.cut(), clock_.frames(seconds));
        voice.out = Fader::moving(1, 0, {time_of(end).frame() - length, length, Curve::equal_power});
    };
    if (pass.fade_out > 0) {
        fade_out(segment.length, pass.fade_out);
    } else if (take.fit == Fit::free && segment.tail &&
               pass.from + clock_.seconds_between(start, voice.end) >
                   segment.length + *segment.tail + segment.slack()) {
        fade_out(segment.length + *segment.tail, std::min(*segment.tail, longest_tail_fade));
    }
    place_start(pass, start, voice);
}

void Voicing::voice(const Pass& pass, const Casting& casting) const {
    if (!pass.segment) return;
    const bool own = casting.situation.score == &score_;
    const Situation& situation = own ? casting.situation : score_.defaults;
    const LayerSet active = casting.layering.active_for(playhead_, casting.situation);
    const std::vector<Part>& parts = score_.segments[pass.segment].parts;
    for (std::uint32_t index = 0; index < parts.size(); ++index) {
        const Part& part = parts[index];
        // Numbers of its own, so that a pass which is withdrawn and planned again draws the same.
        Random random{Random{playhead_.seed() + index, pass.number}.bits()};
        if (part.chance && random.unit() >= part.chance->at(situation.values)) continue;
        Voice voice;
        voice.variation =
            random.one_of(part.takes.size(), own && part.draw ? casting.last_draws[part.draw] : UINT32_MAX);
        voice.score = &score_;
        voice.clip = part.takes[voice.variation].clip;
        voice.bus = part.bus ? part.bus : playhead_.bus();
        voice.playhead = playhead_.id();
        voice.stem = part.stem;
        voice.gain = part.gain;
        voice.serial = pass.serial;
        voice.part = index;
        voice.in_bridge = pass.bridge;
        // A fade of the stem's level runs on across passes.
        const Voice* sibling = latest_voice(plan_, [&](const Voice& other) {
            return other.playhead == voice.playhead && other.in_bridge == pass.bridge &&
                   (other.score == &score_ ? other.stem == part.stem
                                           : other.score->stems.name(other.stem) == score_.stems.name(part.stem));
        });
        voice.level =
            sibling != nullptr ? sibling->level : level_for_new_stem(tick_, casting, playhead_, active, voice);
        if (sibling != nullptr) voice.wakes = sibling->wakes;
        if (own || sibling != nullptr) voice.curve = own ? score_.stems[part.stem].curve : sibling->curve;
        place(pass, voice);
        if (voice.begin.frame() < voice.end.frame()) plan_.add(voice);
    }
}

void Voicing::seal() const {
    const Pass& pass = playhead_.pass();
    const Pass& next = playhead_.next();
    const Frames cut = clock_.cut();
    const Instant pass_end = pass.end(clock_);
    const double earliest = pass.segment ? score_.segments[pass.segment].earliest_stem : 0;
    if (!tick_.due(clock_.after(pass_end, -earliest).frame() - cut) || !pass.segment) return;
    const bool loops_on = playhead_.reaches(next) && next.kind == Pass::Kind::looped;
    const bool ends_by_itself = !score_.segments[pass.segment].loops && !playhead_.reaches(next);
    const bool follows = piece_follows();
    for (std::size_t index = 0; index < plan_.voices().size(); ++index) {
        const Voice& voice = plan_.voices()[index];
        if (!stops_with(pass, voice)) continue;
        const Part& part = part_of(pass, voice);
        const Frame end = clock_.after(pass_end, part.offset).frame();
        if (!tick_.due(std::min(end, pass_end.frame()) - cut) || (part.offset < 0 && tick_.now > end)) continue;
        const bool whole_files_join = ends_by_itself || (follows && part.offset == 0);
        const bool joined = loops_on ? voice_of(next, voice.part) != nullptr
                                     : whole_files_join && part.takes[voice.variation].fit == Fit::flush;
        if (joined) continue;
        // When it is too late to ramp before the end, the voice holds its last frame and ramps after it.
        const bool late = tick_.now > end - cut;
        Voice& ending = plan_.edit_voices()[index];
        if (late) ending.end = {end + cut};
        ending.out.move(tick_.now, 0, {late ? end : end - cut, cut});
    }
}

void Voicing::remember_variations(const Casting& casting) const {
    if (casting.situation.score != &score_) return;
    for (const Voice& voice : plan_.voices()) {
        if (voice.serial != playhead_.pass().serial) continue;
        if (const DrawId draw = part_of(playhead_.pass(), voice).draw) casting.last_draws[draw] = voice.variation;
    }
}

}  // namespace attacca
