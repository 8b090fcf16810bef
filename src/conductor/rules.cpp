#include "conductor/rules.hpp"

#include "conductor/changes.hpp"

namespace attacca {
namespace {

// When the latest requested state will have lasted so long, counting from `since` if that is later than its entry.
Frame lasted(const Moment& moment, Duration duration, Frame since = long_ago) {
    const Performance& show = moment.show;
    if (duration.amount == 0) return long_ago;
    const bool entered = show.request.to == show.state;
    if (!entered) return never;
    return std::max(show.entered, since) + moment.clock.frames(duration.seconds(show.pace_on_entry));
}

Duration stay_for(const Moment& moment, const Rule& rule) {
    const StateId state = moment.show.request.to;
    return rule.min_stay.value_or(state ? moment.score.states[state].min_stay : Duration{});
}

Frame waits_until(const Moment& moment, const Rule& rule) {
    const Frame seen = rule.quiet_event ? moment.show.rules.events_seen[rule.quiet_event.index] : long_ago;
    return std::max(lasted(moment, rule.after), lasted(moment, rule.quiet_for, seen));
}

bool applies(const Moment& moment, const Rule& rule) {
    return rule.leaves(moment.show.request.to) && rule.when.holds(moment.show.situation);
}

Request request_of(const Rule& rule) { return {rule.to, {Cause::Kind::rule, rule.place.line}}; }

bool fire_one(const Moment& moment) {
    const StateId state = moment.show.request.to;
    Bounded<StateId>& trail = moment.show.rules.trail;
    for (const Rule& rule : moment.score.rules) {
        if (rule.on || rule.to == state || !applies(moment, rule)) continue;
        const Frame ready = std::max(waits_until(moment, rule), lasted(moment, stay_for(moment, rule)));
        if (!moment.due(ready)) continue;
        const bool waited = ready > moment.show.entered;
        if (waited) trail.clear();
        if (std::ranges::count(trail, rule.to) > 0 || !trail.push(state)) continue;
        moment.show.rules.waited |= waited;
        request_state(moment, request_of(rule));
        return true;
    }
    return false;
}

}  // namespace

void answer_event(const Moment& moment, EventId event) {
    RuleStatus& status = moment.show.rules;
    const auto& rules = moment.score.rules;
    const auto rule = std::ranges::find_if(rules, [&](const Rule& each) {
        return each.on == event && applies(moment, each) && waits_until(moment, each) <= moment.now;
    });
    status.events_seen[event.index] = moment.now;
    if (rule == rules.end()) return;
    status.trail.clear();
    const Duration stay = stay_for(moment, *rule);
    if (rule->to == moment.show.request.to || lasted(moment, stay) <= moment.now) {
        request_state(moment, request_of(*rule));
        return;
    }
    // An event is not sent twice, so its rule waits rather than being lost.
    status.held = request_of(*rule);
    status.held_for = stay;
}

void follow_rules(const Moment& moment) {
    RuleStatus& status = moment.show.rules;
    if (status.held && moment.due(lasted(moment, status.held_for))) request_state(moment, Request{*status.held});
    if (moment.show.request.to == moment.show.state && std::exchange(status.waited, false)) status.trail.clear();
    // It ends, because only the state that has been entered can have waited, and no rule returns to it.
    for (bool fired = static_cast<bool>(moment.show.request.to); fired;) fired = fire_one(moment);
}

}  // namespace attacca
