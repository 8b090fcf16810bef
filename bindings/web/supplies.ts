import type { Bytes, Host } from "./instance.js";
import type { Delivery, Opened, Order } from "./messages.js";

/** After this many seconds an order is placed again, and a delivery that was not taken is dropped. */
const patience = 1;

/** The worklet's end of its line to the worker. The engine asks for a thing until it gets it, and then no more. */
export class Supplies implements Host {
  readonly size: number;
  private readonly awaited = new Map<string, { bytes?: Bytes; since: number }>();
  private orders: Order[] = [];
  private now = 0;

  constructor(
    { size, start }: Opened,
    private readonly port: MessagePort,
  ) {
    this.size = size;
    const take = (deliveries: Delivery[]) => {
      for (const [order, bytes] of deliveries) this.awaited.set(String(order), { bytes, since: this.now });
    };
    take(start);
    port.onmessage = ({ data }: MessageEvent<Delivery[]>) => take(data);
  }

  read(offset: number, size: number): Bytes | undefined {
    return this.get([offset, size]);
  }

  decoded(clip: number, first: number, frames: number): Bytes | undefined {
    return this.get([clip, first, frames]);
  }

  /** Sends what has been asked for since the last time. */
  flush(now: number): void {
    if (this.orders.length > 0) {
      this.port.postMessage(this.orders);
      this.orders = [];
    }
    if (Math.floor(now / patience) !== Math.floor(this.now / patience))
      this.awaited.forEach(({ since }, key) => now - since > patience && this.awaited.delete(key));
    this.now = now;
  }

  close(): void {
    this.port.close();
  }

  private get(order: Order): Bytes | undefined {
    const key = String(order);
    const known = this.awaited.get(key);
    if (!known) {
      this.awaited.set(key, { since: this.now });
      this.orders.push(order);
    }
    return known?.bytes;
  }
}
