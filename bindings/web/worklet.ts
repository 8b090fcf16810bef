import { type Bytes, Core, Refusal } from "./core.js";
import { type Notice, processorName, type Request } from "./messages.js";

declare const sampleRate: number;
declare const currentFrame: number;
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort };
declare function registerProcessor(name: string, processor: unknown): void;

class Processor extends AudioWorkletProcessor {
  private core?: Core;
  private open = true;
  private rendered = 0;

  constructor() {
    super();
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
    const sides = outputs[0];
    this.core.render(sides[0], sides[1]);
    for (let event; (event = this.core.pollEvent());) {
      this.tell({ event, time: (currentFrame + event.frame - this.rendered) / sampleRate });
    }
    this.rendered += sides[0].length;
    return true;
  }

  private tell(notice: Notice): void {
    this.port.postMessage(notice);
  }

  private obey(request: Request): Bytes | undefined {
    if (request.call === "load") {
      this.core = new Core(request.wasm, request.bank, sampleRate, request.settings);
    } else if (request.call === "close") {
      this.core = undefined;
      this.open = false;
    } else if (!this.core) {
      throw new Error("the music has been closed");
    } else if ("commands" in request) {
      if (request.call === "restart") this.rendered = 0;
      this.core[request.call](request.commands);
    } else {
      return this.core[request.call]();
    }
    return undefined;
  }
}

registerProcessor(processorName, Processor);
