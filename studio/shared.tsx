// The page that `attacca share` writes, which holds the engine and the music.
import { render } from "preact";

import { Music } from "../bindings/web/index.js";
import { App } from "./app.js";
import { awaiting, type Backend, entry, type Model } from "./model.js";

const address = (id: string) => `data:text/javascript;base64,${document.getElementById(id)?.textContent}`;
const held = (id: string) => fetch(address(id));

async function start(): Promise<Backend> {
  const { model, waveforms } = (await (await held("description")).json()) as {
    model: Model;
    waveforms: Record<string, number[]>;
  };
  const context = new AudioContext({ sampleRate: model.rate, latencyHint: "playback" });
  const wasm = await (await held("engine")).arrayBuffer();
  const bank = await (await held("bank")).arrayBuffer();
  const music = await Music.create(context, bank, { wasm, worklet: address("worklet"), meters: true });
  music.node.connect(context.destination);
  return {
    model: async () => model,
    status: async () => awaiting({ music: await music.snapshot(), edition: 0 }, context.state !== "running"),
    waveform: async (file) => entry(waveforms, file) ?? [],
    send: (commands) => music.send(...commands),
    restart: (commands) => music.restart(...commands),
  };
}

const root = document.body.appendChild(document.createElement("div"));
start()
  .finally(() => document.getElementById("loading")?.remove())
  .then(
    (backend) => render(<App backend={backend} />, root),
    (error) => render(<p class="banner error">This browser cannot play the music. {String(error)}</p>, root),
  );
