import { Commands } from "./commands.js";
import type { Bytes } from "./core.js";
import { type Notice, processorName, type Request } from "./messages.js";
import type { Command, EventType, MusicEvent, Position, Settings, Snapshot } from "./types.js";

export type { Command, EventType, MusicEvent, Position, Settings, Snapshot };

export interface Options extends Settings {
  /** The bytes of attacca.wasm, and the address of worklet.js, if they are not beside this module. */
  wasm?: BufferSource;
  worklet?: string | URL;
}

const gestures = ["pointerup", "keydown"];
const prepared = new WeakMap<BaseAudioContext, Promise<void>>();
const decoded = (bytes?: Bytes) => new TextDecoder().decode(bytes);
const encoded = (command: Command) => ({
  ...command,
  name: new TextEncoder().encode(command.name),
  player: new TextEncoder().encode(command.player),
});

async function fetched(address: URL): Promise<ArrayBuffer> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`cannot fetch ${address}: ${response.status}`);
  return response.arrayBuffer();
}

/** A bank, playing in an AudioWorklet. A command's promise is rejected, with the cause, if a name is wrong. */
export class Music extends Commands {
  /** Connect it to wherever the music should go. */
  readonly node: AudioWorkletNode;
  /** Called with each beat, bar, change of state and so on. `time` is when it sounds, on the context's clock. */
  onEvent?: (event: MusicEvent & { time: number }) => void;
  private readonly waiting: { resolve: (answer: string) => void; reject: (error: Error) => void }[] = [];
  // Requests wait for a restart, or they would reach the engine that is going.
  private turn: Promise<unknown> = Promise.resolve();
  private readonly listening = new AbortController();

  /** If the browser has not yet allowed sound, the music starts with the first click, tap or key. */
  static async create(
    context: BaseAudioContext,
    bank: ArrayBuffer | Uint8Array,
    options: Options = {},
  ): Promise<Music> {
    const { wasm, worklet, ...settings } = options;
    const preparing =
      prepared.get(context) ?? context.audioWorklet.addModule(worklet ?? new URL("./worklet.js", import.meta.url));
    prepared.set(context, preparing);
    preparing.catch(() => prepared.delete(context));
    const [bytes] = await Promise.all([wasm ?? fetched(new URL("./attacca.wasm", import.meta.url)), preparing]);
    const music = new Music(context);
    try {
      await music.ask({
        call: "load",
        wasm: bytes,
        bank: bank instanceof Uint8Array ? bank : new Uint8Array(bank),
        settings,
      });
    } catch (error) {
      await music.close();
      throw error;
    }
    return music;
  }

  private constructor(context: BaseAudioContext) {
    super();
    this.node = new AudioWorkletNode(context, processorName, { numberOfInputs: 0, outputChannelCount: [2] });
    this.node.port.onmessage = ({ data }: MessageEvent<Notice>) => this.hear(data);
    if (!(context instanceof AudioContext) || context.state === "running") return;
    // Once it has run, a suspension is the game's own doing.
    const { signal } = this.listening;
    context.addEventListener("statechange", () => this.listening.abort(), { signal });
    for (const name of gestures) addEventListener(name, () => void context.resume(), { capture: true, signal });
  }

  /** Any commands, for one block or for given frames. They are sent in order, up to the first that is refused. */
  async send(...commands: Command[]): Promise<void> {
    await this.sendAndReport(...commands);
  }

  protected async sendAndReport(...commands: Command[]): Promise<string[]> {
    return (await this.ask({ call: "send", commands: commands.map(encoded) })).split("\n").filter(Boolean);
  }

  /** Ramps out and starts afresh, with these commands in force from the first frame. */
  async restart(...commands: Command[]): Promise<void> {
    this.send({ type: "pause" }).catch(() => undefined);
    this.turn = this.turn.then(() => new Promise((resolve) => setTimeout(resolve, 100)));
    await this.ask({ call: "restart", commands: commands.map(encoded) });
  }

  save(): Promise<string> {
    return this.ask({ call: "save" });
  }

  async snapshot(): Promise<Snapshot> {
    return JSON.parse(await this.ask({ call: "snapshot" })) as Snapshot;
  }

  /** Frees the engine. Stop the music first, with a fade. */
  async close(): Promise<void> {
    this.listening.abort();
    await this.ask({ call: "close" });
    this.node.disconnect();
  }

  private async ask(request: Request): Promise<string> {
    await this.turn;
    return new Promise((resolve, reject) => {
      this.node.port.postMessage(request);
      this.waiting.push({ resolve, reject });
    });
  }

  private hear(notice: Notice): void {
    if ("event" in notice) {
      const { event, time } = notice;
      this.onEvent?.({
        ...event,
        type: decoded(event.type) as EventType,
        name: decoded(event.name),
        player: decoded(event.player),
        time,
      });
    } else if ("refusal" in notice) {
      const { refusal } = notice;
      this.waiting.shift()?.reject(new Error(typeof refusal === "string" ? refusal : decoded(refusal)));
    } else {
      this.waiting.shift()?.resolve(decoded(notice.answer));
    }
  }
}
