// The page of `attacca studio`.
import { render } from "preact";

import { App } from "./app.js";
import { awaiting, type Backend, type Model, type Status } from "./model.js";
import { Speaker } from "./speaker.js";

async function ask<T>(path: string, body?: unknown): Promise<T> {
  const response = await fetch(path, body === undefined ? {} : { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as T;
}

// Requests can overtake each other, and commands must not.
let last: Promise<unknown> = Promise.resolve();
function tell(path: string, body: unknown): Promise<void> {
  const next = last.then(() => ask<undefined>(path, body));
  last = next.catch(() => undefined);
  return next;
}

let speaker: Speaker | undefined;
async function status(): Promise<Status> {
  const told = await ask<Status & { playsHere: boolean }>("status");
  if (!told.playsHere) return told;
  speaker ??= new Speaker((await ask<Model>("model")).rate);
  return { ...awaiting(told, speaker.awaitsGesture), playsElsewhere: speaker.replaced };
}

const backend: Backend = {
  model: () => ask("model"),
  status,
  waveform: (file) => ask(`waveform?of=${encodeURIComponent(file)}`),
  send: (commands) => tell("send", commands),
  restart: (commands) => tell("restart", commands),
  workshop: {
    audit: () => ask("audit"),
    record: (commands) => tell("record", commands),
    stopRecording: () => tell("stop-recording", null),
  },
};

render(<App backend={backend} />, document.body);
