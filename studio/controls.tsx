import { useEffect, useRef, useState } from "preact/hooks";

import { type Command, type Contract, entry, type Parameter, type Snapshot } from "./model.js";
import { Moves } from "./moves.js";
import type { Held } from "./rehearsal.js";

interface Props {
  contract: Contract;
  music: Snapshot;
  held: Held;
  choosePlayer: (name: string) => void;
  send: (command: Command) => void;
}

interface Control {
  group: string;
  name: string;
  press: () => void;
  on?: boolean;
  pending?: boolean;
  key?: string;
}

const digits = "1234567890";
const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const groups = ["States", "Events", "Stingers", "Tags", "Ducks"];
const mostUnfiltered = 24;

function controlsOf({ contract, music, held: { ducks }, send }: Props, pushState?: (name: string) => void): Control[] {
  const button = (group: string, type: Command["type"]) => (name: string) => ({
    group,
    name,
    press: () => send({ type, name }),
  });
  const states = contract.states.map(({ name }) => ({
    ...button("States", "state")(name),
    ...(pushState && { press: () => pushState(name) }),
    on: music.players.some(({ state }) => state === name),
    pending: music.players.some((player) => player.pending_state === name),
  }));
  const others: Control[] = [
    ...contract.events.map(button("Events", "event")),
    ...contract.stingers.map(button("Stingers", "stinger")),
    ...contract.tags.map((name) => {
      const on = music.tags.includes(name);
      return { ...button("Tags", on ? "untag" : "tag")(name), on };
    }),
    ...contract.ducks.map((name) => ({
      group: "Ducks",
      name,
      on: ducks.has(name),
      press: () => send({ type: ducks.delete(name) || !ducks.add(name) ? "unduck" : "duck", name }),
    })),
  ];
  return [
    ...states.slice(0, digits.length).map((control, index) => ({ ...control, key: digits[index] })),
    ...[...others, ...states.slice(digits.length)].map((control, index) => ({ ...control, key: letters[index] })),
  ];
}

// The handle shows where the parameter has been sent, and the figure how far it has glided.
function Slider(props: {
  parameter: Parameter;
  value: number;
  targets: Held["targets"];
  chosen: boolean;
  send: Props["send"];
  choose: () => void;
}) {
  const { name, range } = props.parameter;
  return (
    <label class={props.chosen ? "slider chosen" : "slider"}>
      <span>{name}</span>
      <span class="faint">{+props.value.toPrecision(3)}</span>
      <input
        type="range"
        aria-label={name}
        min={range[0]}
        max={range[1]}
        step={(range[1] - range[0]) / 100}
        value={props.targets.get(name) ?? props.value}
        onFocus={props.choose}
        onInput={({ currentTarget }) => {
          props.targets.set(name, currentTarget.valueAsNumber);
          props.send({ type: "set", name, value: currentTarget.valueAsNumber });
        }}
      />
    </label>
  );
}

export function Controls(props: Props) {
  const { contract, music, send } = props;
  const [filter, setFilter] = useState("");
  const [chosen, setChosen] = useState(0);
  const pane = useRef<HTMLElement>(null);
  const [pushing, setPushing] = useState(false);
  const pushState = (name: string) => {
    setPushing(false);
    send({ type: "push", name });
  };
  const controls = controlsOf(props, pushing ? pushState : undefined);
  const shown = controls.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));

  const actionFor = (key: string): (() => void) | undefined => {
    const count = contract.parameters.length;
    const slider = pane.current?.querySelectorAll<HTMLInputElement>("[aria-label=Parameters] input")[chosen];
    if (key === " ") return () => send({ type: music.paused ? "resume" : "pause" });
    if (key === "/") return () => pane.current?.querySelector<HTMLElement>("[type=search]")?.focus();
    if (slider && (key === "ArrowUp" || key === "ArrowDown")) {
      return () => {
        slider.stepUp(key === "ArrowUp" ? 5 : -5);
        slider.dispatchEvent(new Event("input"));
      };
    }
    if (count > 1 && (key === "[" || key === "]"))
      return () => setChosen((chosen + count + (key === "]" ? 1 : -1)) % count);
    return controls.find((control) => control.key === key)?.press;
  };
  const latest = useRef(actionFor);
  latest.current = actionFor;
  useEffect(() => {
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if ((event.target as Element).matches("[type=search], select, audio")) return;
      const action = latest.current(event.key);
      if (!action) return;
      event.preventDefault();
      if (!event.repeat || event.key.startsWith("Arrow")) action();
    });
  }, []);

  return (
    <aside ref={pane}>
      {(controls.length > mostUnfiltered || filter) && (
        <input
          type="search"
          placeholder="Filter: press / and then Enter"
          value={filter}
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
          onKeyDown={({ key, currentTarget }) => {
            if (key === "Enter") shown[0]?.press();
            if (key !== "Enter" && key !== "Escape") return;
            setFilter("");
            currentTarget.blur();
          }}
        />
      )}
      {groups.map((group) => {
        const members = shown.filter((control) => control.group === group);
        return (
          members.length > 0 && (
            <section key={group} aria-label={group}>
              <h2>{group}</h2>
              <div class="buttons">
                {members.map(({ name, key, on, pending, press }) => (
                  <button
                    key={name}
                    title={name}
                    aria-label={name}
                    aria-keyshortcuts={key}
                    aria-pressed={on}
                    class={pending ? "pending" : ""}
                    onClick={press}
                  >
                    {key && <kbd>{key}</kbd>}
                    <span>{name}</span>
                  </button>
                ))}
              </div>
            </section>
          )
        );
      })}
      {contract.parameters.length > 0 && (
        <section aria-label="Parameters" class="parameters">
          <h2>
            Parameters <kbd>↑↓</kbd> {contract.parameters.length > 1 && <kbd>[ ]</kbd>}
          </h2>
          {contract.parameters.map((parameter, index) => (
            <Slider
              key={parameter.name}
              parameter={parameter}
              value={entry(music.parameters, parameter.name) ?? parameter.default}
              targets={props.held.targets}
              chosen={index === chosen}
              choose={() => setChosen(index)}
              send={send}
            />
          ))}
        </section>
      )}
      <Moves {...props} pushing={pushing} setPushing={setPushing} />
    </aside>
  );
}
