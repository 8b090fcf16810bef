import { Core, Refusal, type Sides } from "./core.js";
import { bankSize } from "./download.js";
import { decoded, encoded } from "./encoding.js";
import { type Bytes, hostOf } from "./instance.js";
import type { Command, Snapshot } from "./types.js";

/** Long enough for a restore to fade out and take effect. */
const silence: Sides[] = [[new Float32Array(1024), new Float32Array(1024)]];
const mostUnrendered = 512;

/**
 * An engine with no audio, on the page's thread, for a game that cannot wait for the worklet. It refuses what the
 * worklet will refuse, and says where that will be once it has obeyed the commands that are on their way.
 */
export class Shadow {
  private readonly core: Core;
  private unrendered = 0;
  /** What the worklet last saved, and the commands that it had not had by then. */
  private saved: string;
  private readonly unconfirmed: Command[] = [];
  private isCurrent = true;

  /** `index` is the start of a bank, up to its audio. */
  constructor(wasm: WebAssembly.Module, index: Bytes, rate: number, seed: bigint) {
    this.core = new Core(wasm, { ...hostOf(index), size: bankSize(index), holding: "none" }, rate, {
      seed,
      cacheMegabytes: 0,
    });
    this.saved = decoded(this.core.save());
  }

  get waiting(): readonly Command[] {
    return this.unconfirmed;
  }

  /** Throws the cause if it is refused, and otherwise gives its warnings. */
  send(command: Command): string {
    try {
      this.obey(command);
    } catch (error) {
      throw error instanceof Refusal ? new Error(decoded(error.reason)) : error;
    }
    this.unconfirmed.push(command);
    return decoded(this.core.warnings());
  }

  /** The worklet has saved this after so many of the waiting commands. */
  confirm(saved: string, commands: number): void {
    this.saved = saved;
    this.unconfirmed.splice(0, commands);
    this.isCurrent = false;
  }

  save(): string {
    return this.unconfirmed.length > 0 ? decoded(this.current().save()) : this.saved;
  }

  snapshot(): Snapshot {
    return JSON.parse(decoded(this.current().snapshot())) as Snapshot;
  }

  private current(): Core {
    if (this.isCurrent) return this.core;
    this.render();
    for (const command of [{ type: "restore", name: this.saved } as const, ...this.unconfirmed]) this.obey(command);
    this.isCurrent = true;
    return this.core;
  }

  private obey(command: Command): void {
    if (++this.unrendered > mostUnrendered) this.render();
    this.core.send([encoded(command)]);
  }

  /** This empties the engine's queue. */
  private render(): void {
    this.core.render(silence);
    this.unrendered = 0;
  }
}
