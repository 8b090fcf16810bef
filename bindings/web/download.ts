import { type Bytes, type Host, hostOf } from "./instance.js";

/** A bank that is on its way. */
export interface Download extends Host {
  /** Resolves when `read` can give the range. */
  fetch(offset: number, size: number): Promise<void>;
  /** Says that what has been read so far was all that opening the bank takes. */
  opened(): void;
}

const blockBytes = 32768;
/** Blocks that are fetched beyond those that are needed, since a network is slower to answer than a disk. */
const blocksAhead = 4;
const mostBlocks = 256;

/** As the header at its start gives it. */
export const bankSize = (start: Bytes) => Number(new DataView(start.buffer, start.byteOffset).getBigUint64(16, true));

export async function fetched(address: string | URL, range?: [first: number, end: number]): Promise<Response> {
  // The browser's cache would have requests for one address wait for each other.
  const options: RequestInit = range
    ? { headers: { Range: `bytes=${range[0]}-${range[1] - 1}` }, cache: "no-store" }
    : {};
  const response = await fetch(address, options);
  if (!response.ok) throw new Error(`cannot fetch ${address}: ${response.status}`);
  return response;
}

export const bytesOf = async (response: Response) => new Uint8Array(await response.arrayBuffer());

/** Keeps the blocks that were used last. */
class Ranges implements Download {
  readonly size: number;
  private readonly blocks = new Map<number, Bytes>();
  private readonly coming = new Map<number, Promise<void>>();
  private playing = false;

  constructor(
    private readonly address: string,
    start: Bytes,
  ) {
    const isWhole = start.length < blockBytes;
    this.size = isWhole ? start.length : bankSize(start);
    this.blocks.set(0, start);
  }

  opened(): void {
    this.playing = true;
  }

  read(offset: number, size: number): Bytes | undefined {
    const bytes = new Uint8Array(size);
    for (let at = offset; at < offset + size;) {
      const number = Math.floor(at / blockBytes);
      const block = this.blocks.get(number);
      const part = block?.subarray(at % blockBytes, offset + size - number * blockBytes);
      if (!block || !part?.length) return undefined;
      this.blocks.delete(number);
      this.blocks.set(number, block);
      bytes.set(part, at - offset);
      at += part.length;
    }
    return bytes;
  }

  async fetch(offset: number, size: number): Promise<void> {
    const blockAfter = (end: number) => Math.ceil(Math.min(end, this.size) / blockBytes);
    const [first, end] = [Math.floor(offset / blockBytes), blockAfter(offset + size)];
    const lacks = (number: number) => !this.blocks.has(number) && !this.coming.has(number);
    const soon = this.playing ? blockAfter(offset + size + blocksAhead * blockBytes) : end;
    const later = this.playing ? blockAfter(offset + size + 2 * blocksAhead * blockBytes) : end;
    for (let from = first; from < soon; from++) {
      let to = from;
      // What is needed now does not wait for what is not.
      while (to < (from < end ? end : later) && lacks(to)) to++;
      if (to > from) this.request(from, to);
    }
    await Promise.all(Array.from({ length: end - first }, (_, index) => this.coming.get(first + index)));
  }

  private request(first: number, end: number): void {
    const numbers = Array.from({ length: end - first }, (_, index) => first + index);
    const coming = this.load(first, end).finally(() => numbers.forEach((number) => this.coming.delete(number)));
    coming.catch(() => undefined);
    for (const number of numbers) this.coming.set(number, coming);
  }

  private async load(first: number, end: number): Promise<void> {
    const response = await fetched(this.address, [first * blockBytes, Math.min(end * blockBytes, this.size)]);
    if (response.status !== 206) throw new Error(`${this.address} has stopped answering range requests`);
    const bytes = await bytesOf(response);
    for (let at = 0; at < bytes.length; at += blockBytes)
      this.blocks.set(first + at / blockBytes, bytes.slice(at, at + blockBytes));
    for (const number of this.blocks.keys()) {
      if (!this.playing || this.blocks.size <= mostBlocks) break;
      this.blocks.delete(number);
    }
  }
}

/** A server that takes no range requests sends all of it. */
export async function download(bank: string | Bytes): Promise<Download> {
  if (typeof bank !== "string") return { ...hostOf(bank), fetch: async () => undefined, opened: () => undefined };
  const response = await fetched(bank, [0, blockBytes]);
  const bytes = await bytesOf(response);
  return response.status === 206 ? new Ranges(bank, bytes) : download(bytes);
}
