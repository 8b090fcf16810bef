// Written by scripts/generate: types
/** Each command's attacca_command_type. Playing a file is left out, because the web has no files. */
export const commandTypes = {
  state: 0,
  stop: 1,
  set: 2,
  tag: 3,
  untag: 4,
  event: 5,
  stinger: 6,
  seek: 7,
  forget: 8,
  duck: 9,
  unduck: 10,
  key: 11,
  volume: 12,
  mute: 13,
  lowpass: 14,
  pause: 15,
  resume: 16,
  restore: 17,
  cancel: 19,
  unmute: 20,
  push: 21,
  pop: 22,
  speed: 23,
  skip: 24,
  previous: 25,
  highpass: 26,
};

/** Those that cannot do without a value. */
export const commandsWithValue: string[] = ["set", "key", "volume", "lowpass", "speed", "highpass"];

export type EventType =
  | "state"
  | "segment"
  | "loop"
  | "bar"
  | "beat"
  | "marker"
  | "stinger"
  | "layer_added"
  | "layer_removed"
  | "end"
  | "stop";
// End of generated text.

/** As a line of a cue file. */
export interface Command<Text = string> {
  type: keyof typeof commandTypes;
  /** For a seek, a number here or in `value` is seconds. */
  name?: Text extends string ? string | number : Text;
  value?: number;
  /** Seconds. */
  fade?: number;
  /** For a command that can act on one player. */
  player?: Text;
  /** The frame on which it takes effect. The default is the first of the next block. */
  frame?: number;
}

export interface MusicEvent<Text = string> {
  type: Text extends string ? EventType : Text;
  name: Text;
  player: Text;
  frame: number;
  bar: number;
  beat: number;
}

/** Where one player is. */
export interface Position {
  frame: number;
  player: string;
  speed: number;
  /** The state that it is heading for or is in, as soon as that has been asked for. */
  requested_state: string;
  paused: boolean;
  state: string;
  segment: string;
  seconds: number;
  bar: number;
  beat: number;
  beats_in_bar: number;
  beat_fraction: number;
  tempo: number;
  pending_state: string;
  /** -1 if nothing is pending. */
  pending_frame: number;
  cause: "game" | "start" | "rule" | "end" | "new_score";
  rule_line: number;
  transition_line: number;
}

/** What attacca_snapshot_describe gives. Its own position is that of the player "main". */
export interface Snapshot extends Position {
  players: Position[];
  /** The states that are pushed, oldest first. */
  pushed: string[];
  /** How many recordings are audible, tails and stingers among them. */
  voices_heard: number;
  active_layers: string[];
  tags: string[];
  parameters: Record<string, number>;
  /** Empty without the `meters` option. */
  peaks: Record<string, number>;
}

export interface Settings {
  /** Decides every random choice. */
  seed?: number | bigint;
  /** The budget for decoded audio. The default is 64. */
  cacheMegabytes?: number;
  /** Measures each stem's peak for the snapshot. */
  meters?: boolean;
  /** Buses to give outputs of their own. Each is left out of its parent. */
  buses?: string[];
}
