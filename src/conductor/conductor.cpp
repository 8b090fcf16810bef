#include "conductor/conductor.hpp"

#include "conductor/changes.hpp"
#include "conductor/decks.hpp"
#include "conductor/handover.hpp"
#include "conductor/levels.hpp"
#include "conductor/parameters.hpp"
#include "conductor/pulse.hpp"
#include "conductor/rules.hpp"
#include "conductor/stingers.hpp"
#include "conductor/sync_point.hpp"
#include "conductor/targets.hpp"

namespace attacca {
namespace {

constexpr int most_changes_in_a_frame = 4;
void stop(const Moment& moment, double seconds) {
    request_state(moment, {{}, {}, seconds, 0});
    moment.show.stopped = true;
    const Fade fade = moment.fade_at(moment.now, seconds, Curve::equal_power);
    silence_stingers(moment, fade);
    // A change leaves tails ringing and earlier fades running; a stop does not.
    steer(moment);
    for (Fader& deck : moment.edit_plan().decks) {
        if (deck.silent_from() > fade.end()) deck.move(moment.now, 0, fade);
    }
}

void forget(const Moment& moment, StateId only) {
    for (const StateId id : moment.score.states.ids()) {
        if (!only || id == only) moment.show.bookmarks.set(moment.score.states[id].music, {});
    }
}

void jump(const Moment& moment, Pass pass, double position) {
    enter_near(moment.score, moment.deck(moment.show.current).music, pass, position);
    pass.start = {moment.now};
    plan_again(moment);
    relocate_deck(moment, moment.show.current, pass);
    move_waiting_stingers(moment);
    moment.show.layering.moves.erase_if([](const LayerMove& move) { return !move.begun; });
    moment.show.layering.stale = true;
}

void seek(const Moment& moment, const Position& position) {
    const Deck* deck = moment.show.current_deck();
    if (deck == nullptr) return;
    const Pass& pass = deck->pass.bridge ? deck->next : deck->pass;
    if (!pass || !pass.segment) return;
    const Segment& segment = moment.score.segments[pass.segment];
    if (moment.show.seek_marker) {
        if (const Marker* marker = segment.marker(moment.show.seek_marker)) jump(moment, pass, marker->seconds);
    } else if (segment.grid || !position.musical()) {
        jump(moment, pass, segment.grid.seconds_of(position, segment.sample));
    }
}

// A change that lands can set off a rule, and a new pass can be the last.
void direct(const Moment& moment) {
    for (int round = 0; round < most_changes_in_a_frame; ++round) {
        follow_rules(moment);
        const bool landed = steer(moment);
        const std::optional<Position> position = std::exchange(moment.show.seek, std::nullopt);
        if (position) seek(moment, *position);
        if (position && moment.show.request_is_new) steer(moment);
        advance_decks(moment);
        if (!follow_ending(moment) && !landed && !moment.show.request_is_new) return;
    }
    moment.wake_at(moment.cut_from_now().end());
}

}  // namespace

Conductor::Conductor(const Score& score, Clock clock, std::size_t voice_room, std::uint64_t seed)
    : score_(&score),
      clock_(clock),
      show_(score, voice_room, seed),
      events_(score.layers.slots() + score.stingers.slots() + 256) {}

void Conductor::apply(const Command& command, Frame now) {
    const Moment moment = at(now);
    show_.next_due = now;
    switch (command.kind) {
        case Command::Kind::state:
            if (!score_->states.declared(command.id<State>())) break;
            show_.rules.trail.clear();
            request_state(moment, {command.id<State>(), {}, command.fade_out, command.fade_in});
            break;
        case Command::Kind::stop: stop(moment, command.fade_out.value_or(0)); break;
        case Command::Kind::set: set_parameter(moment, command.id<Parameter>(), command.value); break;
        case Command::Kind::tag: set_tag(moment, command.tag, true); break;
        case Command::Kind::untag: set_tag(moment, command.tag, false); break;
        case Command::Kind::event: answer_event(moment, command.id<GameEvent>()); break;
        case Command::Kind::stinger: trigger_stinger(moment, command.id<Stinger>()); break;
        case Command::Kind::forget: forget(moment, command.id<State>()); break;
        case Command::Kind::seek:
            show_.seek = command.position;
            show_.seek_marker = command.id<MarkerName>();
            break;
        default: break;
    }
}

void Conductor::fall_silent(Frame now) {
    const Moment moment = at(now);
    moment.edit_plan().voices.clear();
    for (std::size_t index = 0; index < deck_count; ++index) {
        if (DeckId::at(index) != show_.current) show_.decks[index].used = false;
    }
}

Frame Conductor::cut_to_next_bar(Frame now) {
    const double ramp = clock_.seconds_between({}, {Frame{} + clock_.cut()});
    return std::max(now, next_sync_point(at(now), {Sync::Kind::bars}, ramp).at.frame() - clock_.cut());
}

bool Conductor::knows(const Command& command) const {
    using enum Command::Kind;
    const auto has_target = [&](const auto& catalog, const char* /*noun*/) {
        return command.target == Id<Command>::none || catalog.declared({command.target});
    };
    if (!with_targets(*score_, command.kind, command.kind != restore && command.kind != swap, has_target)) return false;
    return command.kind != set || score_->parameters[command.id<Parameter>()].clamped(command.value) == command.value;
}

void Conductor::run(Frame now) {
    const Moment moment = at(now);
    show_.next_due = never;
    move_parameters(moment);
    if (!std::exchange(show_.started, true) && !show_.stopped) start(moment, score_->start);
    direct(moment);
    follow_layers(moment);
    play_stingers(moment);
    report_pulse(moment);
}

void Conductor::restore(const Performance& saved, Frame now) {
    const LayerSet announced = show_.layering.announced;
    copy(saved);
    events_.clear();
    if (!show_.started) return;
    at(now).emit(show_.state ? Event::Kind::state : Event::Kind::stop, show_.state.index);
    report_layers(at(now), announced ^ show_.layering.announced);
}

void Conductor::copy(const Performance& other) {
    const std::uint64_t edition = show_.bookmarks.edition();
    // Editions of two performances say nothing about each other, so force the copy.
    show_.bookmarks.succeed(other.bookmarks.edition());
    show_ = other;
    show_.size_for(*score_);
    show_.bookmarks.succeed(edition);
    plan_changed_ = true;
}

void Conductor::take_over(Conductor& before, const ScoreChanges& changes, Frame now) {
    prepare_handover(before.at(now), *score_, changes);
    copy(before.show_);
    events_ = before.events_;
    complete_handover(at(now), *before.score_, changes);
    show_.next_due = now;
}

void Conductor::begin_in(StateId state, SegmentId segment, double position, bool finished) {
    const Moment moment = at({});
    move_parameters(moment);
    show_.started = true;
    show_.request = {state, {}};
    show_.situation.state = state;
    start(moment, state);
    // It was entered long ago, and its stinger has been heard.
    silence_stingers(moment, {});
    if (finished && show_.current) {
        relocate_deck(moment, show_.current, {});
    } else if (const Deck* deck = show_.current_deck()) {
        if (const Pass pass = pass_reaching(*score_, deck->music, deck->pass, segment, clock_))
            jump(moment, pass, position);
    }
    show_.next_due = {};
}

}  // namespace attacca
