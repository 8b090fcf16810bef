import type { CoreSettings } from "./core.js";
import { type Bytes, Refusal } from "./instance.js";
import type { Command, MusicEvent } from "./types.js";

// What passes between the page, the worklet and the worker.
// The engine goes as bytes, because a page that is opened from disk cannot hand over a compiled module.
export const processorName = "attacca";

/** From the worklet to the worker: a range of the bank, or frames of a clip. */
export type Order = [offset: number, size: number] | [clip: number, first: number, frames: number];
/** And back. */
export type Delivery = [order: Order, bytes: Bytes];

/** From the page to the worker: an address or the bytes of a bank, and where the worklet's orders will come from. */
export interface Opening {
  wasm: BufferSource;
  bank: string | Bytes;
  port: MessagePort;
}

/** And back: what must be read to open it. */
export interface Opened {
  size: number;
  start: Delivery[];
}

/** From the page to the worklet, which answers each in order. */
export type Request =
  | {
      call: "load";
      wasm: BufferSource;
      bank: Bytes | (Opened & { port: MessagePort });
      settings: CoreSettings;
      commands: Command<Bytes>[];
    }
  | { call: "send" | "restart"; commands: Command<Bytes>[] }
  | { call: "save" | "snapshot" | "close" };

export interface Refused {
  refusal: Bytes | string;
}

/** An event's `time` is on the context's clock. */
export type Notice = { answer?: Bytes } | Refused | { event: MusicEvent<Bytes>; time: number };

export function refusalOf(error: unknown): Refused {
  return { refusal: error instanceof Refusal ? error.reason : error instanceof Error ? error.message : String(error) };
}
