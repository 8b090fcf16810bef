// Where the fields of the structs of attacca.h lie in WebAssembly's memory.

// Written by scripts/generate: structs
export const config = { bytes: 32, size: 0, rate: 4, seed: 8, cacheMegabytes: 16, flags: 20, files: 24 };
export const command = {
  bytes: 56,
  size: 0,
  type: 4,
  name: 8,
  value: 16,
  fadeOut: 24,
  fadeIn: 32,
  frame: 40,
  player: 48,
};
export const event = { bytes: 32, size: 0, type: 4, frame: 8, name: 16, bar: 20, beat: 24, player: 28 };
export const output = { bytes: 12, bus: 0, samples: 4, right: 8 };
// End of generated text.
