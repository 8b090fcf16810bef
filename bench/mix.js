// mix.js BANK SECONDS prints the CPU time, in µs for each second of music, and the memory that WebAssembly added.
import { readFileSync } from "node:fs";

import { Core } from "../build/web/package/core.js";

const [path, seconds] = process.argv.slice(2);
const [memory, began] = [process.memoryUsage.rss(), process.cpuUsage()];
const wasm = new WebAssembly.Module(readFileSync(new URL("../build/web/package/attacca.wasm", import.meta.url)));
const core = new Core(wasm, readFileSync(path), 48000);
const [left, right] = [new Float32Array(128), new Float32Array(128)];
for (let second = 0; second < seconds; second++) {
  core.send([{ type: "state", name: Buffer.from(second % 2 ? "loud" : "soft") }]);
  for (let frame = 0; frame < 48000; frame += 128) core.render(left, right);
}
const { user, system } = process.cpuUsage(began);
const peak = /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
console.log((user + system) / seconds, (1024 * peak - memory) / 2 ** 20);
