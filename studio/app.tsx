import { useEffect, useMemo, useRef, useState } from "preact/hooks";

import { Controls } from "./controls.js";
import { Findings } from "./findings.js";
import { useFollowing } from "./following.js";
import { Layers } from "./layers.js";
import type { Backend, Command, Model, Status } from "./model.js";
import { type Held, rehearse, situation } from "./rehearsal.js";
import { Rules } from "./rules.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

const ofOnePlayer = new Set(["seek", "pop", "skip", "previous", "speed"]);

/** Why nothing is to be heard, where the user might wonder. */
function hintFor({ music, awaitsGesture }: Status): string {
  if (awaitsGesture) return "";
  if (music.paused) return "The music is paused. What you choose is heard when you press Play.";
  return music.players.every((it) => !it.state && !it.requested_state) ? "Choose a state to start the music." : "";
}

function Banners({ status, lost, mishap }: { status: Status; lost: boolean; mishap: string }) {
  const hint = hintFor(status);
  const warnings = status.report?.trim().split("\n") ?? [];
  return (
    <div class="banners" role="status">
      {lost && <p class="banner error">The studio has closed. Start it again to go on.</p>}
      {status.refused && (
        <p class="banner error">
          <strong>That save was not taken, and the old music plays on.</strong>
          <pre>{status.report}</pre>
        </p>
      )}
      {!status.refused && status.report && (
        <details class="banner warning">
          <summary>
            {warnings.length === 1 ? "The score has a warning" : `The score has ${warnings.length} warnings`}
          </summary>
          <pre>{status.report}</pre>
        </details>
      )}
      {status.recording && <p class="banner">Recording. Edits to the score wait until you stop.</p>}
      {status.audible === false && <p class="banner">There is no sound device. Everything else works.</p>}
      {status.awaitsGesture && <p class="banner invite">Click anywhere, or press a key, to start the music.</p>}
      {status.playsElsewhere && (
        <p class="banner">The music is playing in another tab. Reload this one to hear it here.</p>
      )}
      {hint && <p class="banner invite">{hint}</p>}
      {mishap && <p class="banner error">{mishap}</p>}
    </div>
  );
}

function Desk({ backend, model, status, lost }: { backend: Backend; model: Model; status: Status; lost: boolean }) {
  const { contract } = model;
  const [followed, setFollowed] = useState("main");
  const music = { ...status.music, ...status.music.players.find(({ player }) => player === followed) };
  const { player } = music;
  const { workshop } = backend;
  const [mishap, setMishap] = useState("");
  const [tab, setTab] = useState("Layers");
  const [held] = useState<Held>({ ducks: new Set(), targets: new Map() });
  // A rehearsal gives way to whatever else moves the music.
  const moves = useRef(0);
  const attempt = (work: Promise<void>) =>
    void work.then(
      () => setMishap(""),
      (error: Error) => setMishap(error.message),
    );
  const send = (...commands: Command[]) => {
    if (commands.some(({ type }) => ["state", "push", "pop", "event", "seek"].includes(type))) moves.current++;
    attempt(
      backend.send(commands.map((command) => (ofOnePlayer.has(command.type) ? { ...command, player } : command))),
    );
  };
  const start = (state: string) => {
    moves.current++;
    return situation(music, held, state);
  };
  const hearChange = (from: string, to: string) => {
    const commands = start(from);
    const move = moves.current;
    attempt(rehearse(backend, commands, player, from, to, model.rate, () => moves.current === move));
  };

  useEffect(() => {
    document.title = `${model.title} · Attacca`;
    for (const name of held.ducks) if (!contract.ducks.includes(name)) held.ducks.delete(name);
  }, [model]);
  // A page that was closed may have left a duck on.
  useEffect(() => send(...contract.ducks.map((name): Command => ({ type: "unduck", name }))), []);

  const ownModel = useMemo(
    () => ({ ...model, contract: { ...contract, states: contract.states.filter((state) => state.player === player) } }),
    [model, player],
  );
  const panel = useMemo(() => {
    if (tab === "Rules") return <Rules contract={contract} state={music.state} send={send} />;
    if (tab === "Audit" && workshop) return <Findings workshop={workshop} model={model} send={send} />;
    return <Layers contract={contract} state={music.state} active={music.active_layers} send={send} />;
  }, [tab, model, player, music.state, JSON.stringify(music.active_layers)]);

  return (
    <div class="desk">
      <Transport
        model={model}
        status={{ ...status, music }}
        send={send}
        record={
          workshop && (() => attempt(status.recording ? workshop.stopRecording() : workshop.record(start(music.state))))
        }
      />
      <Banners status={{ ...status, music }} lost={lost} mishap={mishap} />
      <Controls contract={contract} music={music} held={held} choosePlayer={setFollowed} send={send} />
      <main>
        <Timeline
          backend={backend}
          model={ownModel}
          music={music}
          send={send}
          rehearse={status.recording ? undefined : hearChange}
        />
        <section class="panels">
          <nav role="tablist">
            {["Layers", "Rules", ...(workshop ? ["Audit"] : [])].map((name) => (
              <button key={name} role="tab" aria-selected={name === tab} onClick={() => setTab(name)}>
                {name}
              </button>
            ))}
          </nav>
          <div class="panel" role="tabpanel">
            {panel}
          </div>
        </section>
      </main>
    </div>
  );
}

export function App({ backend }: { backend: Backend }) {
  const { model, status, lost } = useFollowing(backend);
  return model && status ? <Desk backend={backend} model={model} status={status} lost={lost} /> : null;
}
