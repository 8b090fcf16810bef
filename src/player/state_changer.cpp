#include "player/state_changer.hpp"

#include <algorithm>
#include "player/levels.hpp"

namespace attacca {
namespace {

constexpr double abandoned_pickup_seconds = 0.03;

// Music that is already fading out takes up the new fade, which keeps the total power and lets a cut be a cut.
void fade_out_the_rest(const Tick& tick, const Parts& parts, const Change& change) {
    for (const Playhead& each : parts.sequencer.used()) {
        const PlayheadId id = each.id();
        if (id == change.playhead) continue;
        Fader& fader = parts.plan.edit_fader(id);
        if (fader.target() > 0 && (id != parts.sequencer.current_id() || change.lets_ring)) continue;
        const bool may_last_longer = !change.from_silence && !each.stops() && !tick.is_cut(fader.later.fade);
        if (!may_last_longer && fader.silent_from() <= change.out.end()) continue;
        if (tick.is_cut(change.out) && change.out.start == tick.now && each.pass().kind == Pass::Kind::entered &&
            each.pass().start.frame() == tick.now) {
            // What would only start now need not be heard at all.
            parts.plan.edit_voices().erase_if(
                [&](const Voice& voice) { return voice.playhead == id && voice.begin.frame() >= tick.now; });
        }
        tick.glide(fader, 0, change.out);
    }
}

// Whatever has moved goes back as fast as it came.
void fade_back(const Tick& tick, const Parts& parts, const Change& change, Fade back, bool incoming_too) {
    for (const Playhead& each : parts.sequencer.used()) {
        Fader& fader = parts.plan.edit_fader(each.id());
        if (each.id() == parts.sequencer.current_id()) {
            fader.head_for(tick.now, 1, back);
        } else if (each.id() != change.playhead) {
            // Its own fade, if the cancelled one has not taken over yet.
            if (fader.earlier.to == 0) fader.call_off(tick.now);
            if (!tick.is_cut(back) && fader.target() == 0 && !tick.is_cut(fader.later.fade))
                fader.move(tick.now, 0, back);
        } else if (incoming_too) {
            fader.head_for(tick.now, 0, back);
        }
    }
}

}  // namespace

void StateChanger::ask(const Request& request) {
    if (request.to == request_.to && request.cause.kind != Cause::Kind::new_score) return;
    request_ = request;
    request_is_new_ = true;
}

bool StateChanger::plan(const Tick& tick, const Parts& parts, const Request& request) {
    pending_ = plan_change(tick, parts, state_, request);
    if (!pending_) {
        tick.wake_at(tick.cut().end());
        return false;
    }
    cause_ = request.cause;
    transition_line_ = pending_->transition_line;
    return true;
}

std::optional<Landing> StateChanger::steer(const Tick& tick, const Parts& parts) {
    if (request_is_new_) {
        const bool forced = request_.cause.kind == Cause::Kind::new_score;
        const bool planned = !forced && pending_ && pending_->request.to == request_.to &&
                             pending_->request.cause.kind != Cause::Kind::end;
        if (!planned) cancel(tick, parts);
        const bool arrived = !forced && request_.to == state_;
        request_is_new_ = !planned && !arrived && !plan(tick, parts, request_);
    }
    return take_due_steps(tick, parts);
}

std::optional<Landing> StateChanger::take_due_steps(const Tick& tick, const Parts& parts) {
    if (!pending_) return std::nullopt;
    if (!pending_->committed && tick.due(std::min(pending_->commits, pending_->sync.frame()))) commit(tick, parts);
    return tick.due(pending_->sync.frame()) ? std::optional{land(tick, parts)} : std::nullopt;
}

void StateChanger::commit(const Tick& tick, const Parts& parts) {
    Change& change = *pending_;
    change.committed = true;
    const bool same_playhead = change.playhead && change.playhead == parts.sequencer.current_id();
    if (!same_playhead) fade_out_the_rest(tick, parts, change);
    if (change.playhead && !change.new_playhead && !same_playhead)
        tick.glide(parts.plan.edit_fader(change.playhead), 1, change.in);
    parts.layering.settle(change.request.to, change.playhead, parts.situation, true);
    if (!change.playhead) return;
    if (change.new_playhead) {
        set_levels(parts.plan, parts.layering, parts.sequencer[change.playhead]);
    } else {
        fade_levels(tick, parts.plan, parts.layering, parts.sequencer[change.playhead], change.in, change.out);
    }
}

Landing StateChanger::land(const Tick& tick, const Parts& parts) {
    const Change change = *std::exchange(pending_, std::nullopt);
    const PlayheadId old = parts.sequencer.current_id();
    const bool grid_changes = old != change.playhead;
    const bool follows_ending = change.request.cause.kind == Cause::Kind::end;
    const Landing landing{std::exchange(state_, change.request.to), grid_changes ? old : PlayheadId{}, grid_changes,
                          follows_ending, change.sync};
    parts.sequencer.make_current(change.playhead);
    parts.layering.land();
    entered_ = tick.now;
    tempo_on_entry_ = grid_changes ? parts.timeline(tick).tempo() : change.tempo;
    if (follows_ending) request_ = change.request;
    if (change.playhead) parts.sequencer[change.playhead].pass_to(state_);
    tick.emit(state_ ? EventType::state : EventType::stop, state_.score, state_.id, change.sync);
    if (change.stinger && change.stinger_serial != 0)
        parts.stingers.land(tick, parts.timeline(tick), change.stinger, change.sync);
    return landing;
}

void StateChanger::cancel(const Tick& tick, const Parts& parts) {
    if (!pending_) return;
    const Change change = *std::exchange(pending_, std::nullopt);
    const Clock clock = tick.clock;
    const Frames since = tick.now - std::min(change.in.start, change.out.start);
    const Fade back{tick.now, std::max(since, clock.cut()), since > clock.cut() ? change.out.curve : Curve::linear};
    const Frames room = std::max(change.sync.frame() - tick.now, clock.cut());
    const Fade pickup_out{tick.now, std::min(room, clock.frames(abandoned_pickup_seconds))};
    Playhead* current = parts.sequencer.current();
    if (current != nullptr) current->stop_at({});
    // Music that has begun to fade in is from now on music that is fading out.
    const bool fades_back = !change.new_playhead || (!tick.is_cut(change.in) && change.in.start < tick.now);
    if (!fades_back) parts.sequencer[change.playhead].abandon(tick, parts.plan, pickup_out);
    if (change.stinger_serial != 0)
        parts.plan.release(tick.now, pickup_out,
                           [&](const Voice& voice) { return voice.serial == change.stinger_serial; });
    if (!change.committed) return;

    // A change of mix alone has moved no playhead's fader.
    if (change.playhead != parts.sequencer.current_id()) fade_back(tick, parts, change, back, fades_back);
    parts.layering.settle(state_, parts.sequencer.current_id(), parts.situation, false);
    if (current != nullptr) return_levels(tick, parts.plan, parts.layering, *current, back);
}

void StateChanger::plan_again(const Tick& tick, const Parts& parts) {
    request_is_new_ |= pending_.has_value();
    cancel(tick, parts);
}

void StateChanger::adopt(const ScoreMap& map) {
    state_ = map(state_);
    request_.to = map(request_.to);
    if (!pending_) return;
    pending_->request.to = map(pending_->request.to);
    pending_->music = map(pending_->music);
    pending_->stinger = map(pending_->stinger);
}

void StateChanger::settle_in() {
    if (!state_) state_ = {};
}

bool StateChanger::is_sound(const Sequencer& sequencer, Clock clock, Frame now) const {
    const auto bounded = [](const Request& it) {
        return !it.blend || (std::min(it.blend->fade_in, it.blend->fade_out) >= 0 &&
                             std::max(it.blend->fade_in, it.blend->fade_out) <= limits::longest_seconds);
    };
    if (!bounded(request_) || std::abs(entered_.index) > 8 * limits::last_frame) return false;
    if (!pending_) return true;
    const Change& it = *pending_;
    return bounded(it.request) && (it.playhead ? sequencer[it.playhead].used() : !it.new_playhead) &&
           is_near(it.sync, now, clock) && is_near({it.in.start}, now, clock) && is_near({it.out.start}, now, clock);
}

}  // namespace attacca
