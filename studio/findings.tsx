import { useEffect, useState } from "preact/hooks";

import type { Audit, Command, Model, Workshop } from "./model.js";

interface Props {
  workshop: Workshop;
  model: Model;
  send: (command: Command) => void;
}

export function Findings({ workshop, model, send }: Props) {
  const [audit, setAudit] = useState<Audit | Error>();
  const [heard, setHeard] = useState<number>();
  useEffect(() => {
    let wanted = true;
    setAudit(undefined);
    setHeard(undefined);
    const show = (result: Audit | Error) => wanted && setAudit(result);
    workshop.audit().then(show, show);
    return () => void (wanted = false);
  }, [model]);

  if (!audit) return <p class="empty">Listening to every seam, change and stinger…</p>;
  if (audit instanceof Error) return <pre class="empty">{audit.message}</pre>;
  return (
    <div class="audit">
      <div>
        {audit.findings.length === 0 && <p class="empty">The audit found nothing to object to.</p>}
        {audit.findings.map(({ kind, severity, message, advice, line, playable }, index) => (
          <article key={index} class={severity}>
            <div class="grow">
              <h3>
                {severity} · {kind} {line > 0 && <span class="faint">line {line}</span>}
              </h3>
              <p>{message}</p>
              <p class="faint">{advice}</p>
            </div>
            {playable && index !== heard && <button onClick={() => setHeard(index)}>Listen</button>}
            {index === heard && (
              <audio controls autoplay src={`excerpt?of=${index}`} onPlay={() => send({ type: "pause" })} />
            )}
          </article>
        ))}
      </div>
      <table>
        <tr>
          <th>State</th>
          <th>LUFS</th>
          <th>dBTP</th>
        </tr>
        {audit.states.map(({ name, lufs, true_peak }) => (
          <tr key={name}>
            <th>{name}</th>
            <td>{lufs?.toFixed(1) ?? "silent"}</td>
            <td>{true_peak?.toFixed(1)}</td>
          </tr>
        ))}
      </table>
    </div>
  );
}
