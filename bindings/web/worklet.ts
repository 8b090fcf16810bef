import { type Bytes, Core, Refusal } from "./core.js";
import { type Notice, processorName, type Request } from "./messages.js";
import type { Command } from "./types.js";

declare const sampleRate: number;
declare const currentFrame: number;
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort };
declare function registerProcessor(name: string, processor: unknown): void;

// Half of the engine's queue.
const mostUnrendered = 1024;
const settings = new Set([
  "state",
  "set",
  "tag",
  "untag",
  "key",
  "volume",
  "mute",
  "unmute",
  "lowpass",
  "highpass",
  "speed",
]);

class Processor extends AudioWorkletProcessor {
  private core?: Core;
  private open = true;
  private rendered = 0;
  private unrendered = 0;
  private readonly held = new Map<string, Command<Bytes>>();

  constructor() {
    super();
    this.port.onmessageerror = () => this.tell({ refusal: "the worklet could not be given the request" });
    this.port.onmessage = ({ data }: MessageEvent<Request>) => {
      try {
        this.tell({ answer: this.obey(data) });
      } catch (error) {
        this.tell({ refusal: error instanceof Refusal ? error.reason : String(error) });
      }
    };
  }

  process(_inputs: unknown, outputs: [[Float32Array, Float32Array]]): boolean {
    if (!this.core) return this.open;
    if (this.unrendered > 0) this.release(this.core);
    const sides = outputs[0];
    this.core.render(sides[0], sides[1]);
    for (let event; (event = this.core.pollEvent());) {
      this.tell({ event, time: (currentFrame + event.frame - this.rendered) / sampleRate });
    }
    this.rendered += sides[0].length;
    return true;
  }

  // A suspended context renders nothing. Of the settings that a game goes on sending meanwhile, the last of each is enough.
  private send(core: Core, command: Command<Bytes>): void {
    const { type, name, player, frame } = command;
    if (++this.unrendered <= mostUnrendered || frame || !settings.has(type)) return core.send([command]);
    const key = `${type.replace("un", "")} ${name} ${player}`;
    // It goes to the back, so that the last state of each player is the last to be asked for.
    this.held.delete(key);
    this.held.set(key, command);
  }

  private release(core: Core): void {
    for (const command of this.held.values()) {
      try {
        core.send([command]);
      } catch (error) {
        console.error("Attacca:", error instanceof Refusal ? String.fromCharCode(...error.reason) : error);
      }
    }
    this.held.clear();
    this.unrendered = 0;
  }

  private tell(notice: Notice): void {
    this.port.postMessage(notice);
  }

  private obey(request: Request): Bytes | undefined {
    if (request.call === "load") {
      this.core = new Core(new WebAssembly.Module(request.wasm), request.bank, sampleRate, request.settings);
    } else if (request.call === "close") {
      this.core = undefined;
      this.open = false;
    } else if (!this.core) {
      throw new Error("the music has been closed");
    } else if ("commands" in request) {
      if (request.call === "restart") {
        this.core.restart();
        this.held.clear();
        this.rendered = this.unrendered = 0;
      }
      for (const command of request.commands) this.send(this.core, command);
      return this.core.warnings();
    } else {
      return this.core[request.call]();
    }
    return undefined;
  }
}

registerProcessor(processorName, Processor);
