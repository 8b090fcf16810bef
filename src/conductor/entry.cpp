#include "conductor/entry.hpp"

#include <cmath>

#include "conductor/decks.hpp"

namespace attacca {
namespace {

bool agree(const Segment& one, const Segment& other) {
    return one.plain_loop() && other.plain_loop() && one.grid == other.grid &&
           std::abs(one.length - other.length) <= std::max(one.slack(), other.slack());
}

double same_place(const Segment& from, double position, const Segment& to) {
    if (!from.grid || !to.grid || from.grid == to.grid) return wrapped(to, position);
    Count count = from.grid.count_at(position);
    const Count end = to.grid.count_at(to.length);
    if (end.bar > 0 && end.beat == 0 && end.fraction == 0) count.bar = ((count.bar % end.bar) + end.bar) % end.bar;
    return wrapped(to, to.grid.seconds_of(count));
}

}  // namespace

Entry::Entry(const Moment& moment, const Transition& transition, Music music)
    : moment_(moment),
      transition_(transition),
      music_(music),
      way_(transition.enter == Enter::automatic ? default_way() : transition.enter),
      bridge_(opening_pass(moment.score, {transition.via, {}}, {}, moment.pace())),
      destination_(opening_pass(moment.score, music, moment.show.dice.fork(), moment.pace())) {
    const Score& score = moment.score;
    bridge_.bridge = static_cast<bool>(bridge_);
    // It does not go round, whatever its segment would do.
    bridge_.fade_out = 0;
    const Marker* marker =
        destination_.segment ? score.segments[destination_.segment].marker(transition.marker) : nullptr;
    if (way_ == Enter::resume) {
        resume();
    } else if (way_ == Enter::marker && marker != nullptr) {
        enter_at(score, destination_, marker->seconds);
    } else if (way_ == Enter::same && destination_.segment && music_is_playing(moment)) {
        destination_.with_pickup = false;
    } else {
        way_ = Enter::start;
    }
    if (transition.at.kind == Sync::Kind::now && music_is_playing(moment)) {
        bridge_.with_pickup = false;
        destination_.with_pickup &= bridge_ && lead_in(score, destination_) <= bridge_.to;
    }
}

Enter Entry::default_way() const {
    if (transition_.via || !music_.segment || !music_is_playing(moment_)) return Enter::start;
    const Deck& playing = moment_.deck(moment_.show.current);
    const auto& segments = moment_.score.segments;
    const bool alike = playing.music.segment && !playing.pass.bridge &&
                       agree(segments[playing.pass.segment], segments[music_.segment]);
    return alike ? Enter::same : Enter::start;
}

void Entry::resume() {
    const Pass* left = moment_.show.bookmarks.of(music_);
    if (left == nullptr || !*left) {
        way_ = Enter::start;
        return;
    }
    destination_ = *left;
    if (!destination_.segment || !transition_.at.on_grid()) return;
    const Segment& segment = moment_.score.segments[destination_.segment];
    if (!segment.grid) return;
    // It left on a whole frame, which can be a little before the bar line that it aimed at.
    const int bar = segment.grid.count_at(destination_.from + (1.0 / moment_.clock.rate)).bar;
    enter_at(moment_.score, destination_, wrapped(segment, segment.grid.seconds_of(Count{bar})));
}

void Entry::aim_at(const SyncPoint& point) {
    if (way_ != Enter::same || !point.segment) return;
    const auto& segments = moment_.score.segments;
    enter_at(moment_.score, destination_,
             same_place(segments[point.segment], point.position, segments[destination_.segment]));
}

bool Entry::reaches_into_last_pass(const Pass& pass, double seconds) const {
    const Segment& segment = moment_.score.segments[pass.segment];
    return way_ == Enter::same && music_.segment && segment.plain_loop() && segment.loop_start == 0 &&
           pass.from < seconds && seconds <= segment.length;
}

double Entry::audio_before(double seconds) const {
    const Pass& pass = bridge_ ? bridge_ : destination_;
    if (!pass.segment || pass.with_pickup) return std::min(seconds, lead_in(moment_.score, pass));
    if (reaches_into_last_pass(pass, seconds)) return seconds;
    return std::min(seconds, pass.from + moment_.score.segments[pass.segment].pickup);
}

// Has the pass sound for `seconds` before its start.
void Entry::make_room_before(Pass& pass, double seconds) const {
    if (!pass.segment || pass.with_pickup) return;
    if (reaches_into_last_pass(pass, seconds)) {
        pass.start = moment_.clock.after(pass.start, -seconds);
        pass.from += moment_.score.segments[pass.segment].length - seconds;
    } else {
        pass.lead = audio_before(seconds);
    }
}

Fade Entry::load(DeckId deck, StateId state, const SyncPoint& point, FadeSpan span) {
    const Clock clock = moment_.clock;
    Pass& opening = bridge_ ? bridge_ : destination_;
    opening.start = point.at;
    const bool ends_on_point = transition_.fade_ends_on_sync && music_is_playing(moment_);
    Fade fade = span.at(moment_, point.at.frame(), transition_.curve);
    if (span.before > 0 && !moment_.is_cut(fade)) make_room_before(opening, span.before);
    if (moment_.is_cut(fade)) {
        opening.lead = 0;
        opening.edge = fade.start < point.at.frame() ? Pass::Edge::ramp_before : Pass::Edge::ramp_after;
        moment_.edit_plan().decks[deck.index] = Fader::steady(1);
    } else {
        // A fade that waited for the sync point would swallow the pickup.
        if (!ends_on_point) fade.start = clock.after(point.at, -pickup()).frame();
        opening.edge = Pass::Edge::covered;
        moment_.edit_plan().decks[deck.index] = Fader::moving(0, 1, fade);
    }
    if (bridge_) {
        destination_.start = bridge_.end(clock);
        destination_.edge = Pass::Edge::ramp_before;
    }
    load_deck(moment_, deck, music_, state, opening, destination_);
    moment_.deck(deck).opens = std::min(fade.start, clock.after(point.at, -pickup()).frame());
    return fade;
}

}  // namespace attacca
