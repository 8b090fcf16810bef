// mix.js BANK SECONDS prints the CPU time, in µs for each second of music, and the memory that WebAssembly added.
// The bank streams, as it does in a page, but one thread does the worker's job too.
import { fstatSync, openSync, readFileSync, readSync } from "node:fs";

import { Core } from "../build/web/package/core.js";

const [path, seconds] = process.argv.slice(2);
const [memory, began] = [process.memoryUsage.rss(), process.cpuUsage()];
const wasm = new WebAssembly.Module(readFileSync(new URL("../build/web/package/attacca.wasm", import.meta.url)));
const file = openSync(path);
const room = new Uint8Array(1 << 22);
const read = (offset, size) => room.subarray(0, readSync(file, room, 0, size, offset));
const core = new Core(wasm, { size: fstatSync(file).size, read }, 48000);
const outputs = [[new Float32Array(128), new Float32Array(128)]];
for (let second = 0; second < seconds; second++) {
  core.send([{ type: "state", name: Buffer.from(second % 2 ? "loud" : "soft") }]);
  for (let frame = 0; frame < 48000; frame += 128) {
    if (frame % 512 === 0) core.work();
    core.render(outputs);
  }
}
const { user, system } = process.cpuUsage(began);
const peak = /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
console.log((user + system) / seconds, (1024 * peak - memory) / 2 ** 20);
