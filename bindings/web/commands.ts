import type { Command } from "./types.js";

/** A method for each command of interface/commands.toml. */
export abstract class Commands {
  abstract send(...commands: Command[]): Promise<void>;
  protected abstract sendAndReport(...commands: Command[]): Promise<string[]>;

  // Written by scripts/generate: commands
  /** Asks for a state. Asking for the current one cancels a pending change and does nothing else. */
  setState(state: string): Promise<void> {
    return this.send({ type: "state", name: state });
  }

  /**
   * Fades out everything, stingers and tails too, and leaves no state and no pushes. It ends a pause. With no
   * player it acts on all.
   */
  stop(fade = 0, player?: string): Promise<void> {
    return this.send({ type: "stop", fade, player });
  }

  /** Sets a parameter. The value is clamped to its range. */
  setParameter(parameter: string, value: number): Promise<void> {
    return this.send({ type: "set", name: parameter, value });
  }

  /**
   * Sets a tag, which need not be one that the score uses. Up to 256 can be set at once. With `present` false it
   * undoes that.
   */
  setTag(tag: string, present = true): Promise<void> {
    return this.send({ type: present ? "tag" : "untag", name: tag });
  }

  /** Tells the score's rules what has happened in the game. */
  postEvent(name: string): Promise<void> {
    return this.send({ type: "event", name });
  }

  /** Plays a stinger at its next sync point. */
  triggerStinger(stinger: string): Promise<void> {
    return this.send({ type: "stinger", name: stinger });
  }

  /**
   * Jumps within the segment, to a marker or a position such as "12.5 s" or "bar 5 beat 2". A position past the end
   * goes round a loop, and ends any other piece. With no player it acts on main.
   */
  seek(position: string | number, player?: string): Promise<void> {
    return this.send({ type: "seek", name: position, player });
  }

  /** Forgets where a state's music was left, so that it resumes from its start. With no state, it forgets all. */
  forget(state?: string): Promise<void> {
    return this.send({ type: "forget", name: state });
  }

  /** Turns a duck on. Ducks are counted, so the bus comes back up after as many unducks. */
  duck(duck: string): Promise<void> {
    return this.send({ type: "duck", name: duck });
  }

  /** Takes back one duck. */
  unduck(duck: string): Promise<void> {
    return this.send({ type: "unduck", name: duck });
  }

  /**
   * Side-chains a duck from the game's own signal. Pass its recent peak, from 0 to 1, more often than the duck's
   * hold.
   */
  keyDuck(duck: string, peak: number): Promise<void> {
    return this.send({ type: "key", name: duck, value: peak });
  }

  /** Sets the listener's volume for a bus, up to +24 dB; -60 or less is off. It adds to the bus's gain and ducks. */
  setVolume(bus: string, db: number, fade = 0): Promise<void> {
    return this.send({ type: "volume", name: bus, value: db, fade });
  }

  /** Mutes a bus, and keeps its volume for later. With `muted` false it undoes that. */
  setMute(bus: string, muted = true, fade = 0): Promise<void> {
    return this.send({ type: muted ? "mute" : "unmute", name: bus, fade });
  }

  /** Moves a bus's low-pass, from 20 Hz up; 20,000 or more is off. */
  setLowpass(bus: string, hertz: number, glide = 0): Promise<void> {
    return this.send({ type: "lowpass", name: bus, value: hertz, fade: glide });
  }

  /**
   * Fades out, then holds the music and its timers. Commands sent meanwhile are heard on resuming. With no player
   * it acts on all.
   */
  pause(fade = 0, player?: string): Promise<void> {
    return this.send({ type: "pause", fade, player });
  }

  /** Goes on from a pause. With no player it acts on all. */
  resume(fade = 0, player?: string): Promise<void> {
    return this.send({ type: "resume", fade, player });
  }

  /**
   * Goes on from a saved state, after a 4 ms ramp out and another in. What the score no longer has falls back, with
   * a warning. It gives those warnings.
   */
  restore(saved: string): Promise<string[]> {
    return this.sendAndReport({ type: "restore", name: saved });
  }

  /** Drops every command that is still waiting for a later frame. */
  cancelScheduled(): Promise<void> {
    return this.send({ type: "cancel" });
  }

  /** Asks for a state, and keeps what was asked for before. Pushes of one state are counted. */
  pushState(state: string): Promise<void> {
    return this.send({ type: "push", name: state });
  }

  /**
   * Takes back one push: that state's, wherever it lies, or else the latest. With none, nothing happens. With no
   * player it acts on main.
   */
  popState(state?: string, player?: string): Promise<void> {
    return this.send({ type: "pop", name: state, player });
  }

  /** Plays faster or slower, like tape, from 0.25 to 4 times. With no player it acts on all. */
  setSpeed(ratio: number, glide = 0, player?: string): Promise<void> {
    return this.send({ type: "speed", value: ratio, fade: glide, player });
  }

  /** Moves a playlist to its next item at once, over its crossfade if it has one. With no player it acts on main. */
  skip(player?: string): Promise<void> {
    return this.send({ type: "skip", player });
  }

  /**
   * Restarts a playlist's item, or goes to the one before if this one began less than 3 s ago. With no player it
   * acts on main.
   */
  previous(player?: string): Promise<void> {
    return this.send({ type: "previous", player });
  }

  /** Moves a bus's high-pass, up to 20,000 Hz; 20 or less is off. */
  setHighpass(bus: string, hertz: number, glide = 0): Promise<void> {
    return this.send({ type: "highpass", name: bus, value: hertz, fade: glide });
  }
  // End of generated text.
}
