// inline_engine.js PACKAGE writes inlined.js there, which holds the engine and the worklet's script.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const at = (name) => join(process.argv[2], name);
const parts = {
  wasmInBase64: readFileSync(at("attacca.wasm"), "base64"),
  workletScript: readFileSync(at("worklet.js"), "utf8"),
};
const lines = Object.entries(parts).map(([name, text]) => `export const ${name} = ${JSON.stringify(text)};\n`);
writeFileSync(at("inlined.js"), lines.join(""));
