#include "player/layering.hpp"

#include "score/resolver.hpp"

namespace attacca {
namespace {

// A value that has crossed back by less than this share of its range may only be jitter.
constexpr double near_threshold = 0.05;

bool is_of(const Voice& voice, const Score& score, const Layer& layer) {
    return voice.score == &score && std::ranges::binary_search(layer.stems, voice.stem);
}

}  // namespace

Layering::Layering(const Score& score, PlayerId player)
    : player_(player), thresholds_(score), moves_(2 * score.layers.size()) {
    for (const LayerId id : score.layers.ids()) own_[id.index] = score.layers[id].player == player;
}

LayerSet Layering::resolve(StateRef state, const Situation& situation) const {
    if (!state || !player_ || situation.score->layers.empty()) return {};
    Situation asked = situation;
    asked.states = states_;
    asked.states[player_.index] = state.in(*situation.score);
    return resolve_layers(*situation.score, asked);
}

LayerSet Layering::resolve_as_heard(Situation situation) const {
    for (const ParameterId id : situation.score->parameters.ids()) situation.values[id.index] = thresholds_[id].heard;
    return resolve(state_, situation);
}

LayerSet Layering::active_for(const Playhead& playhead, const Situation& situation) const {
    if (&playhead.score() != situation.score) return {};
    return playhead.id() == playhead_ ? live_
                                      : resolve(StateRef::of(playhead.score(), playhead.mix().state), situation);
}

// Layers follow a value across a threshold at once. They follow it back only when it has stayed there for a while,
// unless it has gone well clear after a quiet spell.
void Layering::hear_parameter(const Tick& tick, const Timeline& timeline, ParameterId id, bool started) {
    const Parameter& parameter = timeline.situation.score->parameters[id];
    Threshold& it = thresholds_[id];
    const double value = timeline.situation.values[id.index];
    const int zone = parameter.zone(value);
    const int heard_zone = parameter.zone(it.heard);
    const Frame entered = it.zone_entered;
    if (std::exchange(it.zone, zone) != zone && started) it.zone_entered = tick.now;
    if (zone == heard_zone) {
        it.followed_at = never;
        return;
    }
    const Frames hold = timeline.frames(parameter.hold);
    const bool restless = tick.now - entered < hold;
    const int direction = zone > heard_zone ? 1 : -1;
    const double pulled_back = value - (direction * near_threshold * (parameter.high - parameter.low));
    const bool near = (parameter.zone(pulled_back) - heard_zone) * direction <= 0;
    const bool at_an_end = value == parameter.low || value == parameter.high;
    if (it.direction == -direction && (restless || (near && !at_an_end))) {
        it.followed_at = std::min(it.followed_at, tick.now + hold);
        if (!tick.due(it.followed_at)) return;
    }
    it.heard = value;
    it.direction = direction;
    it.followed_at = never;
    stale_ = true;
}

void Layering::hear_parameters(const Tick& tick, const Timeline& timeline, bool moved, bool started) {
    for (const ParameterId id : timeline.situation.score->parameters.ids()) {
        if (moved || thresholds_[id].followed_at != never) hear_parameter(tick, timeline, id, started);
    }
}

void Layering::replan() {
    moves_.erase_if([](const Move& move) { return !move.begun; });
    stale_ = true;
}

void Layering::settle(StateRef state, PlayheadId playhead, const Situation& situation, bool changing) {
    for (const ParameterId id : situation.score->parameters.ids()) thresholds_[id].heard = situation.values[id.index];
    state_ = state;
    playhead_ = playhead;
    changing_ = changing;
    wanted_ = live_ = resolve(state, situation);
    stale_ = false;
    moves_.clear();
}

void Layering::plan_moves(const Tick& tick, Plan& plan, const Timeline& timeline) {
    const Score& score = *timeline.situation.score;
    stale_ = false;
    wanted_ = resolve_as_heard(timeline.situation);
    LayerSet unplanned = wanted_ ^ live_;
    moves_.erase_if([&](const Move& move) { return !move.begun && !unplanned[move.layer.index]; });
    for (const Move& move : moves_) {
        if (!move.begun) unplanned[move.layer.index] = false;
    }
    if (unplanned.none()) return;
    for (const LayerId id : score.layers.ids()) {
        if (!unplanned[id.index]) continue;
        const Layer& layer = score.layers[id];
        const SyncPoint point = layer.at.kind == Sync::Kind::now
                                    ? SyncPoint{.at = {tick.now}, .tempo = timeline.tempo()}
                                    : timeline.next_point(layer.at, 0);
        const Duration length = wanted_[id.index] ? layer.fade_in : layer.fade_out;
        const Fade fade = tick.fade_at(point.at.frame(), length.seconds(point.tempo), Curve::equal_power);
        if (!moves_.push({id, point.at.frame(), fade})) stale_ = true;
        if (!wanted_[id.index] || fade.start == tick.now) continue;
        for (Voice& voice : plan.edit_voices()) {
            if (is_of(voice, score, layer)) voice.wakes = fade.start;
        }
    }
}

void Layering::begin_due_moves(const Tick& tick, Plan& plan, const Score& score) {
    // All flip first, so that a stem handed from one layer to another holds its level.
    for (const Move& move : moves_) {
        if (!move.begun && tick.due(move.fade.start)) live_[move.layer.index] = wanted_[move.layer.index];
    }
    for (Move& move : moves_) {
        if (move.begun || move.fade.start > tick.now) continue;
        move.begun = true;
        if (state_.score != &score) continue;
        for (Voice& voice : plan.edit_voices()) {
            if (voice.playhead != playhead_ || !is_of(voice, score, score.layers[move.layer])) continue;
            voice.level.head_for(tick.now, stem_level(score, state_.id, live_, voice.stem, voice.in_bridge), move.fade);
        }
    }
    moves_.erase_if([&](const Move& move) { return move.begun && tick.due(move.lands); });
}

void Layering::announce(const Tick& tick, const Score& score) {
    if (announced_ == live_ || changing_) return;
    LayerSet news = announced_ ^ live_;
    for (const Move& move : moves_) {
        if (move.begun) news[move.layer.index] = false;
    }
    announced_ ^= news;
    news &= own_;
    if (news.none()) return;
    last_added_ = news & live_;
    last_removed_ = news & ~live_;
    report(tick, score, news);
}

void Layering::follow(const Tick& tick, Plan& plan, const Timeline& timeline) {
    if (stale_) plan_moves(tick, plan, timeline);
    begin_due_moves(tick, plan, *timeline.situation.score);
    announce(tick, *timeline.situation.score);
}

void Layering::report(const Tick& tick, const Score& score, const LayerSet& layers) const {
    for (const LayerId id : score.layers.ids()) {
        if (layers[id.index])
            tick.emit(announced_[id.index] ? EventType::layer_added : EventType::layer_removed, &score, id);
    }
}

void Layering::adopt(const Tick& tick, const ScoreMap& map, Layering& room) {
    for (const LayerId id : map.from.layers.ids()) {
        if (own_[id.index] && announced_[id.index] && !map(id)) tick.emit(EventType::layer_removed, &map.from, id);
    }
    player_ = room.player_;
    own_ = room.own_;
    state_ = map(state_);
    thresholds_.adopt(map, room.thresholds_);
    for (LayerSet* layers : {&wanted_, &live_, &announced_, &last_added_, &last_removed_}) *layers = map(*layers);
    for (Move& move : moves_) move.layer = map(move.layer);
    moves_.erase_if([](const Move& move) { return !move.layer; });
    moves_.move_into(room.moves_);
}

void Layering::settle_in() {
    moves_.erase_if([](const Move& move) { return !move.layer; });
    if (!state_) state_ = {};
}

}  // namespace attacca
