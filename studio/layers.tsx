import { type Command, type Contract, entry } from "./model.js";
import { describeCondition } from "./wording.js";

interface Props {
  contract: Contract;
  state: string;
  active: string[];
  send: (command: Command) => void;
}

/** Scrolls the panel alone. On a phone the page itself would move, from under the next tap. */
function reveal(row: HTMLElement): void {
  const panel = row.closest(".panel");
  if (!panel) return;
  const [box, frame] = [row.getBoundingClientRect(), panel.getBoundingClientRect()];
  panel.scrollTop += Math.min(0, box.top - box.height - frame.top) + Math.max(0, box.bottom - frame.bottom);
}

/** States against stems. A cell holds the stem's level there, and the layers that can raise it. */
export function Layers({ contract, state, active, send }: Props) {
  const conditions = new Map(contract.layers.map(({ id, when }) => [id, describeCondition(when, true) || "on"]));
  const lit = new Set(active);
  return (
    <table class="layers">
      <thead>
        <tr>
          <td />
          {contract.stems.map((stem) => (
            <th key={stem}>{stem}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {contract.states.map(({ name, stems }) => (
          <tr
            key={name}
            class={name === state ? "current" : ""}
            ref={(row) => void (name === state && row && reveal(row))}
          >
            <th>
              <button class="plain" onClick={() => send({ type: "state", name })}>
                {name}
              </button>
            </th>
            {contract.stems.map((stem) => {
              const { level = null, layers = [] } = entry(stems, stem) ?? {};
              return (
                <td key={stem}>
                  {level !== null && (
                    <span class={name === state ? "chip lit" : "chip"}>{level === 0 ? "on" : `${level} dB`}</span>
                  )}
                  {layers.map((id) => (
                    <span key={id} title={id} class={name === state && lit.has(id) ? "chip layer lit" : "chip layer"}>
                      {conditions.get(id)}
                    </span>
                  ))}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
