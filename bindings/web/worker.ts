import { type Download, download } from "./download.js";
import { type Bytes, Instance } from "./instance.js";
import { type Delivery, type Opened, type Opening, type Order, refusalOf } from "./messages.js";

type Range = [offset: number, size: number];

const pageBytes = 16384;
/** The header, the index and the audio each show what is to be read next. */
const mostRounds = 8;

/** Fetches and decodes what the worklet orders. */
class Supplier {
  private readonly instance: Instance;
  private readonly page: number;
  private score = 0;
  private missed: Range[] = [];
  private taken?: Delivery[];

  constructor(
    wasm: WebAssembly.Module,
    private readonly bank: Download,
  ) {
    const read = (...range: Range) => {
      const bytes = bank.read(...range);
      if (bytes) this.taken?.push([range, bytes.slice()]);
      else this.missed.push(range);
      return bytes;
    };
    this.instance = new Instance(wasm, { size: bank.size, read });
    this.page = this.instance.allocate(pageBytes);
  }

  async open(): Promise<Opened> {
    const start = await this.persist(() => {
      const taken: Delivery[] = (this.taken = []);
      this.score = this.instance.open("least");
      return taken;
    });
    this.taken = undefined;
    this.bank.opened();
    return { size: this.bank.size, start };
  }

  /** Orders for one clip come in the order of their frames, which is the cheapest to decode them in. */
  async fill(orders: Order[], deliver: (deliveries: Delivery[]) => void): Promise<void> {
    const pages: Delivery[] = [];
    for (const order of orders) {
      if (order.length === 2) void this.range(order).then((bytes) => deliver([[order, bytes]]), noMatter);
    }
    for (const order of orders) {
      if (order.length === 3) await this.persist(() => pages.push([order, this.decode(...order)])).catch(noMatter);
    }
    if (pages.length > 0) deliver(pages);
  }

  private async range(range: Range): Promise<Bytes> {
    await this.bank.fetch(...range);
    const bytes = this.bank.read(...range);
    if (!bytes) throw new Error("the bank is cut short");
    return bytes.slice();
  }

  private decode(clip: number, first: number, frames: number): Bytes {
    const size = this.instance.calls.attacca_web_decode(this.score, clip, first, frames, this.page);
    if (size === 0) throw new Error("the bank is damaged");
    return new Uint8Array(this.instance.memory.buffer).slice(this.page, this.page + size);
  }

  /** Tries again for as long as it fails for want of bytes. */
  private async persist<T>(attempt: () => T): Promise<T> {
    for (let round = 1; ; round++) {
      const missed: Range[] = (this.missed = []);
      try {
        return attempt();
      } catch (error) {
        if (missed.length === 0 || round === mostRounds) throw error;
      }
      await Promise.all(missed.map((range) => this.bank.fetch(...range)));
    }
  }
}

/** The worklet orders again whatever does not come. */
const noMatter = () => undefined;
const buffersOf = (deliveries: Delivery[]) => deliveries.map(([, bytes]) => bytes.buffer);

export function runWorker(): void {
  onmessage = async ({ data: { wasm, bank, port } }: MessageEvent<Opening>) => {
    try {
      const supplier = new Supplier(...(await Promise.all([WebAssembly.compile(wasm), download(bank)])));
      const opened = await supplier.open();
      port.onmessage = ({ data }: MessageEvent<Order[]>) =>
        supplier.fill(data, (deliveries) => port.postMessage(deliveries, buffersOf(deliveries)));
      postMessage(opened, { transfer: buffersOf(opened.start) });
    } catch (error) {
      postMessage(refusalOf(error));
    }
  };
}
