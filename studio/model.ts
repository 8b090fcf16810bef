import type { Command, Snapshot } from "../bindings/web/types.js";

export type { Command, Snapshot };

export interface Condition {
  [key: string]: string[] | [number, number] | Condition[];
}

export interface Part {
  stem: string;
  file: string;
  seconds: number;
  repeats: number;
  rings: boolean;
  variations: number;
}

export interface Segment {
  name: string;
  seconds: number;
  loops: boolean;
  pickup: number;
  loop_start: number;
  bars: number[];
  markers: { name: string; seconds: number }[];
  parts: Part[];
}

export interface State {
  name: string;
  play: string | null;
  player: string;
  stems: Record<string, { level: number | null; layers: string[] }>;
}

export interface Rule {
  line: number;
  from: string[];
  to: string | null;
  push: string | null;
  pop: string | null;
  stinger: string | null;
  player: string;
  on: string | null;
  after: string | null;
  when: Condition;
  quiet: string | null;
  quiet_for: string | null;
}

export interface Parameter {
  name: string;
  range: [number, number];
  default: number;
}

/** As `attacca check --json` prints it. */
export interface Contract {
  start: string | null;
  stems: string[];
  segments: Segment[];
  states: State[];
  players: { name: string }[];
  playlists: string[];
  parameters: Parameter[];
  tags: string[];
  events: string[];
  stingers: string[];
  ducks: string[];
  layers: { id: string; stem: string; when: Condition }[];
  rules: Rule[];
}

export interface Model {
  title: string;
  rate: number;
  contract: Contract;
}

export interface Status {
  music: Snapshot;
  /** It rises with each reload. */
  edition: number;
  /** The errors and warnings of the last load, and whether it was refused. */
  report?: string;
  refused?: boolean;
  audible?: boolean;
  awaitsGesture?: boolean;
  playsElsewhere?: boolean;
  recording?: boolean;
  /** The length of the last recording. */
  take?: number;
}

export interface Audit {
  findings: {
    file: string;
    kind: string;
    severity: string;
    message: string;
    advice: string;
    line: number;
    playable: boolean;
  }[];
  states: { name: string; lufs: number | null; true_peak: number | null }[];
}

/** What only the program can do. */
export interface Workshop {
  audit(): Promise<Audit>;
  record(commands: Command[]): Promise<void>;
  stopRecording(): Promise<void>;
}

/** Where the engine is: in the program that serves the page, or in the page itself. */
export interface Backend {
  model(): Promise<Model>;
  status(): Promise<Status>;
  /** Heights from 0 to 100. */
  waveform(file: string): Promise<number[]>;
  send(commands: Command[]): Promise<void>;
  restart(commands: Command[]): Promise<void>;
  workshop?: Workshop;
}

/** A table's own entry. A score may call a stem "constructor". */
export function entry<T>(table: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** Music that waits for the browser to allow sound shows as paused. */
export function awaiting(status: Status, awaitsGesture: boolean): Status {
  const held = <T extends { paused: boolean }>(it: T) => ({ ...it, paused: it.paused || awaitsGesture });
  return { ...status, music: { ...held(status.music), players: status.music.players.map(held) }, awaitsGesture };
}

export const sleep = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
