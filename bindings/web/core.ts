import { type Bytes, type Host, hostOf, Instance, Refusal } from "./instance.js";
import * as layouts from "./layouts.js";
import { type Command, commandTypes, type MusicEvent, type Settings } from "./types.js";

export { type Bytes, Refusal };

export type Sides = [left: Float32Array, right: Float32Array];
export type CoreSettings = Omit<Settings, "buses"> & { buses?: Bytes[] };

const noThread = 1;
const noCache = 2;
const withMeters = 4;
const mostFrames = 4096;
const structBytes = Math.max(...Object.values(layouts).map(({ bytes }) => bytes));

/** An engine in WebAssembly, with no thread and no browser. Given a bank's bytes, it holds all of it. */
export class Core {
  private readonly instance: Instance;
  private readonly struct: number;
  private readonly score: number;
  /** The attacca_outputs, the master's first, and where each one's two planes lie. */
  private readonly outputs: number;
  private readonly planes: number[];
  private sides: Sides[] = [];
  private engine = 0;

  constructor(
    wasm: WebAssembly.Module,
    bank: Bytes | Host,
    private readonly rate: number,
    private readonly settings: CoreSettings = {},
  ) {
    const isHost = "read" in bank;
    const instance = (this.instance = new Instance(wasm, isHost ? bank : hostOf(bank)));
    this.struct = instance.allocate(structBytes);
    this.score = instance.open(isHost ? (bank.holding ?? "least") : "all");
    if (!isHost) instance.host = hostOf(new Uint8Array());

    const { buses = [] } = settings;
    const at = layouts.output;
    this.outputs = instance.allocate((1 + buses.length) * at.bytes);
    this.planes = [0, ...buses.map((name) => instance.keep(name))].map((bus, index) => {
      const planes = instance.allocate(8 * mostFrames);
      const output = this.outputs + index * at.bytes;
      instance.heap().setUint32(output + at.bus, bus, true);
      instance.heap().setUint32(output + at.samples, planes, true);
      instance.heap().setUint32(output + at.right, planes + 4 * mostFrames, true);
      return planes;
    });
    this.restart();
    // This changes nothing, but is refused with the cause if there is no such bus.
    this.send(buses.map((name) => ({ type: "unmute", name })));
  }

  restart(): void {
    const { instance } = this;
    const { seed = 0, cacheMegabytes = 64, meters = false } = this.settings;
    const at = layouts.config;
    const config = this.blank(at.bytes);
    config.setUint32(at.rate, this.rate, true);
    config.setBigUint64(at.seed, BigInt(seed), true);
    config.setUint32(at.cacheMegabytes, cacheMegabytes, true);
    config.setUint32(at.flags, noThread | (cacheMegabytes === 0 ? noCache : 0) | (meters ? withMeters : 0), true);
    const fresh = instance.receive((out) => instance.calls.attacca_engine_create(this.struct, this.score, out));
    instance.calls.attacca_engine_destroy(this.engine);
    this.engine = fresh;
    if (!instance.host.decoded) return;
    instance.calls.attacca_web_decode_elsewhere(fresh);
    this.work();
  }

  send(commands: Command<Bytes>[]): void {
    const { instance } = this;
    const none = new Uint8Array();
    const at = layouts.command;
    for (const { type, name = none, player = none, value = type === "mute" ? 1 : 0, fade = 0, frame = 0 } of commands) {
      instance.lend(name, (nameText) =>
        instance.lend(player, (playerText) => {
          const command = this.blank(at.bytes);
          command.setInt32(at.type, Object.hasOwn(commandTypes, type) ? commandTypes[type] : -1, true);
          command.setUint32(at.name, nameText, true);
          command.setFloat64(at.value, value, true);
          command.setFloat64(at.fadeOut, fade, true);
          command.setFloat64(at.fadeIn, fade, true);
          command.setBigInt64(at.frame, BigInt(Math.round(frame)), true);
          command.setUint32(at.player, playerText, true);
          instance.check(instance.calls.attacca_send(this.engine, this.struct));
        }),
      );
    }
  }

  /** What the last command had to fall back on, a line each. */
  warnings(): Bytes {
    return this.instance.text(this.instance.calls.attacca_last_warning());
  }

  /** Takes from the host what the music is about to need. */
  work(): void {
    this.instance.calls.attacca_engine_work(this.engine);
  }

  /** Up to 4,096 frames, of the master and then of each bus in the settings. */
  render(outputs: Sides[]): void {
    const frames = outputs[0]?.[0].length ?? 0;
    if (frames > mostFrames) throw new RangeError(`a block holds up to ${mostFrames} frames`);
    this.instance.calls.attacca_render_buses(this.engine, this.outputs, this.planes.length, frames);
    // Views are emptied when the memory grows.
    if (this.sides[0]?.[0].length !== frames) {
      const view = (at: number) => new Float32Array(this.instance.memory.buffer, at, frames);
      this.sides = this.planes.map((at) => [view(at), view(at + 4 * mostFrames)]);
    }
    for (let index = 0; index < this.sides.length; index++) {
      const rendered = this.sides[index] as Sides;
      outputs[index]?.[0].set(rendered[0]);
      outputs[index]?.[1].set(rendered[1]);
    }
  }

  pollEvent(): MusicEvent<Bytes> | undefined {
    const { instance, struct } = this;
    const at = layouts.event;
    instance.heap().setUint32(struct + at.size, at.bytes, true);
    instance.calls.attacca_poll_event(this.engine, struct);
    const heap = instance.heap();
    const type = heap.getInt32(struct + at.type, true);
    if (type === 0) return undefined;
    return {
      frame: Number(heap.getBigInt64(struct + at.frame, true)),
      name: instance.text(heap.getUint32(struct + at.name, true)),
      player: instance.text(heap.getUint32(struct + at.player, true)),
      bar: heap.getInt32(struct + at.bar, true),
      beat: heap.getInt32(struct + at.beat, true),
      type: instance.text(instance.calls.attacca_event_type_name(type)),
    };
  }

  save(): Bytes {
    return this.instance.receiveText((out) => this.instance.calls.attacca_save(this.engine, out));
  }

  snapshot(): Bytes {
    const { instance } = this;
    const snapshot = instance.receive((out) => instance.calls.attacca_snapshot_take(this.engine, out));
    try {
      return instance.receiveText((out) => instance.calls.attacca_snapshot_describe(snapshot, out));
    } finally {
      instance.calls.attacca_snapshot_free(snapshot);
    }
  }

  private blank(size: number): DataView {
    const { buffer } = this.instance.memory;
    new Uint8Array(buffer, this.struct, structBytes).fill(0);
    this.instance.heap().setUint32(this.struct, size, true);
    return new DataView(buffer, this.struct, size);
  }
}
