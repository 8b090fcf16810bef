import { wakeOnGestures } from "../bindings/web/waking.js";
import { sleep } from "./model.js";

/** How much is kept in hand, in seconds. */
const lead = 0.15;

/** Plays the music that the program renders, where that has no sound device of its own. */
export class Speaker {
  /** A page that was opened later has taken the music over. */
  replaced = false;
  private readonly context: AudioContext;
  private readonly number = Date.now();
  /** The frame of the context on which the next block is to start. */
  private next = 0;

  constructor(rate: number) {
    this.context = new AudioContext({ sampleRate: rate, latencyHint: "playback" });
    wakeOnGestures(this.context);
    void this.run();
  }

  get awaitsGesture(): boolean {
    return this.context.state !== "running";
  }

  private async run(): Promise<void> {
    const { context } = this;
    while (!this.replaced) {
      if (this.awaitsGesture || this.next / context.sampleRate > context.currentTime + lead) await sleep(10);
      else await this.playBlock().catch(() => sleep(500));
    }
  }

  private async playBlock(): Promise<void> {
    const { context } = this;
    const samples = new Float32Array(await (await fetch(`audio?of=${this.number}`)).arrayBuffer());
    this.replaced = samples.length === 0;
    if (this.replaced) return;
    const buffer = context.createBuffer(2, samples.length / 2, context.sampleRate);
    for (const side of [0, 1])
      buffer.copyToChannel(
        samples.filter((_, index) => index % 2 === side),
        side,
      );
    if (this.next / context.sampleRate < context.currentTime)
      this.next = Math.round((context.currentTime + lead / 2) * context.sampleRate);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.next / context.sampleRate);
    this.next += buffer.length;
  }
}
