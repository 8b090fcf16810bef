#include <algorithm>
#include <format>

#include "compiler/build.hpp"

namespace attacca {
namespace {

EventId read_event(Build& build, const Value& value) {
    const auto name = value.text();
    return name ? build.declare(build.score.events, *name, value) : EventId{};
}

Rule read_rule(Build& build, const Value& entry) {
    Rule rule;
    rule.place = entry.place();
    const Value from = entry["from"];
    if (!from.is_text("*")) rule.from = from.references(build.score.states, "state");
    if (from && from.items().empty()) from.error("the list of 'from' is empty");
    rule.to = entry.required("to").reference(build.score.states, "state");
    rule.on = read_event(build, entry["on"]);
    rule.when = build.condition(entry["when"]);
    rule.after = build.duration(entry["after"]).value_or(Duration{});
    rule.min_stay = build.duration(entry["min_stay"]);
    if (const Value quiet = entry["quiet"]; quiet.table_of({"event", "for"})) {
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
    for (const Value& entry : section.items()) {
        if (build.score.rules.size() == limits::names) {
            entry.error(std::format("a score can have up to {} rules", limits::names));
            return;
        }
        const std::size_t errors = build.diagnostics.errors();
        if (!entry.table_of({"from", "to", "on", "after", "when", "quiet", "min_stay"})) continue;
        Rule rule = read_rule(build, entry);
        if (build.diagnostics.errors() == errors && rule.to) build.score.rules.push_back(std::move(rule));
    }
}

}  // namespace attacca
