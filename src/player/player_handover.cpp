// How a player goes on in a new score, or from a save. What that plays alike is not disturbed.
#include "player/levels.hpp"
#include "player/player.hpp"

namespace attacca {
namespace {

constexpr double new_level_seconds = 0.05;

}  // namespace

void Player::adopt(const ScoreMap& map, Player& room, Frame frame) {
    const Tick tick = tick_at(tape_.position(frame));
    events_.move_into(room.events_);
    id_ = room.id_;
    situation_ = room.situation_;
    stack_.adopt(map);
    changer_.adopt(map);
    plan_.adopt(map, room.plan_, tick.now);
    if (const Playhead* current = sequencer_.current(); current != nullptr && &current->score() == &map.from)
        jukebox_.adopt(map);
    for (Playhead& each : sequencer_.used()) each.adopt(map, plan_, id_ ? map.to.players[id_].bus : BusId{});
    if (const Playhead* current = sequencer_.current(); current != nullptr && &current->score() != &map.to)
        jukebox_.clear();
    layering_.adopt(tick, map, room.layering_);
    stingers_.adopt(map, room.stingers_);
    rules_.adopt(map, room.rules_);
    bookmarks_.adopt(map, room.bookmarks_);
    last_draws_.adopt(map, room.last_draws_);
    if (seek_ && seek_->marker) seek_->marker = map(seek_->marker);
}

// A file's state is never lacking, and nor is silence.
bool Player::lacks(StateRef state) const {
    if (state.score == nullptr) return false;
    return !state || !(state.score->loose || (state.score == &score() && state->player == id_));
}

void Player::catch_up_with_music(const Tick& tick) {
    if (const Change* change = changer_.pending()) {
        const StateRef to = change->request.to;
        const auto outdated = [&](PlayheadId id) { return id && sequencer_[id].is_outdated(); };
        const bool leads_elsewhere = lacks(to) || (to.in(score()) && to->music != change->music) ||
                                     (change->playhead && to && &sequencer_[change->playhead].score() != to.score);
        if (leads_elsewhere || outdated(change->playhead) || outdated(sequencer_.current_id()))
            changer_.plan_again(tick, parts());
    }
    jukebox_.settle_in(sequencer_.current());
    for (Playhead& each : sequencer_.used()) {
        if (each.is_outdated())
            each.catch_up(tick, plan_, situation_, parts().bus, each.id() == sequencer_.current_id());
    }
    beats_.settle_in(timeline_at(tick.now));
}

void Player::catch_up_with_state(const Tick& tick) {
    const StateRef state = changer_.state();
    const StateRef requested = changer_.request().to;
    if (requested.score == nullptr && !stopped_ && start_state()) {
        stack_.set_base(start_state());
        return follow_stack({Cause::Kind::start});
    }
    const StateRef winner = stack_.winner();
    Playhead* current = sequencer_.current();
    const bool plays_its_music = current != nullptr ? current->plays(state) : !state.music();
    if ((lacks(requested) && winner != state) || (state && winner == state && !plays_its_music)) {
        follow_stack({Cause::Kind::new_score});
        stopped_ = false;
        return;
    }
    if (winner != requested) follow_stack({});
    if (!state || lacks(state) || (changer_.pending() != nullptr && changer_.pending()->committed)) return;
    // Layers that are waiting for their sync point go on waiting, unless the new score resolves differently.
    if (layering_.resolves_anew(situation_)) layering_.settle(state, sequencer_.current_id(), situation_, false);
    if (current != nullptr)
        return_levels(tick, plan_, layering_, *current,
                      {tick.now, clock_.frames(new_level_seconds), Curve::equal_power});
}

void Player::settle_in(Frame frame) {
    tape_.stand_from(frame, gate_.fader().silent_from());
    const Tick tick = tick_at(tape_.position(frame));
    // At speed, a few of its frames can lie between two of the engine's.
    next_due_ = std::max(next_due_, tick.now - Frames{tape_.in_step(frame) ? 0 : 4});
    plan_.settle_in(score(), clock_);
    layering_.settle_in();
    changer_.settle_in();
    rules_.settle_in(score());
    bookmarks_.settle_in();
    const StateRef state = changer_.state();
    const bool keeps_state = state && !lacks(state) && !stack_.is_pushed(state);
    stack_.settle_in([&](StateRef each) { return lacks(each); }, keeps_state ? state : start_state());
    follow_curves(tick);
    conditions_moved_ = true;
    if (started_) {
        catch_up_with_music(tick);
        return catch_up_with_state(tick);
    }
    // Nothing has been heard, so the new score starts as if it had been the first.
    if (changer_.request().cause.kind == Cause::Kind::start && !stopped_) stack_.set_base(start_state());
    if (changer_.request().to == stack_.winner()) return;
    const bool was_stopped = stopped_;
    changer_ = StateChanger{start_state()};
    follow_stack({});
    stopped_ = was_stopped;
}

void Player::restore(const Player& saved, Frame frame, Frame saved_frame) {
    const LayerSet announced = layering_.announced();
    const bool had_state = bool{changer_.state()};
    Gate gate = gate_;
    gate.shift(saved_frame - frame);
    *this = saved;
    move_gate(saved_frame, [&](Gate& own) { own = gate; });
    grid_changed_ = false;
    plan_.edit_voices();
    events_.clear();
    if (!started_) return;
    const Tick tick = tick_at(tape_.position(saved_frame));
    const StateRef state = changer_.state();
    const bool moves_on = !state && changer_.request().to;
    if (state || (!moves_on && (had_state || id_ == Score::main_player)))
        tick.emit(state ? EventType::state : EventType::stop, state.score, state.id);
    layering_.report(tick, score(), announced ^ layering_.announced());
}

bool Player::check_loaded(Frame frame) {
    plan_.drop_incomplete_voices();
    if (!tape_.is_sound() || steps_ < -most_steps || steps_ > most_steps) return false;
    if (seek_ && !(seek_->position.bars >= 0 && seek_->position.bars <= limits::longest_seconds)) return false;
    const Frame now = tape_.position(frame);
    if (std::abs(now.index) > 4 * limits::last_frame ||
        (!started_ && (changer_.pending() != nullptr || sequencer_.current() != nullptr)))
        return false;
    return plan_.is_sound(clock_, now) && sequencer_.is_sound(plan_, clock_, now) &&
           changer_.is_sound(sequencer_, clock_, now) && bookmarks_.is_sound() && beats_.is_sound(timeline_at(now));
}

}  // namespace attacca
