import * as layouts from "./layouts.js";
import { type Command, commandTypes, type MusicEvent, type Settings } from "./types.js";

/** UTF-8, because a worklet has no TextEncoder. */
export type Bytes = Uint8Array;

/** A call of the C API has failed. */
export class Refusal extends Error {
  constructor(readonly reason: Bytes) {
    super("Attacca refused the call");
  }
}

type Call = (...values: number[]) => number;
type Calls = Record<"malloc" | "free" | "_initialize", Call> &
  Record<
    `attacca_${
      | "last_error"
      | "last_warning"
      | "text_free"
      | "score_load_memory"
      | "engine_create"
      | "engine_destroy"
      | "render_planar"
      | "send"
      | "save"
      | "poll_event"
      | "event_type_name"
      | "snapshot_take"
      | "snapshot_describe"
      | "snapshot_free"}`,
    Call
  >;

const noThread = 1;
const noCache = 2;
const withMeters = 4;
const mostFrames = 4096;
const structBytes = Math.max(...Object.values(layouts).map(({ bytes }) => bytes));

/** The C API in WebAssembly, with no thread and no browser. */
export class Core {
  private readonly calls: Calls;
  private readonly memory: WebAssembly.Memory;
  private readonly struct: number;
  private readonly answer: number;
  private readonly planes: number;
  private readonly score: number;
  private engine = 0;
  private view = new DataView<ArrayBuffer>(new ArrayBuffer(0));
  private sides: [Float32Array, Float32Array] = [new Float32Array(), new Float32Array()];

  constructor(
    wasm: WebAssembly.Module,
    bank: Bytes,
    private readonly rate: number,
    private readonly settings: Settings = {},
  ) {
    const { exports } = new WebAssembly.Instance(wasm, this.noSystem(wasm));
    this.calls = exports as unknown as Calls;
    this.memory = exports.memory as WebAssembly.Memory;
    this.calls._initialize();
    this.struct = this.allocate(structBytes);
    this.answer = this.allocate(4);
    this.planes = this.allocate(8 * mostFrames);
    const name = Uint8Array.from("bank", (letter) => letter.charCodeAt(0));
    this.score = this.lend(bank, (bytes) =>
      this.lend(name, (path) =>
        this.receive((out) => this.calls.attacca_score_load_memory(bytes, bank.length, path, 0, out, 0)),
      ),
    );
    this.restart();
  }

  restart(): void {
    const { seed = 0, cacheMegabytes = 64, meters = false } = this.settings;
    const at = layouts.config;
    const config = this.blank(at.bytes);
    config.setUint32(at.rate, this.rate, true);
    config.setBigUint64(at.seed, BigInt(seed), true);
    config.setUint32(at.cacheMegabytes, cacheMegabytes, true);
    config.setUint32(at.flags, noThread | (cacheMegabytes === 0 ? noCache : 0) | (meters ? withMeters : 0), true);
    const fresh = this.receive((out) => this.calls.attacca_engine_create(this.struct, this.score, out));
    this.calls.attacca_engine_destroy(this.engine);
    this.engine = fresh;
  }

  send(commands: Command<Bytes>[]): void {
    const none = new Uint8Array();
    const at = layouts.command;
    for (const { type, name = none, player = none, value = type === "mute" ? 1 : 0, fade = 0, frame = 0 } of commands) {
      this.lend(name, (nameText) =>
        this.lend(player, (playerText) => {
          const command = this.blank(at.bytes);
          command.setInt32(at.type, Object.hasOwn(commandTypes, type) ? commandTypes[type] : -1, true);
          command.setUint32(at.name, nameText, true);
          command.setFloat64(at.value, value, true);
          command.setFloat64(at.fadeOut, fade, true);
          command.setFloat64(at.fadeIn, fade, true);
          command.setBigInt64(at.frame, BigInt(Math.round(frame)), true);
          command.setUint32(at.player, playerText, true);
          this.check(this.calls.attacca_send(this.engine, this.struct));
        }),
      );
    }
  }

  /** What the last command had to fall back on, a line each. */
  warnings(): Bytes {
    return this.text(this.calls.attacca_last_warning());
  }

  /** Up to 4,096 frames. */
  render(left: Float32Array, right: Float32Array): void {
    const frames = left.length;
    if (frames > mostFrames) throw new RangeError(`a block holds up to ${mostFrames} frames`);
    const second = this.planes + 4 * mostFrames;
    this.calls.attacca_render_planar(this.engine, this.planes, second, frames);
    // Views are emptied when the memory grows.
    if (this.sides[0].length !== frames) {
      const { buffer } = this.memory;
      this.sides = [new Float32Array(buffer, this.planes, frames), new Float32Array(buffer, second, frames)];
    }
    left.set(this.sides[0]);
    right.set(this.sides[1]);
  }

  pollEvent(): MusicEvent<Bytes> | undefined {
    const at = layouts.event;
    const field = (offset: number) => this.struct + offset;
    this.heap().setUint32(field(at.size), at.bytes, true);
    this.calls.attacca_poll_event(this.engine, this.struct);
    const heap = this.heap();
    const type = heap.getInt32(field(at.type), true);
    if (type === 0) return undefined;
    return {
      frame: Number(heap.getBigInt64(field(at.frame), true)),
      name: this.text(heap.getUint32(field(at.name), true)),
      player: this.text(heap.getUint32(field(at.player), true)),
      bar: heap.getInt32(field(at.bar), true),
      beat: heap.getInt32(field(at.beat), true),
      type: this.text(this.calls.attacca_event_type_name(type)),
    };
  }

  save(): Bytes {
    return this.receiveText((out) => this.calls.attacca_save(this.engine, out));
  }

  snapshot(): Bytes {
    const snapshot = this.receive((out) => this.calls.attacca_snapshot_take(this.engine, out));
    try {
      return this.receiveText((out) => this.calls.attacca_snapshot_describe(snapshot, out));
    } finally {
      this.calls.attacca_snapshot_free(snapshot);
    }
  }

  // The C library asks for files and an environment, and is told that there are none.
  private noSystem(wasm: WebAssembly.Module): WebAssembly.Imports {
    const unsupported = 52;
    const sizes = (count: number, bytes: number) => {
      for (const at of [count, bytes]) this.heap().setUint32(at, 0, true);
      return 0;
    };
    const imports: Record<string, Record<string, Call>> = {};
    for (const { module, name } of WebAssembly.Module.imports(wasm)) {
      (imports[module] ??= {})[name] = name === "environ_sizes_get" ? sizes : () => unsupported;
    }
    return imports;
  }

  private heap(): DataView {
    if (this.view.buffer !== this.memory.buffer) this.view = new DataView(this.memory.buffer);
    return this.view;
  }

  private allocate(size: number): number {
    const at = this.calls.malloc(size);
    if (at === 0) throw new RangeError("there is no memory left for the music");
    return at;
  }

  private blank(size: number): DataView {
    new Uint8Array(this.memory.buffer, this.struct, structBytes).fill(0);
    this.heap().setUint32(this.struct, size, true);
    return new DataView(this.memory.buffer, this.struct, size);
  }

  private lend<T>(bytes: Bytes, use: (at: number) => T): T {
    const at = this.allocate(bytes.length + 1);
    new Uint8Array(this.memory.buffer).set(bytes, at);
    this.heap().setUint8(at + bytes.length, 0);
    try {
      return use(at);
    } finally {
      this.calls.free(at);
    }
  }

  private text(at: number): Bytes {
    const bytes = new Uint8Array(this.memory.buffer);
    return bytes.slice(at, bytes.indexOf(0, at));
  }

  private check(result: number): void {
    if (result !== 0) throw new Refusal(this.text(this.calls.attacca_last_error()));
  }

  private receive(call: (out: number) => number): number {
    this.check(call(this.answer));
    return this.heap().getUint32(this.answer, true);
  }

  private receiveText(call: (out: number) => number): Bytes {
    const at = this.receive(call);
    const bytes = this.text(at);
    this.calls.attacca_text_free(at);
    return bytes;
  }
}
