import { Commands } from "./commands.js";
import { bytesOf, fetched } from "./download.js";
import { decoded, encoded } from "./encoding.js";
import type { Bytes } from "./instance.js";
import { type Notice, type Opened, type Opening, processorName, type Refused, type Request } from "./messages.js";
import { type Command, type EventType, type MusicEvent, type Position, type Settings, type Snapshot } from "./types.js";
import { wakeOnGestures } from "./waking.js";

export type { Command, EventType, MusicEvent, Position, Settings, Snapshot };

export interface Options extends Settings {
  /** The bytes of attacca.wasm, and the address of worklet.js, for a site that allows no script from a blob. */
  wasm?: BufferSource;
  worklet?: string | URL;
  /** Unless it is false, a click, tap or key resumes the context whenever that has been suspended. */
  autoResume?: boolean;
  /** These are in force from the first frame. */
  commands?: Command[];
}

const prepared = new WeakMap<BaseAudioContext, Promise<void>>();
const errorOf = ({ refusal }: Refused) => new Error(typeof refusal === "string" ? refusal : decoded(refusal));
const closed = () => new Error("the music has been closed");

let ownWorklet: string | undefined;

async function partsOf({ wasm, worklet }: Options): Promise<{ wasm: BufferSource; worklet: string | URL }> {
  if (wasm && worklet) return { wasm, worklet };
  const { wasmInBase64, workletScript } = await import("./inlined.js");
  return {
    wasm: wasm ?? (await bytesOf(await fetch(`data:application/wasm;base64,${wasmInBase64}`))),
    worklet: worklet ?? (ownWorklet ??= URL.createObjectURL(new Blob([workletScript], { type: "text/javascript" }))),
  };
}

/** A bank, playing in an AudioWorklet. A command's promise is rejected, with the cause, if a name is wrong. */
export class Music extends Commands {
  /** Connect it to wherever the music should go. Its first output is the master bus, and then come those of `buses`. */
  readonly node: AudioWorkletNode;
  /** Called with each beat, bar, change of state and so on. `time` is when it sounds, on the context's clock. */
  onEvent?: (event: MusicEvent & { time: number }) => void;
  private readonly waiting: { resolve: (answer: string) => void; reject: (error: Error) => void }[] = [];
  // Requests wait for a restart, or they would reach the engine that is going.
  private turn: Promise<unknown> = Promise.resolve();
  private readonly life = new AbortController();

  /**
   * `bank` is an address, from which a large bank streams, or the bytes. If the browser has not yet allowed sound, the
   * music starts with the first click, tap or key.
   */
  static async create(
    context: BaseAudioContext,
    bank: string | URL | ArrayBuffer | Uint8Array,
    options: Options = {},
  ): Promise<Music> {
    const { seed, cacheMegabytes, meters, buses = [], autoResume = true, commands = [] } = options;
    const { wasm, worklet } = await partsOf(options);
    const preparing = prepared.get(context) ?? context.audioWorklet.addModule(worklet);
    prepared.set(context, preparing);
    preparing.catch(() => prepared.delete(context));
    await preparing;
    const music = new Music(context, buses);
    try {
      const isLive = context instanceof AudioContext;
      if (isLive && autoResume) wakeOnGestures(context, music.life.signal);
      const isAddress = typeof bank === "string" || bank instanceof URL;
      const source = isAddress
        ? new URL(bank, document.baseURI).href
        : bank instanceof Uint8Array
          ? bank
          : new Uint8Array(bank);
      // An offline context would outrun any worker.
      const supplied = isLive
        ? await music.startWorker(worklet, wasm, source)
        : typeof source === "string"
          ? await bytesOf(await fetched(source))
          : source;
      const settings = { seed, cacheMegabytes, meters, buses: buses.map((name) => new TextEncoder().encode(name)) };
      await music.ask(
        { call: "load", wasm, bank: supplied, settings, commands: commands.map(encoded) },
        "port" in supplied ? [supplied.port] : [],
      );
    } catch (error) {
      await music.close();
      throw error;
    }
    return music;
  }

  private constructor(
    context: BaseAudioContext,
    private readonly buses: string[],
  ) {
    super();
    const outputChannelCount = [2, ...buses.map(() => 2)];
    this.node = new AudioWorkletNode(context, processorName, {
      numberOfInputs: 0,
      numberOfOutputs: outputChannelCount.length,
      outputChannelCount,
    });
    this.node.port.onmessage = ({ data }: MessageEvent<Notice>) => this.hear(data);
    const { signal } = this.life;
    signal.addEventListener("abort", () => this.waiting.splice(0).forEach(({ reject }) => reject(closed())));
    // A closed context's worklet answers nothing.
    context.addEventListener("statechange", () => context.state === "closed" && this.life.abort(), { signal });
  }

  /** Connects one of the `buses` that the music was created with, or else the master bus. */
  connect(destination: AudioNode, bus = "master"): void {
    const output = ["master", ...this.buses].indexOf(bus);
    if (output < 0) throw new RangeError(`'${bus}' is not among the 'buses' that the music was created with`);
    this.node.connect(destination, output);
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
    const request: Request = { call: "restart", commands: commands.map(encoded) };
    this.send({ type: "pause" }).catch(() => undefined);
    this.turn = this.turn.then(() => new Promise((resolve) => setTimeout(resolve, 100)));
    await this.ask(request);
  }

  save(): Promise<string> {
    return this.ask({ call: "save" });
  }

  async snapshot(): Promise<Snapshot> {
    return JSON.parse(await this.ask({ call: "snapshot" })) as Snapshot;
  }

  /** Frees the engine. Stop the music first, with a fade. */
  async close(): Promise<void> {
    await this.ask({ call: "close" }).catch(() => undefined);
    this.life.abort();
    this.node.disconnect();
  }

  private startWorker(
    script: string | URL,
    wasm: BufferSource,
    bank: string | Bytes,
  ): Promise<Opened & { port: MessagePort }> {
    const worker = new Worker(script);
    const { port1, port2 } = new MessageChannel();
    worker.postMessage({ wasm, bank, port: port1 } satisfies Opening, [port1]);
    return new Promise((resolve, reject) => {
      this.life.signal.addEventListener("abort", () => (worker.terminate(), reject(closed())));
      worker.onerror = () => reject(new Error(`cannot start a worker from ${script}`));
      worker.onmessage = ({ data }: MessageEvent<Opened | Refused>) =>
        "refusal" in data ? reject(errorOf(data)) : resolve({ ...data, port: port2 });
    });
  }

  private async ask(request: Request, transfer: Transferable[] = []): Promise<string> {
    await this.turn;
    if (this.life.signal.aborted || this.node.context.state === "closed") throw closed();
    return new Promise((resolve, reject) => {
      this.node.port.postMessage(request, transfer);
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
      this.waiting.shift()?.reject(errorOf(notice));
    } else {
      this.waiting.shift()?.resolve(decoded(notice.answer));
    }
  }
}
