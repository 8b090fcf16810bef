// replay.js BANK CUES FRAMES, as replay.cpp does, on the WebAssembly engine.
import { readFileSync } from "node:fs";

import { Core } from "../../build/web/package/core.js";

const [bank, cues, frames] = process.argv.slice(2);
const wasm = new WebAssembly.Module(readFileSync(new URL("../../build/web/package/attacca.wasm", import.meta.url)));
const core = new Core(wasm, readFileSync(bank), 48000);
for (const line of readFileSync(cues, "utf8").trim().split("\n")) {
  const [frame, type, name, value = 0] = line.split(" ");
  core.send([{ frame: +frame.slice(1), type, name: Buffer.from(name), value: +value }]);
}
const samples = new Float32Array(2 * frames);
const sides = [new Float32Array(125), new Float32Array(125)];
for (let first = 0; first < frames; first += 125) {
  core.render([sides]);
  sides.forEach((side, channel) => side.forEach((sample, frame) => (samples[2 * (first + frame) + channel] = sample)));
}
process.stdout.write(new Uint8Array(samples.buffer));
for (let event; (event = core.pollEvent());)
  console.error(`${event.frame} ${Buffer.from(event.type)} ${Buffer.from(event.name)}`);
