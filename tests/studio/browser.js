import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
// Later versions send a command that Debian's Firefox does not have yet.
import { firefox } from "playwright-for-firefox";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const program = join(root, "build", process.env.ATTACCA_BUILD ?? "release", "bin/attacca");
export const rate = 48000;
export const bar = rate;

export const inFirefox = process.env.ATTACCA_BROWSER === "firefox";

export const launch = () =>
  inFirefox
    ? firefox.launch({
        channel: "moz-firefox",
        executablePath: "/usr/bin/firefox-esr",
      })
    : chromium.launch({
        executablePath: "/usr/bin/chromium",
        args: [
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-quic",
          "--enable-unsafe-swiftshader",
          "--autoplay-policy=document-user-activation-required",
        ],
      });

/** Four bars at 240 BPM of a steady level in each channel, so that a sample says what is playing. */
export function steadyWav(left, right) {
  const frames = 4 * bar;
  const wav = Buffer.alloc(44 + 4 * frames);
  wav.write("RIFF....WAVEfmt ");
  wav.writeUInt32LE(wav.length - 8, 4);
  [16, 0x20001, rate, 4 * rate, 0x100004].forEach((word, index) => wav.writeUInt32LE(word, 16 + 4 * index));
  wav.write("data", 36);
  wav.writeUInt32LE(4 * frames, 40);
  for (let sample = 0; sample < 2 * frames; sample++)
    wav.writeInt16LE(32768 * (sample % 2 ? right : left), 44 + 2 * sample);
  return wav;
}

export const markup = "<img src=x onerror=alert(1)></script>";
export const score = `tempo = 240
start = "calm"
segments.field.stems = { pad = "pad.wav", drums = "drums.wav", constructor = "bell.wav" }
states.calm = { play = "field", mix = { pad = 0 } }
states.combat = { play = "field", mix = { drums = 0 } }
states."${markup}" = {}
parameters.intensity = {}
layers = [{ id = "bells", stem = "constructor", when = { intensity = [0.5, 1] }, fade = 0 }]
transitions = [{ at = "bar" }]
rules = [{ on = "alarm", to = "combat" }]
ducks.dialogue.by = -40
`;

/** A folder with that score in it, which goes when the test ends. */
export function project(test) {
  const folder = mkdtempSync(join(tmpdir(), "attacca-é-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  const files = {
    "pad.wav": steadyWav(0.25, 0),
    "drums.wav": steadyWav(0, 0.25),
    "bell.wav": steadyWav(0.125, 0.125),
    "score.toml": score,
  };
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  return folder;
}

export async function startStudio(path, environment, command = program) {
  const studio = spawn(command, ["studio", path, "--no-browser"], {
    env: { ...process.env, ...environment },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(studio.stdout, "data");
  const closed = once(studio, "exit");
  return { address: /http\S+/.exec(line)[0], close: async () => studio.kill("SIGINT") && (await closed)[0] };
}
