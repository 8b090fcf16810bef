import { Backlog } from "./backlog.js";
import { type Bytes, Core, type Sides } from "./core.js";
import { type Notice, processorName, refusalOf, type Request } from "./messages.js";
import { Supplies } from "./supplies.js";

declare const sampleRate: number;
declare const currentFrame: number;
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort };
declare function registerProcessor(name: string, processor: unknown): void;

/** One engine, from when it has been loaded until it is closed. */
class Playback {
  private readonly core: Core;
  private readonly supplies?: Supplies;
  private backlog: Backlog;
  private rendered = 0;

  constructor({ wasm, bank, settings, commands }: Request & { call: "load" }) {
    const source = "port" in bank ? (this.supplies = new Supplies(bank, bank.port)) : bank;
    this.core = new Core(new WebAssembly.Module(wasm), source, sampleRate, settings);
    this.backlog = new Backlog(this.core);
    this.core.send(commands);
  }

  render(outputs: Sides[], tell: (notice: Notice) => void): void {
    this.backlog.release();
    this.core.render(outputs);
    for (let event; (event = this.core.pollEvent());) {
      tell({ event, time: (currentFrame + event.frame - this.rendered) / sampleRate });
    }
    this.rendered += outputs[0]?.[0].length ?? 0;
    if (!this.supplies) return;
    this.core.work();
    this.supplies.flush(currentFrame / sampleRate);
  }

  obey(request: Exclude<Request, { call: "load" }>): Bytes | undefined {
    if (request.call === "restart") {
      this.core.restart();
      this.backlog = new Backlog(this.core);
      this.rendered = 0;
    }
    if ("commands" in request) {
      for (const command of request.commands) this.backlog.send(command);
      return this.core.warnings();
    }
    if (request.call === "close") return void this.supplies?.close();
    this.backlog.flush();
    return this.core[request.call]();
  }
}

export function runWorklet(): void {
  class Processor extends AudioWorkletProcessor {
    private playback?: Playback;
    private open = true;
    private readonly tell = (notice: Notice) => this.port.postMessage(notice);

    constructor() {
      super();
      this.port.onmessageerror = () => this.tell({ refusal: "the worklet could not be given the request" });
      this.port.onmessage = ({ data }: MessageEvent<Request>) => {
        try {
          this.tell({ answer: this.obey(data) });
        } catch (error) {
          this.tell(refusalOf(error));
        }
      };
    }

    process(_inputs: unknown, outputs: Sides[]): boolean {
      this.playback?.render(outputs, this.tell);
      return this.open;
    }

    private obey(request: Request): Bytes | undefined {
      if (request.call === "load") return void (this.playback = new Playback(request));
      const answer = this.playback?.obey(request);
      if (request.call === "close") [this.playback, this.open] = [undefined, false];
      return answer;
    }
  }
  registerProcessor(processorName, Processor);
}
