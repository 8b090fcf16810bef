import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { bar, launch, markup, program, project, root } from "../studio/browser.js";

// Runs in the page: everything that is sent to the speakers is kept in `heard`, one channel to an array.
function eavesdrop() {
  const processor = `registerProcessor("tap", class extends AudioWorkletProcessor {
    process([sides]) { if (sides.length) this.port.postMessage(sides); return true; } })`;
  const connect = AudioNode.prototype.connect;
  window.heard = [[], []];
  AudioNode.prototype.connect = function (destination) {
    window.context = this.context;
    window.tapped = this.context.audioWorklet
      .addModule(`data:text/javascript,${encodeURIComponent(processor)}`)
      .then(() => {
        const tap = new AudioWorkletNode(this.context, "tap");
        tap.port.onmessage = ({ data }) => data.forEach((side, channel) => window.heard[channel].push(...side));
        connect.call(connect.call(this, tap), destination);
      });
    return connect.call(this, destination);
  };
}

// Playwright's own evaluation counts as a gesture, so the page reports through the console instead.
async function openSilently(t, address) {
  const browser = await launch("--autoplay-policy=document-user-activation-required");
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.on("pageerror", (error) => assert.fail(error));
  await page.addInitScript(eavesdrop);
  await page.addInitScript(() => {
    const timer = setInterval(
      () => window.tapped?.then(() => (clearInterval(timer), console.info(window.context.state))),
      300,
    );
  });
  const report = page.waitForEvent("console", (message) => message.type() === "info");
  await page.goto(address);
  assert.equal((await report).text(), "suspended");
  return page;
}

async function assertCombatEntersOnTheBar(page) {
  await page.waitForFunction(() => window.heard[1].includes(0.25));
  const [left, right] = await page.evaluate(() => window.heard);
  const start = left.findIndex(Boolean);
  const entry = right.indexOf(0.25);
  assert.ok(left.slice(start, entry - 200).every((sample) => sample === 0.25));
  assert.ok(entry > start && [0, 192].includes((entry - start) % bar), `combat entered after ${entry - start} frames`);
}

test("the npm package, installed from its tarball, waits for a gesture and changes on the bar", async (t) => {
  const folder = project(t);
  const tarball = readdirSync(join(root, "dist")).find((name) => name.endsWith(".tgz"));
  writeFileSync(join(folder, "package.json"), "{}");
  execFileSync("npm", ["install", "--offline", join(root, "dist", tarball)], { cwd: folder });
  execFileSync(program, ["pack", "score.toml", "-o", "music.bank"], { cwd: folder });
  writeFileSync(
    join(folder, "index.html"),
    `<script type="module">
      import { Music } from "./node_modules/attacca/index.js";
      const context = new AudioContext({ sampleRate: 48000 });
      window.refusal = await Music.create(context, new Uint8Array([65, 84, 84, 65, 67, 67, 65, 26, 1])).catch((error) => error.message);
      window.music = await Music.create(context, await (await fetch("music.bank")).arrayBuffer());
      music.node.connect(context.destination);
      music.onEvent = (event) => (window.events ??= []).push(event);
    </script>`,
  );
  const server = createServer((request, response) => {
    const path = join(folder, request.url);
    const type = { ".js": "text/javascript", ".html": "text/html" }[extname(path)] ?? "application/octet-stream";
    response
      .writeHead(existsSync(path) ? 200 : 404, { "Content-Type": type })
      .end(existsSync(path) ? readFileSync(path) : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());

  const page = await openSilently(t, `http://127.0.0.1:${server.address().port}/index.html`);
  await page.mouse.click(10, 10);
  await page.waitForFunction(() => window.heard[0].some(Boolean));
  await page.evaluate(() => music.setState("combat"));
  await assertCombatEntersOnTheBar(page);
  const change = await page.evaluate(() => events.find(({ type, name }) => type === "state" && name === "combat"));
  assert.equal(change.frame % bar, 0);
  assert.match(
    await page.evaluate(() => music.setState("combta").catch((error) => error.message)),
    /did you mean 'combat'/,
  );
  assert.match(await page.evaluate(() => music.restore("{").catch((error) => error.message)), /damaged/);
  assert.match(await page.evaluate(() => refusal), /^bank: error: /);
  await page.evaluate(async () => {
    await Promise.all([music.restart(), music.setTag("night"), context.suspend()]);
    for (let frame = 0; frame <= 3000; frame++) await music.setParameter("intensity", frame / 10000);
    await music.setState("combat");
    await context.resume();
    while ((await music.snapshot()).state !== "combat");
  });
  const { tags, parameters } = await page.evaluate(() => music.snapshot());
  assert.deepEqual([tags, parameters], [["night"], { intensity: 0.3 }]);
  await page.evaluate(async () => music.restore(await music.save()));
  assert.equal(await page.evaluate(async () => (await music.snapshot()).state), "combat");
  await page.evaluate(() => Promise.all([music.pushState("calm"), music.setSpeed(2)]));
  await page.waitForFunction(() => Math.abs(heard[0].at(-1) - 0.25) < 1e-3);
  const { pushed, speed } = await page.evaluate(() => music.snapshot());
  assert.deepEqual([pushed, speed], [["calm"], 2]);
  await page.evaluate(() => music.send({ type: "mute", name: "music" }));
  await page.waitForFunction(() => heard[0].at(-1) === 0);
  await page.evaluate(() => music.send({ type: "unmute", name: "music" }));
  await page.waitForFunction(() => heard[0].at(-1) > 0.2);
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
});

test("the shared page opens from disk, waits for a gesture and changes on the bar", async (t) => {
  const folder = project(t);
  const path = join(folder, "music.html");
  execFileSync(program, ["share", join(folder, "score.toml"), "--codec", "flac", "-o", path]);
  const page = await openSilently(t, pathToFileURL(path).href);
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.locator(".lane.heard", { hasText: "pad" }).waitFor();
  await page.locator("aside").getByRole("button", { name: "combat" }).click();
  await assertCombatEntersOnTheBar(page);
  await page.locator("aside").getByRole("button", { name: markup }).waitFor();
  await page.getByRole("button", { name: "Hear the change" }).click();
  await page.locator("header .now", { hasText: "calm" }).waitFor();
});
