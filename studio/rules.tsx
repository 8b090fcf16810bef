import type { Command, Contract } from "./model.js";
import { describeAction, describeRule } from "./wording.js";

interface Props {
  contract: Contract;
  state: string;
  send: (command: Command) => void;
}

const anyState = "";
const nodeHeight = 24;
const longestLabel = 24;

/** States in a row. Rules that lead right arch over it, and those that lead left under it. */
function Graph({ contract, state, send }: Props) {
  const edges = contract.rules.flatMap((rule, index) => {
    const to = rule.to ?? rule.push;
    const sources = (rule.from.length > 0 ? rule.from : [anyState]).filter((from) => from !== to);
    return to ? sources.map((from) => ({ from, to, number: index + 1 })) : [];
  });
  const named = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const nodes = [anyState, ...contract.states.map(({ name }) => name)].filter((name) => named.has(name));
  const nodeWidth = 16 + 6.5 * Math.min(longestLabel, Math.max(11, ...nodes.map((name) => name.length)));
  const pitch = nodeWidth + 16;
  const middles = new Map(nodes.map((name, index) => [name, (index + 0.5) * pitch]));
  const arcs = new Map<string, { from: string; begin: number; end: number; numbers: number[] }>();
  for (const { from, to, number } of edges) {
    const key = JSON.stringify([from, to]);
    const arc = arcs.get(key) ?? { from, begin: middles.get(from) ?? 0, end: middles.get(to) ?? 0, numbers: [] };
    arcs.set(key, { ...arc, numbers: [...arc.numbers, number] });
  }
  const rise = (span: number) => 96 - 92 / (1 + Math.abs(span) / (3 * pitch));
  return (
    <svg class="graph" width={nodes.length * pitch} height={220} viewBox={`0 -110 ${nodes.length * pitch} 220`}>
      <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0 0L8 4L0 8z" />
      </marker>
      {[...arcs].map(([key, { from, begin, end, numbers }]) => {
        const side = end > begin ? -1 : 1;
        const base = (side * nodeHeight) / 2;
        const top = base + side * rise(end - begin);
        const [x1, x2] = [begin - side * 12, end + side * (30 - rise(end - begin) / 3)];
        return (
          <g key={key} class={from === state || from === anyState ? "arc live" : "arc"}>
            <path d={`M${x1} ${base}Q${(x1 + x2) / 2} ${2 * top - base} ${x2} ${base}`} marker-end="url(#arrow)" />
            <text x={(x1 + x2) / 2} y={top}>
              {numbers.join(", ")}
            </text>
          </g>
        );
      })}
      {[...middles].map(([name, middle]) => (
        <g
          key={name}
          class={name === anyState ? "node any" : name === state ? "node lit" : "node"}
          onClick={() => name !== anyState && send({ type: "state", name })}
        >
          <title>{name}</title>
          <rect x={middle - nodeWidth / 2} y={-nodeHeight / 2} width={nodeWidth} height={nodeHeight} rx={5} />
          <text x={middle}>
            {name.length > longestLabel ? `${name.slice(0, 14)}…${name.slice(-9)}` : name || "any state"}
          </text>
        </g>
      ))}
    </svg>
  );
}

export function Rules(props: Props) {
  const { rules } = props.contract;
  if (rules.length === 0) return <p class="empty">The score has no rules, so only the game changes its state.</p>;
  return (
    <div class="rules">
      <div class="scroller">
        <Graph {...props} />
      </div>
      <ol>
        {rules.map((rule, index) => (
          <li key={index} class={rule.from.length === 0 || rule.from.includes(props.state) ? "" : "faint"}>
            <strong>
              {rule.from.join(", ") || "any state"} → {describeAction(rule)}
            </strong>{" "}
            {describeRule(rule)} <span class="faint">(line&nbsp;{rule.line})</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
