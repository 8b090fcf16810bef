#include "conductor/decks.hpp"

#include <cmath>

#include "conductor/voices.hpp"

namespace attacca {
namespace {

// Kept free, so that a flood of changes finds a deck while the quietest ones are being cut.
constexpr std::size_t spare_decks = 3;

// Makes `pass` the one that follows `before`.
void follow_with(const Moment& moment, const Pass& before, Pass& place, const Pass& pass) {
    place = pass;
    place.serial = ++moment.show.serials;
    place.number = before.number + 1;
}

void look_ahead(const Moment& moment, Deck& deck) {
    follow_with(moment, deck.next, deck.after_next, pass_after(moment.score, deck.music, deck.next, moment.clock));
}

void begin_with(const Moment& moment, Deck& deck, const Pass& first, const Pass& second) {
    deck.pass = first;
    deck.pass.serial = ++moment.show.serials;
    deck.finished = !first;
    follow_with(moment, first, deck.next,
                first.bridge ? second : pass_after(moment.score, deck.music, first, moment.clock));
    look_ahead(moment, deck);
}

void voice_when_due(const Moment& moment, DeckId id, Pass& pass) {
    const Instant heard = moment.clock.after(pass.start, -lead_in(moment.score, pass));
    if (pass.voiced || !moment.due(moment.clock.after(heard, -Moment::horizon_seconds).frame())) return;
    voice_pass(moment, id, pass);
    if (pass.serial == moment.deck(id).pass.serial) remember_variations(moment, pass);
}

void plan_voices(const Moment& moment, DeckId id) {
    Deck& deck = moment.deck(id);
    voice_when_due(moment, id, deck.pass);
    for (Pass* pass : {&deck.next, &deck.after_next}) {
        if (pass->voiced && !deck.reaches(*pass)) withdraw_pass(moment, *pass);
    }
    if (deck.reaches(deck.next)) voice_when_due(moment, id, deck.next);
    // Only a pickup that is longer than the pass before it needs voices so early.
    if (deck.reaches(deck.after_next) && lead_in(moment.score, deck.after_next) > deck.next.to - deck.next.from) {
        voice_when_due(moment, id, deck.after_next);
    }
}

// False once the deck has nothing more to do at this frame.
bool step(const Moment& moment, DeckId id) {
    Deck& deck = moment.deck(id);
    const Frame end = deck.pass.end(moment.clock).frame();
    if (moment.due(end - moment.clock.cut())) seal_pass(moment, id);
    if (!moment.due(end)) return false;
    if (!deck.reaches(deck.next)) {
        deck.finished = true;
        if (id == moment.show.current) moment.emit(Event::Kind::end, deck.pass.segment.index);
        return false;
    }
    deck.pass = deck.next;
    deck.next = deck.after_next;
    look_ahead(moment, deck);
    remember_variations(moment, deck.pass);
    plan_voices(moment, id);
    return true;
}

bool is_wanted(const Moment& moment, DeckId id) {
    return id == moment.show.current || (moment.show.change.pending && id == moment.show.change.deck);
}

// The frame from which nothing of the deck can be heard.
Frame falls_silent(const Moment& moment, DeckId id) {
    const Frame faded = moment.plan().decks[id.index].silent_from();
    if (!moment.deck(id).finished) return faded;
    Frame rung_out = long_ago;
    for (const Voice& voice : moment.plan().voices) {
        if (voice.deck == id) rung_out = std::max(rung_out, std::min(voice.end.frame(), voice.out.silent_from()));
    }
    return std::min(faded, rung_out);
}

void cut_quietest_deck(const Moment& moment) {
    const Fade cut = moment.cut_from_now();
    DeckId quietest;
    const auto level = [&](DeckId id) { return moment.plan().decks[id.index].at(moment.now); };
    for (std::size_t index = 0; index < deck_count; ++index) {
        const DeckId id = DeckId::at(index);
        if (!moment.deck(id).used || is_wanted(moment, id) || falls_silent(moment, id) <= cut.end()) continue;
        if (!quietest || level(id) < level(quietest)) quietest = id;
    }
    if (quietest) moment.edit_plan().decks[quietest.index].move(moment.now, 0, cut);
}

}  // namespace

DeckId free_deck(const Moment& moment) {
    const auto& decks = moment.show.decks;
    if (static_cast<std::size_t>(std::ranges::count(decks, false, &Deck::used)) <= spare_decks)
        cut_quietest_deck(moment);
    const auto unused = std::ranges::find(decks, false, &Deck::used);
    return unused == decks.end() ? DeckId{} : DeckId::at(static_cast<std::size_t>(unused - decks.begin()));
}

void load_deck(const Moment& moment, DeckId id, Music music, StateId state, const Pass& first, const Pass& second) {
    Deck& deck = moment.deck(id) = {};
    deck.used = true;
    deck.music = music;
    deck.state = state;
    deck.mixes.fill({state});
    deck.dice = moment.show.dice.fork();
    begin_with(moment, deck, first, second);
}

void relocate_deck(const Moment& moment, DeckId id, Pass pass) {
    release_voices(moment, moment.cut_from_now(), [&](const Voice& voice) { return voice.deck == id; });
    pass.edge = Pass::Edge::ramp_after;
    moment.deck(id).opens = moment.now;
    begin_with(moment, moment.deck(id), pass, {});
}

void advance_decks(const Moment& moment) {
    // First for all, because how one deck's pass ends depends on what another starts with.
    for (std::size_t index = 0; index < deck_count; ++index) {
        const Deck& deck = moment.show.decks[index];
        if (deck.used && !deck.finished) plan_voices(moment, DeckId::at(index));
    }
    for (std::size_t index = 0; index < deck_count; ++index) {
        const DeckId id = DeckId::at(index);
        Deck& deck = moment.deck(id);
        if (!deck.used) continue;
        for (bool more = !deck.finished; more;) more = step(moment, id);
        if (!is_wanted(moment, id) && moment.due(falls_silent(moment, id) + moment.clock.cut())) deck.used = false;
    }
    sweep_voices(moment);
}

Pass place_of_deck(const Moment& moment, const Deck& deck) {
    if (deck.finished) return {};
    const bool leaving = deck.pass.bridge || deck.pass.end(moment.clock).frame() <= moment.now;
    Pass place = leaving ? deck.next : deck.pass;
    if (!place) return place;
    enter_at(moment.score, place, std::max(place.from, leaving ? 0 : place.position_at({moment.now}, moment.clock)));
    place.start = {moment.now};
    return place;
}

}  // namespace attacca
