/** In the order of attacca_command_type. Playing a file is left out, because the web has no files. */
export const commandTypes = [
  "state",
  "stop",
  "set",
  "tag",
  "untag",
  "event",
  "stinger",
  "seek",
  "forget",
  "duck",
  "unduck",
  "key",
  "volume",
  "mute",
  "lowpass",
  "pause",
  "resume",
  "restore",
] as const;

/** As a line of a cue file. */
export interface Command<Text = string> {
  type: (typeof commandTypes)[number];
  name?: Text;
  value?: number;
  /** Seconds. */
  fade?: number;
  /** The frame on which it takes effect. The default is the first of the next block. */
  frame?: number;
}

export interface MusicEvent<Text = string> {
  /** "state", "segment", "loop", "bar", "beat", "marker", "stinger", "layer_added", "layer_removed", "end" or "stop". */
  type: Text;
  name: Text;
  frame: number;
  bar: number;
  beat: number;
}

/** What attacca_snapshot_describe gives. */
export interface Snapshot {
  frame: number;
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
  active_layers: string[];
  tags: string[];
  parameters: Record<string, number>;
  /** Empty without the `meters` option. */
  peaks: Record<string, number>;
}

export interface Settings {
  /** Decides every random choice. */
  seed?: number;
  /** The budget for decoded audio. The default is 64. */
  cacheMegabytes?: number;
  /** Measures each stem's peak for the snapshot. */
  meters?: boolean;
}
