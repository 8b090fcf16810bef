// What the Godot add-on calls through JavaScriptBridge, which passes only numbers and text, and cannot wait.
import { wasmInBase64, workletScript } from "attacca/inlined";

import { GameSettings } from "./game_settings.js";
import { Music, type MusicEvent } from "./index.js";
import { Shadow } from "./shadow.js";
import { type Command, commandTypes, type Snapshot } from "./types.js";

const bytesIn = (base64: string) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
const wasm = bytesIn(wasmInBase64);
const compiled = new WebAssembly.Module(wasm);
const worklet = URL.createObjectURL(new Blob([workletScript], { type: "text/javascript" }));
const context = new AudioContext();
const words = new Map(Object.entries(commandTypes).map(([word, number]) => [number, word as Command["type"]]));
const noMatter = () => undefined;

/** In seconds: how a level follows the game, and how one score gives way to the next. */
const smoothing = 0.015;
const handover = 0.1;

/** One playback. Its frames are those of the context, so that they run on when its score or its routes change. */
export class Engine {
  private bank = "";
  private index = new Uint8Array();
  private buses: string[] = [];
  private shadow!: Shadow;
  private music?: Music;
  /** It is set while a worklet is starting, and the one before plays on. */
  private coming?: object;
  /** What that worklet is to go on from, and the commands that wait for it. */
  private saved?: string;
  private delayed: Command[] = [];
  private held = false;
  private heard!: Snapshot;
  /** The context's frame on which the music's first was rendered. Only an event tells it. */
  private origin = 0;
  private asking = false;
  private readonly settings = new GameSettings();
  private readonly levels = new Map<string, GainNode>();
  private events: MusicEvent[] = [];
  private errors: string[] = [];
  private warnings = "";

  private readonly seed: bigint;

  /** The seed is text, because it has 64 bits. */
  constructor(seed: string) {
    this.seed = BigInt(seed);
  }

  rate(): number {
    return context.sampleRate;
  }

  /** The frame that is leaving the speakers. */
  heardFrame(): number {
    const { contextTime = 0, performanceTime = 0 } = context.getOutputTimestamp();
    const since = context.state === "running" && performanceTime > 0 ? (performance.now() - performanceTime) / 1000 : 0;
    return Math.round(Math.min(contextTime + since, context.currentTime) * context.sampleRate);
  }

  /** `address` is the bank's, and `index` is its start, in Base64. */
  setScore(address: string, index: string): void {
    [this.bank, this.index] = [address, bytesIn(index)];
    void this.start();
  }

  /** A list of buses, as JSON. */
  route(buses: string): void {
    if (buses === JSON.stringify(this.buses)) return;
    this.buses = JSON.parse(buses) as string[];
    void this.start();
  }

  /** Gives the cause if it is refused. The arguments come as JSON, since Godot would round a number to 32 bits. */
  send(json: string): string {
    const [type, name, value, fade, player] = JSON.parse(json) as [number, string, number, number, string];
    const command = { type: words.get(type), name, value, fade, player } as Command;
    try {
      this.warnings = this.shadow.send(command);
    } catch (error) {
      return (error as Error).message;
    }
    if (this.coming) {
      this.delayed.push(command);
    } else {
      this.settings.note(command);
      this.music?.send(command).catch((error: Error) => this.errors.push(error.message));
    }
    return "";
  }

  lastWarnings(): string {
    return this.warnings;
  }

  save(): string {
    return this.shadow.save();
  }

  /** The last snapshot, with the states that have been asked for since. */
  describe(): string {
    if (this.shadow.waiting.length === 0) return JSON.stringify(this.heard);
    const players = this.shadow.snapshot().players.map((coming) => {
      const heard = this.heard.players.find(({ player }) => player === coming.player) ?? coming;
      const { requested_state } = coming;
      const pending_state = requested_state === heard.state ? "" : requested_state;
      return requested_state === heard.requested_state
        ? heard
        : { ...heard, requested_state, pending_state, pending_frame: -1 };
    });
    return JSON.stringify({ ...this.heard, players });
  }

  /** To be called once a frame. It gives the events and the errors since the last time. */
  poll(): string {
    void this.ask();
    const news = JSON.stringify({ events: this.events, errors: this.errors });
    [this.events, this.errors] = [[], []];
    return news;
  }

  /** The master's name is empty. */
  setLevel(bus: string, level: number): void {
    const { gain } = this.levelOf(bus);
    if (this.music) gain.setTargetAtTime(level, context.currentTime, smoothing);
    else gain.value = level;
  }

  /** Holds the music while Godot's player is paused, which is apart from the game's own pauses. */
  hold(held: boolean): void {
    if (held === this.held) return;
    this.held = held;
    const pauses = this.settings.all().filter(({ type }) => type === "pause" || type === "resume");
    this.music?.send({ type: held ? "pause" : "resume" }, ...(held ? [] : pauses)).catch(noMatter);
  }

  close(): void {
    this.coming = undefined;
    this.dismiss();
    setTimeout(() => this.levels.forEach((level) => level.disconnect()), 4000 * handover);
  }

  private levelOf(bus: string): GainNode {
    if (!this.levels.has(bus)) {
      const level = new GainNode(context, { gain: 0 });
      level.connect(context.destination);
      this.levels.set(bus, level);
    }
    return this.levels.get(bus) as GainNode;
  }

  /** Makes a shadow whose waiting commands are all that a new worklet needs. */
  private prepare(): void {
    this.shadow = new Shadow(compiled, this.index, context.sampleRate, this.seed);
    this.heard ??= this.shadow.snapshot();
    const before: Command[] = this.saved ? [{ type: "restore", name: this.saved }, ...this.settings.all()] : [];
    for (const command of [...before, ...this.delayed]) {
      try {
        this.shadow.send(command);
      } catch {
        // The new score lacks what it names.
      }
    }
  }

  private async start(): Promise<void> {
    if (this.music && !this.coming) this.saved = this.shadow.save();
    const turn = (this.coming = {});
    try {
      this.prepare();
      // The game's other calls of this frame may ask for another.
      await new Promise((resolve) => setTimeout(resolve));
      if (turn !== this.coming) return;
      const { seed, buses } = this;
      const music = await Music.create(context, this.bank, {
        wasm,
        worklet,
        seed,
        buses,
        commands: [{ type: "pause" }],
      });
      // The music before has moved on while the bank was opened.
      const saved = await this.music?.save();
      if (turn !== this.coming) return await music.close();
      this.saved = saved;
      if (saved) this.prepare();
      this.takeOver(music);
    } catch (error) {
      this.errors.push((error as Error).message);
      if (turn === this.coming) this.takeOver();
    }
  }

  private takeOver(music?: Music): void {
    this.dismiss();
    for (const command of this.delayed.splice(0)) this.settings.note(command);
    [this.music, this.coming, this.origin] = [music, undefined, NaN];
    if (!music) return;
    for (const bus of ["", ...this.buses]) music.connect(this.levelOf(bus), bus || "master");
    music.onEvent = ({ time, ...event }) => {
      this.origin = Math.round(time * context.sampleRate) - event.frame;
      this.events.push({ ...event, frame: this.origin + event.frame });
    };
    const hold: Command[] = this.held ? [{ type: "pause" }] : [];
    music
      .send({ type: "resume" }, ...this.shadow.waiting, ...hold)
      .catch((error: Error) => this.errors.push(error.message));
  }

  private dismiss(): void {
    const { music } = this;
    if (!music) return;
    this.music = music.onEvent = undefined;
    music.pause(handover).catch(noMatter);
    setTimeout(() => void music.close(), 3000 * handover);
  }

  private async ask(): Promise<void> {
    const { music } = this;
    // With a bank that has failed to open, the shadow is all that there is.
    if (!music && !this.coming) this.shadow.confirm(this.shadow.save(), Infinity);
    // A question would keep a suspended worklet from thinning out the commands that wait.
    if (!music || this.coming || this.asking || context.state !== "running") return;
    this.asking = true;
    const commands = this.shadow.waiting.length;
    const answers = await Promise.all([music.snapshot(), music.save()]).catch(noMatter);
    this.asking = false;
    if (!answers || this.coming || music !== this.music) return;
    const [snapshot, saved] = answers;
    const origin = Number.isNaN(this.origin)
      ? Math.round(context.currentTime * context.sampleRate) - snapshot.frame
      : this.origin;
    for (const place of [snapshot, ...snapshot.players]) {
      place.frame += origin;
      if (place.pending_frame >= 0) place.pending_frame += origin;
    }
    this.heard = snapshot;
    this.shadow.confirm(saved, commands);
  }
}
