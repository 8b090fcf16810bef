#include "player/rules.hpp"

#include <algorithm>
#include <utility>

namespace attacca {
namespace {

// When the requested state will have lasted so long, counting from `since` if that is later than its entry.
Frame lasted(const Tick& tick, const Standing& standing, Duration duration, Frame since = long_ago) {
    if (duration.amount == 0) return long_ago;
    if (standing.entered == never) return never;
    return std::max(standing.entered, since) + tick.clock.frames(duration.seconds(standing.tempo));
}

// A push or a pop that waited for the state's own stay could be lost, and leave the stack wrong for good.
Duration stay_for(const Standing& standing, const Rule& rule) {
    const bool leaves = rule.action.kind == Action::Kind::request && standing.requested;
    return rule.min_stay.value_or(leaves ? standing.requested->min_stay : Duration{});
}

bool applies(const Standing& standing, const Rule& rule) {
    return rule.leaves(standing.requested.in(*standing.situation.score)) && rule.when.holds(standing.situation);
}

}  // namespace

Frame Rules::waits_until(const Tick& tick, const Standing& standing, const Rule& rule) const {
    const Frame seen = rule.quiet_event ? events_seen_[rule.quiet_event] : long_ago;
    return std::max(lasted(tick, standing, rule.after), lasted(tick, standing, rule.quiet_for, seen));
}

std::optional<Action> Rules::answer(const Tick& tick, const Standing& standing, EventId event) {
    const Score& score = *standing.situation.score;
    const auto rule = std::ranges::find_if(score.rules, [&](const Rule& each) {
        return each.on == event && each.player == player_ && applies(standing, each) &&
               waits_until(tick, standing, each) <= tick.now;
    });
    events_seen_[event] = tick.now;
    if (rule == score.rules.end()) return std::nullopt;
    trail_.clear();
    const Duration stay = stay_for(standing, *rule);
    const bool stays = rule->action.kind == Action::Kind::request && rule->action.state == standing.requested.in(score);
    if (stays || lasted(tick, standing, stay) <= tick.now) return rule->action;
    // An event is not sent twice, so its rule waits rather than being lost.
    held_ = rule->action;
    held_for_ = stay;
    return std::nullopt;
}

std::optional<Action> Rules::take_held(const Tick& tick, const Standing& standing) {
    if (!held_ || !tick.due(lasted(tick, standing, held_for_))) return std::nullopt;
    return std::exchange(held_, std::nullopt);
}

void Rules::begin(const Standing& standing) {
    if (standing.entered != never && std::exchange(waited_, false)) trail_.clear();
}

// A push, a pop or a stinger does not end its own cause, so it fires again only after that has lapsed.
bool Rules::fires_once(const Tick& tick, const Standing& standing, const Rule& rule) {
    const bool holds = applies(standing, rule) && tick.due(std::max(waits_until(tick, standing, rule),
                                                                    lasted(tick, standing, stay_for(standing, rule))));
    bool& fired = fired_[rule.trigger];
    if (holds) return !std::exchange(fired, true);
    fired &= rule.instant() && rule.when.holds(standing.situation);
    return false;
}

// It ends, because only the state that has been entered can have waited, and no rule returns to it.
std::optional<Action> Rules::next(const Tick& tick, const Standing& standing) {
    const Score& score = *standing.situation.score;
    const StateId state = standing.requested.in(score);
    bool base_is_settled = false;
    for (const Rule& rule : score.rules) {
        if (rule.on || rule.player != player_) continue;
        if (rule.trigger) {
            if (fires_once(tick, standing, rule)) return rule.action;
            continue;
        }
        if (!standing.requested || base_is_settled || rule.action.state == state || !applies(standing, rule)) continue;
        const Frame ready =
            std::max(waits_until(tick, standing, rule), lasted(tick, standing, stay_for(standing, rule)));
        if (!tick.due(ready)) continue;
        base_is_settled = rule.action.state == standing.covered_base.in(score);
        if (base_is_settled) continue;
        const bool waited = standing.entered != never && ready > standing.entered;
        if (waited) trail_.clear();
        if (std::ranges::contains(trail_, rule.action.state) || !trail_.push(state)) continue;
        waited_ |= waited;
        return rule.action;
    }
    return std::nullopt;
}

void Rules::adopt(const ScoreMap& map, Rules& room) {
    player_ = room.player_;
    events_seen_.adopt(map, room.events_seen_);
    fired_.adopt(map, room.fired_);
    for (StateId& state : trail_) state = map(state);
    if (held_) held_ = Action{held_->kind, map(held_->state), map(held_->stinger), held_->line};
}

void Rules::settle_in(const Score& score) {
    if (!held_ || held_->kind == Action::Kind::none) return;
    if (!held_->state || score.states[held_->state].player != player_) held_.reset();
}

}  // namespace attacca
