#include "conductor/voices.hpp"

#include "conductor/levels.hpp"

namespace attacca {
namespace {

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

bool goes_on(const Deck& deck) { return deck.next && deck.next.start.frame() < deck.until; }

// Whether audio follows that was made to be joined to the end of this voice.
bool is_joined(const Moment& moment, const Deck& deck, const Voice& voice) {
    const bool whole = fit_of(moment, deck.pass, voice) == Fit::flush;
    if (goes_on(deck)) {
        if (deck.next.kind == Pass::Kind::looped) return voice_of(moment, deck.next, voice.part) != nullptr;
        return whole && starts_at_first_frame(moment.score, deck.next);
    }
    const bool handed_over = deck.hands_over && deck.until == deck.pass.end(moment.clock).frame();
    return whole && (handed_over || !moment.score.segments[deck.pass.segment].loops);
}

void place_start(const Moment& moment, const Deck& deck, const Pass& pass, Voice& voice) {
    const Clock clock = moment.clock;
    const bool first_frame = starts_at_first_frame(moment.score, pass);
    voice.begin = first_frame && pass.from == 0 ? voice.anchor : clock.after(pass.start, -pass.lead);
    const Frame begin = voice.begin.frame();
    const auto ramp_from = [&](Frame start) { voice.in = Fader::moving(0, 1, {start, clock.cut()}); };

    const Voice* before = pass.kind == Pass::Kind::looped ? voice_of(moment, deck.pass, voice.part) : nullptr;
    const bool seam_was_ramped = before != nullptr && before->out.target() == 0;
    if (begin < moment.now) {
        voice.begin = {moment.now};
        ramp_from(moment.now);
    } else if (pass.fade_in > 0) {
        const Frames length = std::max(clock.cut(), clock.frames(pass.fade_in) + (pass.start.frame() - begin));
        voice.in = Fader::moving(0, 1, {begin, length, Curve::equal_power});
    } else if (before != nullptr && stops_with(moment, deck.pass, *before)) {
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
    if (pass.fade_out > 0) {
        const Frames length = std::max(clock.cut(), clock.frames(pass.fade_out));
        voice.out =
            Fader::moving(1, 0, {pass.time_of(segment.length, clock).frame() - length, length, Curve::equal_power});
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
        voice.level = sibling != nullptr ? sibling->level : Fader::steady(level_of(moment, deck.state, active, voice));
        if (sibling != nullptr) voice.wakes = sibling->wakes;
        place(moment, deck, pass, part.takes[voice.variation], voice);
        if (voice.begin.frame() < voice.end.frame()) add_voice(moment, voice);
    }
}

void seal_pass(const Moment& moment, DeckId id) {
    Deck& deck = moment.deck(id);
    deck.sealed = true;
    const Frame end = deck.pass.end(moment.clock).frame();
    for (std::size_t index = 0; index < moment.plan().voices.size(); ++index) {
        const Voice& voice = moment.plan().voices[index];
        if (!stops_with(moment, deck.pass, voice) || is_joined(moment, deck, voice)) continue;
        const Frame start = std::max(moment.now, end - moment.clock.cut());
        moment.edit_plan().voices[index].out.move(moment.now, 0, {start, end - start});
    }
}

void withdraw_next_pass(const Moment& moment, DeckId id) {
    Deck& deck = moment.deck(id);
    deck.next.voiced = false;
    const std::uint64_t serial = deck.next.serial;
    const auto left_hanging = [&](const Voice& voice) {
        return stops_with(moment, deck.pass, voice) && !is_joined(moment, deck, voice);
    };
    if (deck.sealed && std::ranges::any_of(moment.plan().voices, left_hanging)) {
        // It is too late to ramp out before the seam, so the next pass plays just long enough to ramp out after it.
        for (Voice& voice : moment.edit_plan().voices) {
            if (voice.serial != serial) continue;
            voice.out.move(moment.now, 0, {deck.next.start.frame(), moment.clock.cut()});
            voice.serial = 0;
        }
    }
    release_voices(moment, moment.cut_from_now(), [&](const Voice& voice) { return voice.serial == serial; });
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
