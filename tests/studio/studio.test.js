import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { bar, launch, markup, program, project, score, startStudio, steadyWav } from "./browser.js";

async function open(t, driver = "disk") {
  const folder = project(t);
  const device = join(folder, "device.raw");
  const studio = await startStudio(join(folder, "score.toml"), { SDL_AUDIODRIVER: driver, SDL_DISKAUDIOFILE: device });
  const browser = await launch();
  const page = await browser.newPage();
  const mishaps = [];
  page.on("pageerror", (error) => mishaps.push(error));
  page.on("dialog", (dialog) => mishaps.push(dialog.message()));
  page.on("request", (each) => each.url().startsWith(studio.address) || mishaps.push(each.url()));
  t.after(async () => {
    await browser.close();
    assert.deepEqual([await studio.close(), mishaps], [0, []]);
  });
  await page.goto(studio.address);
  return {
    page,
    folder,
    press: (name) => page.locator("aside, header, .toolbar").getByRole("button", { name, exact: true }).click(),
    reaches: (state) => page.locator("header .now", { hasText: state }).waitFor(),
    hears: (stem) => page.locator(".lane.heard", { hasText: stem }).waitFor(),
    /** Stereo frames, from the first that sounds. */
    heard: () => {
      const bytes = readFileSync(device);
      const samples = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
      return samples.subarray(samples.findIndex(Boolean));
    },
  };
}

test("a state lands on the bar, a layer enters, an edit is heard, and a faulty one is not", async (t) => {
  const { page, folder, press, reaches, hears, heard } = await open(t);
  await press("combat");
  await reaches("combat");
  await hears("drums");
  await page.waitForTimeout(300);
  const drumsAtFull = heard().findIndex((sample, index) => index % 2 === 1 && sample === 0.25) >> 1;
  assert.ok(drumsAtFull > 0 && [0, 192].includes(drumsAtFull % bar), `the drums entered on frame ${drumsAtFull}`);

  await page.getByRole("slider", { name: "intensity" }).fill("0.8");
  await page.locator(".current .chip.layer.lit").waitFor();
  await hears("constructor");

  writeFileSync(
    join(folder, "score.toml"),
    score.replace("mix = { drums = 0 }", "mix = { drums = 0, pad = 0 }") + "states.boss = {}\n",
  );
  await page.locator("aside").getByRole("button", { name: "boss" }).waitFor();
  await page.waitForTimeout(1500);
  await hears("pad");
  await reaches("combat");

  writeFileSync(join(folder, "score.toml"), score.replace("start =", "strat ="));
  await page.getByText(/score.toml:2:1: error: unknown key 'strat'/).waitFor();
  writeFileSync(join(folder, "score.toml"), score);
  writeFileSync(join(folder, "drums.wav"), steadyWav(0, 0.5).subarray(0, 100000));
  await page.getByText(/drums.wav.*cut short/).waitFor();
  const before = heard().length;
  await page.waitForTimeout(500);
  assert.ok(heard().length > before);
  assert.deepEqual([...heard().slice(-2)], [0.375, 0.375]);

  writeFileSync(join(folder, "drums.wav"), steadyWav(0, 0.5));
  await page.locator(".banner.error").waitFor({ state: "detached" });
  while (heard().at(-1) !== 0.625) await page.waitForTimeout(100);
});

test("a state can be pushed and popped, the speed changed, and another player followed", async (t) => {
  const { page, folder, press, reaches } = await open(t, "none-at-all");
  await press("Push");
  await press("combat");
  await reaches("combat");
  await page.getByRole("slider", { name: "Speed" }).fill("1");
  await page.getByText("×2.00").waitFor();
  await press("Pop");
  await reaches("calm");
  const ambience = 'players.ambience.start = "wind"\nstates.wind = { player = "ambience", play = "field" }\n';
  writeFileSync(join(folder, "score.toml"), score + ambience);
  await press("ambience");
  await reaches("wind");
  await page.getByText("×1.00").waitFor();
});

test("with no device, keys, seeking, rehearsal, rules and the audit still work, and names stay text", async (t) => {
  const { page, press, reaches } = await open(t, "none-at-all");
  await page.getByText("There is no sound device").waitFor();
  await page.keyboard.press("a");
  await reaches("combat");
  await press("Pause");
  await press("Hear the seam");
  await press("Play");
  await page.locator(".position", { hasText: /^3\./ }).waitFor();
  await press("Hear the change");
  await reaches("calm");
  await reaches("combat");
  await page.getByRole("tab", { name: "Rules" }).click();
  await page.getByText("on alarm").waitFor();
  await page.keyboard.press("3");
  await reaches(markup);
  assert.equal(await page.locator("img").count(), 0);

  await page.getByRole("tab", { name: "Audit" }).click();
  await page.locator("article", { hasText: "duck-buries" }).getByRole("button", { name: "Listen" }).click();
  await page.waitForFunction(() => document.querySelector("audio").duration > 1);
});

test("a take is saved as cues and as audio, which agree", async (t) => {
  const { page, folder, press, reaches } = await open(t);
  await press("Record");
  await page.locator(".record.on").waitFor();
  await press("combat");
  await reaches("combat");
  await page.locator(".record.on").click();
  const saved = async (name) =>
    (await Promise.all([page.waitForEvent("download"), page.getByText(name).click()]))[0].path();
  const cues = await saved("Save cues");
  const text = readFileSync(cues, "utf8");
  assert.match(text, /^@\d+ state combat$/m);
  const again = join(folder, "again.wav");
  execFileSync(program, [
    "render",
    join(folder, "score.toml"),
    "--cues",
    cues,
    "--seconds",
    /--seconds (\S+)/.exec(text)[1],
    "-o",
    again,
  ]);
  assert.ok(readFileSync(again).equals(readFileSync(await saved("Save audio"))));
});

test("the server answers its own page only, and serves no file", async (t) => {
  const path = join(project(t), "score.toml");
  const { address, close } = await startStudio(path, { SDL_AUDIODRIVER: "dummy" });
  t.after(close);
  const status = async (target, headers = {}, body) => {
    const sent = request(address, { path: target, headers, method: body ? "POST" : "GET", agent: false }).end(body);
    return (await once(sent, "response"))[0].resume().statusCode;
  };
  assert.match(address, /^http:\/\/127\.0\.0\.1:/);
  assert.equal(await status("/status"), 200);
  assert.equal(await status("/", { Host: "example.invalid" }), 403);
  assert.equal(await status("/send", { Origin: "http://example.invalid" }, '[{"type":"pause"}]'), 403);
  assert.equal(await status("/take.wav", { "Sec-Fetch-Site": "cross-site" }), 403);
  for (const file of ["/score.toml", "/../score.toml"]) assert.equal(await status(file), 404);
  assert.equal(await status(`/waveform?of=${encodeURIComponent(path)}`), 400);
  for (const body of ["{", "7", '[{"type":"restore"}]', '[{"type":"state","name":"none"}]'])
    assert.equal(await status("/send", {}, body), 400);
  const second = spawnSync(program, ["studio", path, "--no-browser", "--port", new URL(address).port], {
    encoding: "utf8",
    timeout: 20000,
  });
  assert.match(second.stderr, /cannot listen on port/);
});
