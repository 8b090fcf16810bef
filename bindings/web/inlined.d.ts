// `scripts/build web` writes inlined.js. With these in a module, no bundler or server has a file to lose.
export const wasmInBase64: string;
export const workletScript: string;
