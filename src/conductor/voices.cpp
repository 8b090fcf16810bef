#include "conductor/voices.hpp"

#include "conductor/levels.hpp"

namespace attacca {
namespace {

constexpr double longest_tail_fade = 1;

template <class Test>
const Voice* latest_voice(const Moment& moment, Test test) {
    const Bounded<Voice>& voices = moment.plan().voices;
    for (std::size_t index = voices.size(); index-- > 0;) {
        if (test(voices[index])) return &voices[index];
    }
    return nullptr;
}

const Voice* voice_of(const Moment& moment, const Pass& pass, std::uint32_t part) {
    return latest_voice(moment, [&](const Voice& voice) { return voice.serial == pass.serial && voice.part == part; });
}

Fit fit_of(const Moment& moment, const Pass& pass, const Voice& voice) {
    return moment.score.segments[pass.segment].parts[voice.part].takes[voice.variation].fit;
}

// Whether the voice is still at full level when its pass ends, and has no more audio after that.
bool stops_with(const Moment& moment, const Pass& pass, const Voice& voice) {
    return voice.serial == pass.serial && voice.out.target() > 0 && fit_of(moment, pass, voice) != Fit::free;
}

// Whether a piece starts, audibly and from its first frame, just as the deck's pass ends.
bool piece_follows(const Moment& moment, DeckId id) {
    const Frame end = moment.deck(id).pass.end(moment.clock).frame();
    return std::ranges::any_of(moment.plan().voices, [&](const Voice& voice) {
        if (!voice.deck || voice.serial == 0 || voice.begin.frame() != end || voice.anchor.frame() != end) return false;
        return voice.in.at(end) == 1 && voice.level.at(end) > 0 &&
               (voice.deck == id || moment.plan().decks[voice.deck.index].at(end) == 1);
    });
}

void place_start(const Moment& moment, const Deck& deck, const Pass& pass, Voice& voice) {
    const Clock clock = moment.clock;
    const bool first_frame = starts_at_first_frame(moment.score, pass);
    voice.begin = first_frame && pass.from == 0 ? voice.anchor : clock.after(pass.start, -pass.lead);
    const Frame begin = voice.begin.frame();
    const auto ramp_from = [&](Frame start) { voice.in = Fader::moving(0, 1, {start, clock.cut()}); };

    const Pass& previous = pass.serial == deck.next.serial ? deck.pass : deck.next;
    const Voice* before = pass.kind == Pass::Kind::looped ? voice_of(moment, previous, voice.part) : nullptr;
    const bool seam_was_ramped = before != nullptr && before->out.silent_from() <= pass.start.frame() + clock.cut();
    // The pickup of a later pass must not be heard before the deck has come in.
    const Frame earliest = pass.serial == deck.pass.serial ? moment.now : std::max(moment.now, deck.opens);
    if (begin < earliest) {
        voice.begin = {earliest};
        ramp_from(earliest);
    } else if (pass.fade_in > 0 || pass.edge == Pass::Edge::blended) {
        const Frames length = std::max(clock.cut(), clock.frames(pass.fade_in) + (pass.start.frame() - begin));
        voice.in = Fader::moving(0, 1, {begin, length, Curve::equal_power});
    } else if (before != nullptr && stops_with(moment, previous, *before)) {
        voice.in = before->in;
    } else if (seam_was_ramped) {
        ramp_from(begin);
    } else if (!first_frame && pass.edge != Pass::Edge::covered) {
        const Frame early = begin - clock.cut();
        const bool in_time =
            pass.edge == Pass::Edge::ramp_before && early >= std::max(moment.now, voice.anchor.frame());
        if (in_time) voice.begin = {early};
        ramp_from(in_time ? early : begin);
    }
}

void place(const Moment& moment, const Deck& deck, const Pass& pass, const Take& take, Voice& voice) {
    const Clock clock = moment.clock;
    const Segment& segment = moment.score.segments[pass.segment];
    voice.anchor = pass.time_of(-segment.pickup, clock);
    voice.end = take.fit == Fit::free ? clock.after(voice.anchor, moment.score.recordings[take.clip.index].seconds())
                                      : pass.time_of(segment.length, clock);
    voice.repeats = take.repeats;
    voice.period = segment.length / take.repeats * clock.rate;
    const auto fade_out = [&](double end, double seconds) {
        const Frames length = std::max(clock.cut(), clock.frames(seconds));
        voice.out = Fader::moving(1, 0, {pass.time_of(end, clock).frame() - length, length, Curve::equal_power});
    };
    if (pass.fade_out > 0) {
        fade_out(segment.length, pass.fade_out);
    } else if (take.fit == Fit::free && segment.tail &&
               pass.position_at(voice.end, clock) > segment.length + *segment.tail + segment.slack()) {
        fade_out(segment.length + *segment.tail, std::min(*segment.tail, longest_tail_fade));
    }
    place_start(moment, deck, pass, voice);
}

}  // namespace

std::uint32_t draw_variation(Dice& dice, std::size_t count, std::uint32_t last) {
    if (count < 2) return 0;
    const std::uint64_t bits = dice.bits();
    return static_cast<std::uint32_t>(last < count ? (last + 1 + (bits % (count - 1))) % count : bits % count);
}

void add_voice(const Moment& moment, const Voice& voice) {
    if (!moment.edit_plan().voices.push(voice)) ++moment.show.voices_refused;
}

void voice_pass(const Moment& moment, DeckId id, Pass& pass) {
    pass.voiced = true;
    if (!pass.segment) return;
    const Deck& deck = moment.deck(id);
    const LayerSet active = layers_of_deck(moment, id);
    const std::vector<Part>& parts = moment.score.segments[pass.segment].parts;
    for (std::uint32_t index = 0; index < parts.size(); ++index) {
        const Part& part = parts[index];
        // Dice of its own, so that a pass which is withdrawn and planned again draws the same.
        Dice dice{Dice{deck.dice.key + index, pass.number}.bits()};
        if (part.chance && dice.unit() >= part.chance->at(moment.show.situation.values)) continue;

        Voice voice;
        if (part.takes.size() > 1) {
            voice.variation = draw_variation(dice, part.takes.size(), moment.show.last_variations[part.variation_slot]);
        }
        voice.clip = part.takes[voice.variation].clip;
        voice.bus = part.bus;
        voice.deck = id;
        voice.stem = part.stem;
        voice.drive = moment.score.stems[part.stem].drive;
        voice.gain = part.gain;
        voice.serial = pass.serial;
        voice.part = index;
        voice.in_bridge = pass.bridge;
        // A fade of the stem's level runs on across passes.
        const Voice* sibling = latest_voice(moment, [&](const Voice& other) {
            return other.deck == id && other.stem == part.stem && other.in_bridge == pass.bridge;
        });
        voice.level = sibling != nullptr ? sibling->level : level_for_new_stem(moment, deck, active, voice);
        if (sibling != nullptr) voice.wakes = sibling->wakes;
        place(moment, deck, pass, part.takes[voice.variation], voice);
        if (voice.begin.frame() < voice.end.frame()) add_voice(moment, voice);
    }
}

void seal_pass(const Moment& moment, DeckId id) {
    const Deck& deck = moment.deck(id);
    if (!deck.pass.segment) return;
    const Frame end = deck.pass.end(moment.clock).frame();
    const Frames cut = moment.clock.cut();
    const bool loops_on = deck.reaches(deck.next) && deck.next.kind == Pass::Kind::looped;
    const bool ends_by_itself = !moment.score.segments[deck.pass.segment].loops && !deck.reaches(deck.next);
    const bool whole_files_join = ends_by_itself || piece_follows(moment, id);
    for (std::size_t index = 0; index < moment.plan().voices.size(); ++index) {
        const Voice& voice = moment.plan().voices[index];
        if (!stops_with(moment, deck.pass, voice)) continue;
        const bool joined = loops_on ? voice_of(moment, deck.next, voice.part) != nullptr
                                     : whole_files_join && fit_of(moment, deck.pass, voice) == Fit::flush;
        if (joined) continue;
        // When it is too late to ramp before the end, the voice holds its last frame and ramps after it.
        const bool late = moment.now > end - cut;
        Voice& ending = moment.edit_plan().voices[index];
        if (late) ending.end = {end + cut};
        ending.out.move(moment.now, 0, {late ? end : end - cut, cut});
    }
}

void withdraw_pass(const Moment& moment, Pass& pass) {
    pass.voiced = false;
    release_voices(moment, moment.cut_from_now(), [&](const Voice& voice) { return voice.serial == pass.serial; });
}

void remember_variations(const Moment& moment, const Pass& pass) {
    for (const Voice& voice : moment.plan().voices) {
        if (voice.serial != pass.serial) continue;
        const Part& part = moment.score.segments[pass.segment].parts[voice.part];
        if (part.takes.size() > 1) moment.show.last_variations[part.variation_slot] = voice.variation;
    }
}

void sweep_voices(const Moment& moment) {
    // Rate conversion reaches a little way back.
    const Frame past = moment.now - moment.clock.cut();
    const auto over = [&](const Voice& voice) {
        if (voice.deck && !moment.deck(voice.deck).used) return true;
        return std::min(voice.end.frame(), voice.out.silent_from()) < past;
    };
    if (std::ranges::any_of(moment.plan().voices, over)) moment.edit_plan().voices.erase_if(over);
}

}  // namespace attacca
