import type { Bytes, Core } from "./core.js";
import type { Command } from "./types.js";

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

/** A suspended context renders nothing. Of the settings that a game goes on sending meanwhile, the last of each is enough. */
export class Backlog {
  private unrendered = 0;
  private readonly held = new Map<string, Command<Bytes>>();
  /** The settings whose names the engine has accepted since its queue grew long. */
  private readonly known = new Set<string>();

  constructor(private readonly core: Core) {}

  send(command: Command<Bytes>): void {
    if (++this.unrendered <= mostUnrendered) return this.core.send([command]);
    const { type, name, player, frame } = command;
    const key = `${type.replace("un", "")} ${name} ${player}`;
    const isSetting = !frame && settings.has(type);
    if (isSetting && this.known.has(key)) {
      this.held.delete(key);
      this.held.set(key, command);
      return;
    }
    // Nothing overtakes what was sent before it.
    this.flush();
    this.core.send([command]);
    if (isSetting) this.known.add(key);
  }

  flush(): void {
    for (const command of this.held.values()) {
      try {
        this.core.send([command]);
      } catch {
        console.error(`Attacca refused a '${command.type}' that was sent while the context was suspended.`);
      }
    }
    this.held.clear();
  }

  /** To be called before each block. */
  release(): void {
    if (this.unrendered > mostUnrendered) {
      this.flush();
      this.known.clear();
    }
    this.unrendered = 0;
  }
}
