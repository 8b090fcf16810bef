/** UTF-8, because a worklet has no TextEncoder. */
export type Bytes = Uint8Array;

/** A call of the C API has failed. */
export class Refusal extends Error {
  constructor(readonly reason: Bytes) {
    super("Attacca refused the call");
  }
}

/** How much of a bank is read as it opens, as in src/assets/bank.hpp. */
const holdings = { all: 1, least: 2, none: 3 };
export type Holding = keyof typeof holdings;

/** Where an instance gets its bank. Neither call can wait, so each gives nothing for what has not arrived. */
export interface Host {
  size: number;
  /** The default is "least", with which a large bank streams. */
  holding?: Holding;
  read(offset: number, size: number): Bytes | undefined;
  /** Without it, the instance decodes for itself. */
  decoded?(clip: number, first: number, frames: number): Bytes | undefined;
}

type Call = (...values: number[]) => number;
/** The build exports the functions that are named here. */
type Calls = Record<
  | "malloc"
  | "free"
  | "_initialize"
  | "attacca_last_error"
  | "attacca_last_warning"
  | "attacca_text_free"
  | "attacca_engine_create"
  | "attacca_engine_destroy"
  | "attacca_engine_work"
  | "attacca_render_buses"
  | "attacca_send"
  | "attacca_save"
  | "attacca_poll_event"
  | "attacca_event_type_name"
  | "attacca_snapshot_take"
  | "attacca_snapshot_describe"
  | "attacca_snapshot_free"
  | "attacca_web_open"
  | "attacca_web_decode"
  | "attacca_web_decode_elsewhere",
  Call
>;

/** The WebAssembly module with its memory, and no browser. */
export class Instance {
  readonly calls: Calls;
  readonly memory: WebAssembly.Memory;
  private readonly answer: number;
  private view = new DataView<ArrayBuffer>(new ArrayBuffer(0));

  constructor(
    wasm: WebAssembly.Module,
    public host: Host,
  ) {
    const { exports } = new WebAssembly.Instance(wasm, this.imports(wasm));
    this.calls = exports as unknown as Calls;
    this.memory = exports.memory as WebAssembly.Memory;
    this.calls._initialize();
    this.answer = this.allocate(4);
  }

  /** Gives the bank's score. */
  open(holding: Holding): number {
    return this.receive((out) => this.calls.attacca_web_open(this.host.size, holdings[holding], out));
  }

  heap(): DataView {
    // A view is emptied when the memory grows.
    if (this.view.buffer.byteLength === 0) this.view = new DataView(this.memory.buffer);
    return this.view;
  }

  allocate(size: number): number {
    const at = this.calls.malloc(size);
    if (at === 0) throw new RangeError("there is no memory left for the music");
    return at;
  }

  /** Copies text in, with its closing zero. */
  keep(bytes: Bytes): number {
    const at = this.allocate(bytes.length + 1);
    this.put(bytes, at);
    this.heap().setUint8(at + bytes.length, 0);
    return at;
  }

  lend<T>(bytes: Bytes, use: (at: number) => T): T {
    const at = this.keep(bytes);
    try {
      return use(at);
    } finally {
      this.calls.free(at);
    }
  }

  text(at: number): Bytes {
    const bytes = new Uint8Array(this.memory.buffer);
    return bytes.slice(at, bytes.indexOf(0, at));
  }

  check(result: number): void {
    if (result !== 0) throw new Refusal(this.text(this.calls.attacca_last_error()));
  }

  receive(call: (out: number) => number): number {
    this.check(call(this.answer));
    return this.heap().getUint32(this.answer, true);
  }

  receiveText(call: (out: number) => number): Bytes {
    const at = this.receive(call);
    const bytes = this.text(at);
    this.calls.attacca_text_free(at);
    return bytes;
  }

  private put(bytes: Bytes | undefined, at: number): number {
    if (bytes) new Uint8Array(this.memory.buffer).set(bytes, at);
    return bytes ? 1 : 0;
  }

  // The C library asks for files and an environment, and is told that there are none.
  private imports(wasm: WebAssembly.Module): WebAssembly.Imports {
    const unsupported = 52;
    const given: Record<string, Call> = {
      read: (offset, size, into) => this.put(this.host.read(offset, size), into),
      decoded: (clip, first, frames, into) => this.put(this.host.decoded?.(clip, first, frames), into),
      environ_sizes_get: (count, bytes) => {
        for (const at of [count, bytes]) this.heap().setUint32(at, 0, true);
        return 0;
      },
      // Only the closing of idle files asks the time, and there are none.
      clock_time_get: (_clock, _precision, at) => {
        this.heap().setFloat64(at, 0, true);
        return 0;
      },
    };
    const imports: Record<string, Record<string, Call>> = {};
    for (const { module, name } of WebAssembly.Module.imports(wasm)) {
      (imports[module] ??= {})[name] = given[name] ?? (() => unsupported);
    }
    return imports;
  }
}

export function hostOf(bank: Bytes): Host {
  return {
    size: bank.length,
    read: (offset, size) => (offset + size <= bank.length ? bank.subarray(offset, offset + size) : undefined),
  };
}
