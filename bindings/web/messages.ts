import type { Bytes } from "./core.js";
import type { Command, MusicEvent, Settings } from "./types.js";

// What passes between the page and the worklet. Each request is answered, in order.
// The engine goes as bytes, because a page that is opened from disk cannot hand over a compiled module.
export const processorName = "attacca";

export type Request =
  | { call: "load"; wasm: BufferSource; bank: Bytes; settings: Settings }
  | { call: "send" | "restart"; commands: Command<Bytes>[] }
  | { call: "save" | "snapshot" | "close" };

/** An event's `time` is on the context's clock. */
export type Notice = { answer?: Bytes } | { refusal: Bytes | string } | { event: MusicEvent<Bytes>; time: number };
