#include "conductor/changes.hpp"

#include "conductor/decks.hpp"
#include "conductor/entry.hpp"
#include "conductor/levels.hpp"
#include "conductor/overlap.hpp"
#include "conductor/stingers.hpp"
#include "conductor/voices.hpp"

namespace attacca {
namespace {

constexpr Duration default_fade{2};
constexpr double abandoned_pickup_seconds = 0.03;

Music music_of(const Moment& moment, StateId state) { return state ? moment.score.states[state].music : Music{}; }

Transition transition_for(const Moment& moment, const Request& request) {
    Transition transition;
    if (request.cause.kind == Cause::Kind::start) return transition;
    if (request.fade_out || request.fade_in) {
        transition.fade_out = Duration{request.fade_out.value_or(0)};
        transition.fade_in = Duration{request.fade_in.value_or(0)};
        return transition;
    }
    if (const TransitionId id = moment.score.transition_between(moment.show.state, request.to)) {
        transition = moment.score.transitions[id.index];
    }
    if (request.cause.kind == Cause::Kind::end) {
        transition.at = {Sync::Kind::end};
        if (music_of(moment, request.to) == music_of(moment, moment.show.state)) transition.enter = Enter::start;
    }
    return transition;
}

double fade_seconds(const Transition& transition, const std::optional<Duration>& given, Pace pace) {
    return given.value_or(transition.at.kind == Sync::Kind::now ? default_fade : Duration{}).seconds(pace);
}

// The deck that will still be playing `music` at the sync point, be it current or fading out. The fade starts at
// `when`.
DeckId deck_playing(const Moment& moment, Music music, Enter enter, const SyncPoint& point, Frame when) {
    const auto plays = [&](DeckId id, SegmentId segment) {
        const Deck& deck = moment.deck(id);
        if (!deck.used || deck.finished || deck.until != never) return false;
        if (moment.plan().decks[id.index].silent_from() <= when) return false;
        if (!deck.next && deck.pass.end(moment.clock).frame() <= point.at.frame()) return false;
        return deck.music == music || (deck.music.segment && !deck.pass.bridge && segment && segment == music.segment);
    };
    if (!music) return {};
    if (moment.show.current && plays(moment.show.current, point.segment)) return moment.show.current;
    // What is left of a piece that plays once is not the piece.
    if (enter != Enter::resume && moment.score.comes_to_an_end(music)) return {};
    for (std::size_t index = 0; index < deck_count; ++index) {
        const DeckId id = DeckId::at(index);
        if (id != moment.show.current && plays(id, moment.deck(id).pass.segment)) return id;
    }
    return {};
}

// The fades of a transition, for the tempo that is playing or for that of a sync point.
struct Fades {
    const Moment& moment;
    const Transition& transition;
    bool end_on_point = false;

    [[nodiscard]] double seconds(const std::optional<Duration>& given, Pace at_point) const {
        return fade_seconds(transition, given, end_on_point ? moment.pace() : at_point);
    }
    [[nodiscard]] double in(Pace at_point) const { return seconds(transition.fade_in, at_point); }
    [[nodiscard]] double out(Pace at_point) const { return seconds(transition.fade_out, at_point); }
    // Unequal fades say what they mean, even where that is a gap.
    [[nodiscard]] bool cross(Pace at_point) const {
        return in(at_point) == out(at_point) && moment.clock.frames(in(at_point)) > moment.clock.cut();
    }
};

// False if there is no deck for it yet.
bool plan_change(const Moment& moment, const Request& request) {
    Transition transition = transition_for(moment, request);
    const Music music = music_of(moment, request.to);
    Change change;
    change.request = request;
    change.transition_line = transition.place.line;
    change.from_silence = !music_is_playing(moment);
    const Fades fades{moment, transition, transition.fade_ends_on_sync && !change.from_silence};
    const bool between_pieces = !change.from_silence && (music || transition.via);

    double room = fades.end_on_point ? std::max(fades.in({}), fades.out({})) : 0;
    if (between_pieces && room > 0 && fades.cross({}))
        room = music_left(moment, moment.show.current, {moment.now}, room);
    SyncPoint point = next_sync_point(moment, transition.at, room);
    if (!transition.via && transition.enter != Enter::start && transition.enter != Enter::marker) {
        const double seconds = fades.in(point.pace);
        const bool comes_early = between_pieces && transition.at.kind == Sync::Kind::end && fades.cross(point.pace) &&
                                 music_left(moment, moment.show.current, point.at, seconds) == 0;
        const Fade in = FadeSpan::of(seconds, fades.end_on_point || comes_early).at(moment, point.at.frame(), {});
        change.deck = deck_playing(moment, music, transition.enter, point, in.start);
    }
    std::optional<Entry> entry;
    if (!change.deck && (music || transition.via)) {
        change.deck = free_deck(moment);
        if (!change.deck) return false;
        change.new_deck = true;
        // A plain blend takes up music that is still sounding, but starts any other from the top.
        if (request.fade_out || request.fade_in) transition.enter = Enter::start;
        entry.emplace(moment, transition, music);
        point = next_sync_point(moment, transition.at, std::max(room, entry->pickup()));
        entry->aim_at(point);
    }

    const double pickup = entry ? entry->pickup() : 0;
    const double fade_in = fades.in(point.pace);
    const double before_entry = entry ? entry->audio_before(fade_in) : fade_in;
    FadeSpan in = fades.end_on_point ? FadeSpan{before_entry, 0} : FadeSpan{0, fade_in};
    FadeSpan out = FadeSpan::of(fades.out(point.pace), fades.end_on_point);
    if (between_pieces && change.deck != moment.show.current && fades.cross(point.pace)) {
        const bool at_the_end = transition.at.kind == Sync::Kind::end;
        in = out = overlap(moment, {fade_in, fades.end_on_point, at_the_end, before_entry, pickup}, point);
    }
    const Frame first_heard = moment.clock.after(point.at, -pickup).frame();
    if (entry) {
        if (change.from_silence && entry->at_start() && !transition.fade_in) in = {};
        entry->aim_at(point);
        change.in = entry->load(change.deck, request.to, point, in);
        if (change.from_silence) point.at = {moment.now};
    } else {
        change.in = in.at(moment, point.at.frame(), transition.curve);
    }
    change.sync = point.at;
    change.pace = point.pace;
    change.out = out.at(moment, point.at.frame(), transition.curve);
    change.commits = std::min({first_heard, point.at.frame(), change.in.start, change.out.start});
    change.lets_ring = change.from_silence || (point.ends_pass && moment.is_cut(change.out));

    if (const DeckId old = moment.show.current;
        old && old != change.deck && (change.lets_ring || moment.is_cut(change.out))) {
        moment.deck(old).until = point.at.frame();
    }
    if (change.deck && !change.new_deck) warn_voices(moment, change.deck, request.to, change.commits);
    change.pending = true;
    moment.show.change = change;
    return true;
}

// Music that is already fading out takes up the new fade, which keeps the total power and lets a cut be a cut.
void fade_out_the_rest(const Moment& moment, const Change& change) {
    for (std::size_t index = 0; index < deck_count; ++index) {
        const DeckId id = DeckId::at(index);
        const Deck& deck = moment.deck(id);
        if (!deck.used || id == change.deck) continue;
        Fader& fader = moment.edit_plan().decks[index];
        if (fader.target() > 0 && (id != moment.show.current || change.lets_ring)) continue;
        const bool may_last_longer = !change.from_silence && deck.until == never && !moment.is_cut(fader.later.fade);
        if (!may_last_longer && fader.silent_from() <= change.out.end()) continue;
        if (moment.is_cut(change.out) && change.out.start == moment.now) {
            // What would only start now need not be heard at all.
            moment.edit_plan().voices.erase_if([&](const Voice& voice) {
                return voice.deck == id && deck.pass.kind == Pass::Kind::entered &&
                       deck.pass.start.frame() == moment.now && voice.begin.frame() >= moment.now;
            });
        }
        moment.glide(fader, 0, change.out);
    }
}

void commit(const Moment& moment) {
    Change& change = moment.show.change;
    change.committed = true;
    const bool same_deck = change.deck && change.deck == moment.show.current;
    if (!same_deck) fade_out_the_rest(moment, change);
    if (change.deck && !change.new_deck && !same_deck) {
        moment.glide(moment.edit_plan().decks[change.deck.index], 1, change.in);
    }
    settle_layers(moment, change.request.to);
    if (!change.deck) return;
    if (change.new_deck) {
        set_levels(moment, change.deck);
    } else {
        fade_levels(moment, change.deck, change.in, change.out);
    }
}

void land(const Moment& moment) {
    Performance& show = moment.show;
    const Change& change = show.change;
    if (show.current && show.current != change.deck) {
        const Deck& old = moment.deck(show.current);
        const bool loose = old.music.segment && moment.score.segments[old.music.segment].loose;
        if (!loose) show.bookmarks.set(old.music, place_of_deck(moment, old));
    }
    const bool grid_changes = show.current != change.deck;
    show.change.pending = false;
    show.current = change.deck;
    show.state = change.request.to;
    show.entered = moment.now;
    show.pace_on_entry = grid_changes ? moment.pace() : change.pace;
    if (change.request.cause.kind == Cause::Kind::end) {
        show.request = change.request;
        show.situation.state = show.state;
        show.rules.trail.clear();
        show.rules.held.reset();
    }
    if (change.deck) moment.deck(change.deck).music = music_of(moment, show.state);
    if (grid_changes) move_waiting_stingers(moment);
    if (!show.state) {
        moment.emit(Event::Kind::stop, show.state.index);
        return;
    }
    moment.emit(Event::Kind::state, show.state.index);
    if (const StingerId stinger = moment.score.states[show.state].stinger) trigger_stinger(moment, stinger);
}

void abandon_deck(const Moment& moment, DeckId id, Fade fade) {
    release_voices(moment, fade, [&](const Voice& voice) { return voice.deck == id; });
    moment.deck(id).finished = true;
}

void cancel(const Moment& moment) {
    Performance& show = moment.show;
    Change& change = show.change;
    if (!change.pending) return;
    change.pending = false;
    // Whatever has moved goes back as fast as it came.
    const Frames since = moment.now - std::min(change.in.start, change.out.start);
    const Fade back{moment.now, std::max(since, moment.clock.cut()),
                    since > moment.clock.cut() ? change.out.curve : Curve::linear};
    if (show.current) moment.deck(show.current).until = never;
    // Music that has begun to fade in is from now on music that is fading out.
    const bool fades_back = !change.new_deck || (!moment.is_cut(change.in) && change.in.start < moment.now);
    if (!fades_back) {
        const Frames room = std::max(change.sync.frame() - moment.now, moment.clock.cut());
        const Fade pickup_out{moment.now, std::min(room, moment.clock.frames(abandoned_pickup_seconds))};
        abandon_deck(moment, change.deck, pickup_out);
    }
    if (!change.committed) return;

    // A change of mix alone has moved no deck's fader.
    for (std::size_t index = 0; index < deck_count && change.deck != show.current; ++index) {
        Fader& fader = moment.edit_plan().decks[index];
        const DeckId id = DeckId::at(index);
        if (id == show.current) {
            fader.head_for(moment.now, 1, back);
        } else if (id != change.deck) {
            // Its own fade, if the cancelled one has not taken over yet.
            if (fader.earlier.to == 0) fader.call_off(moment.now);
            if (since > moment.clock.cut() && fader.target() == 0 && !moment.is_cut(fader.later.fade))
                fader.move(moment.now, 0, back);
        } else if (fades_back) {
            fader.head_for(moment.now, 0, back);
        }
    }
    settle_layers(moment, show.state);
    if (show.current) return_levels(moment, show.current, back);
}

bool take_due_steps(const Moment& moment) {
    const Change& change = moment.show.change;
    if (change.pending && !change.committed && moment.due(change.commits)) commit(moment);
    if (!change.pending || !moment.due(change.sync.frame())) return false;
    land(moment);
    return true;
}

// How long before the end of the current music a change to `state` must be planned.
double notice_for(const Moment& moment, StateId state) {
    const Transition transition = transition_for(moment, {state, {Cause::Kind::end}});
    const double fade = std::max(fade_seconds(transition, transition.fade_in, moment.pace()),
                                 fade_seconds(transition, transition.fade_out, moment.pace()));
    return moment.score.longest_pickup + fade + Moment::horizon_seconds;
}

}  // namespace

void request_state(const Moment& moment, const Request& request) {
    Performance& show = moment.show;
    show.rules.held.reset();
    if (request.to == show.request.to && request.cause.kind != Cause::Kind::new_score) return;
    show.request = request;
    show.request_is_new = true;
    show.situation.state = request.to;
    show.stopped = !request.to;
}

bool steer(const Moment& moment) {
    Performance& show = moment.show;
    if (show.request_is_new) {
        const bool forced = show.request.cause.kind == Cause::Kind::new_score;
        const Request& pending = show.change.request;
        const bool planned =
            !forced && show.change.pending && pending.to == show.request.to && pending.cause.kind != Cause::Kind::end;
        if (!planned) cancel(moment);
        const bool arrived = !forced && show.request.to == show.state;
        show.request_is_new = !planned && !arrived && !plan_change(moment, show.request);
        if (show.request_is_new) moment.wake_at(moment.cut_from_now().end());
    }
    return take_due_steps(moment);
}

void start(const Moment& moment, StateId state) {
    if (state && plan_change(moment, {state, {Cause::Kind::start}})) take_due_steps(moment);
}

void plan_again(const Moment& moment) {
    moment.show.request_is_new |= moment.show.change.pending;
    cancel(moment);
}

// The ending is planned but not requested, so the rules and the game see the present state until it lands.
bool follow_ending(const Moment& moment) {
    const Performance& show = moment.show;
    const Deck* deck = show.current_deck();
    if (deck == nullptr || deck->next || !deck->music || !deck->pass || show.change.pending || show.request_is_new)
        return false;
    const Score& score = moment.score;
    const Pass& last = deck->pass;
    const StateId next =
        deck->music.playlist ? score.playlists[deck->music.playlist].end : score.segments[last.segment].end;
    if (!score.states.declared(next)) return false;
    const double notice = last.segment ? notice_for(moment, next) : 0;
    if (!moment.due(moment.clock.after(last.end(moment.clock), -notice).frame())) return false;
    if (plan_change(moment, {next, {Cause::Kind::end}})) return true;
    moment.wake_at(moment.cut_from_now().end());
    return false;
}

}  // namespace attacca
