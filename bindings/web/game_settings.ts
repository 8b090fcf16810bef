import type { Command } from "./types.js";

/** For each command that sets something, what it sets. A stop ends a pause. */
const subjects: Partial<Record<Command["type"], string>> = {
  volume: "volume",
  mute: "mute",
  unmute: "mute",
  lowpass: "lowpass",
  highpass: "highpass",
  pause: "pause",
  resume: "pause",
  stop: "pause",
};

/** What a save leaves out because it belongs to the game, kept as the commands that would set it again. */
export class GameSettings {
  private readonly last = new Map<string, Command>();
  private readonly ducks: Command[] = [];

  note(command: Command): void {
    const { type, name, player } = command;
    const held = this.ducks.findIndex((duck) => duck.name === name);
    if (type === "duck") this.ducks.push(command);
    if (type === "unduck" && held >= 0) this.ducks.splice(held, 1);
    if (!subjects[type]) return;
    const key = JSON.stringify([subjects[type], name, player]);
    this.last.delete(key);
    this.last.set(key, { ...command, type: type === "stop" ? "resume" : type, fade: 0 });
  }

  all(): Command[] {
    return [...this.last.values(), ...this.ducks];
  }
}
