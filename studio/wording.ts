import type { Condition, Rule, Snapshot } from "./model.js";

export function describeCondition(condition: Condition, skipStates = false): string {
  const each = (parts: Condition[]) => parts.map((part) => describeCondition(part));
  const phrases = Object.entries(condition).map(([key, value]) => {
    if (key === "state") return skipStates ? "" : `in ${value.join(" or ")}`;
    if (key === "tag") return value.join(" and ");
    if (key === "all") return each(value as Condition[]).join(" and ");
    if (key === "any") return `(${each(value as Condition[]).join(" or ")})`;
    if (key === "not") return `not (${each(value as Condition[]).join(" or ")})`;
    return value[0] === value[1] ? `${key} is ${value[0]}` : `${key} ${value[0]} to ${value[1]}`;
  });
  return phrases.filter(Boolean).join(" and ");
}

export function describeRule(rule: Rule): string {
  const when = describeCondition(rule.when);
  return [
    rule.on && `on ${rule.on}`,
    rule.after && `after ${rule.after}`,
    when && `when ${when}`,
    rule.quiet && `no ${rule.quiet} for ${rule.quiet_for}`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function describeAction(rule: Rule): string {
  return [rule.to, rule.push && `push ${rule.push}`, rule.pop && `pop ${rule.pop}`, rule.stinger && `♪ ${rule.stinger}`]
    .filter(Boolean)
    .join(", ");
}

export function describeCause(music: Snapshot): string {
  const cause = {
    game: "you asked",
    start: "it is the start",
    rule: `rule on line ${music.rule_line}`,
    end: "the music ends",
    new_score: "the score changed",
  }[music.cause];
  return `${cause}; ${music.transition_line > 0 ? `transition on line ${music.transition_line}` : "default transition"}`;
}

export const clock = (seconds: number) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
