#include <algorithm>
#include <format>

#include "compiler/build.hpp"

namespace attacca {
namespace {

EventId read_event(Build& build, const Value& value) {
    const auto name = value.text();
    return name ? build.declare(build.score.events, *name, value) : EventId{};
}

Action read_action(Build& build, const Value& entry) {
    using enum Action::Kind;
    Action action{.stinger = entry["stinger"].reference(build.score.stingers, "stinger"), .line = entry.place().line};
    for (const auto& [key, kind] : {std::pair{"to", request}, {"push", push}, {"pop", pop}}) {
        if (!entry[key]) continue;
        if (action.kind != none) entry[key].key_error("a rule takes only one of 'to', 'push' and 'pop'");
        action.kind = kind;
        action.state = entry[key].reference(build.score.states, "state");
    }
    if (action.kind == none && !entry["stinger"]) std::ignore = entry.required("to");
    return action;
}

PlayerId player_of(const Score& score, const Rule& rule) {
    if (rule.action.state) return score.states[rule.action.state].player;
    if (!rule.from.empty()) return score.states[rule.from.front()].player;
    return rule.action.stinger ? score.stingers[rule.action.stinger].player : Score::main_player;
}

// It is named for what it does, so that it is found again after other rules have been edited.
TriggerId declare_trigger(Score& score, const Action& action, std::map<std::string, int>& counts) {
    const std::string name =
        action.state ? (action.kind == Action::Kind::push ? "push " : "pop ") + score.states.name(action.state)
                     : "stinger " + score.stingers.name(action.stinger);
    return score.triggers.declare(std::format("{} {}", name, ++counts[name]));
}

Rule read_rule(Build& build, const Value& entry) {
    Rule rule;
    rule.place = entry.place();
    const Value from = entry["from"];
    if (!from.is_text("*")) rule.from = from.references(build.score.states, "state");
    if (from && from.items().empty()) from.error("the list of 'from' is empty");
    rule.action = read_action(build, entry);
    rule.player = player_of(build.score, rule);
    const auto is_own = [&](StateId state) { return build.score.states[state].player == rule.player; };
    if (!rule.from.empty() && std::ranges::none_of(rule.from, is_own)) {
        from.error(std::format("'from' looks at the player '{}'; to look at another, write when = {{ state = ... }}",
                               build.score.players.name(rule.player)));
    }
    rule.on = read_event(build, entry["on"]);
    rule.when = build.condition(entry["when"]);
    rule.after = build.duration(entry["after"]).value_or(Duration{});
    rule.min_stay = build.duration(entry["min_stay"]);
    if (const Value quiet = entry["quiet"]; quiet.table_of(keys::quiet)) {
        rule.quiet_event = read_event(build, quiet.required("event"));
        rule.quiet_for = build.duration(quiet.required("for")).value_or(Duration{});
    }
    if (!entry["on"] && !entry["when"] && !entry["after"] && !entry["quiet"]) {
        entry.error("this rule names nothing to wait for: give it 'on', 'after', 'when' or 'quiet'");
    }
    return rule;
}

}  // namespace

void read_rules(Build& build, const Value& section) {
    std::map<std::string, int> trigger_counts;
    for (const Value& entry : section.items()) {
        if (build.score.rules.size() == limits::names) {
            entry.error(std::format("a score can have up to {} rules", limits::names));
            return;
        }
        const std::size_t errors = build.diagnostics.errors();
        if (!entry.table_of(keys::rule)) continue;
        Rule rule = read_rule(build, entry);
        if (build.diagnostics.errors() > errors || (!rule.action.state && !rule.action.stinger)) continue;
        if (!rule.on && rule.action.kind != Action::Kind::request)
            rule.trigger = declare_trigger(build.score, rule.action, trigger_counts);
        build.score.rules.push_back(std::move(rule));
    }
}

}  // namespace attacca
