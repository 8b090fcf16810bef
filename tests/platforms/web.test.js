import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { bar, launch, markup, program, project, rate, root, score, startStudio } from "../studio/browser.js";
import { assertCombatEntersOnTheBar, eavesdrop, install, openSilently, serve } from "./site.js";

/** A page that has `Music`, and a context that runs. */
async function openBare(t, folder, settings) {
  install(folder);
  writeFileSync(
    join(folder, "index.html"),
    `<!doctype html><script type="module">
      import { Music } from "./node_modules/attacca/index.js";
      window.Music = Music;
      const context = new AudioContext({ sampleRate: 48000 });
      new GainNode(context).connect(context.destination);
      addEventListener("pointerup", () => context.resume(), { once: true });
    </script>`,
  );
  const site = await serve(folder, settings);
  t.after(site.close);
  const page = await openSilently(t, `${site.address}index.html`);
  await page.mouse.click(10, 10);
  await page.waitForFunction(() => context.state === "running");
  return { page, site };
}

test("the npm package, installed from its tarball, waits for a gesture and changes on the bar", async (t) => {
  const folder = project(t);
  install(folder);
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
  const site = await serve(folder);
  t.after(site.close);

  const page = await openSilently(t, `${site.address}index.html`);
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

test("a large bank starts before it has arrived, and gives the samples of a render from a slow server", async (t) => {
  const folder = project(t);
  const names = ["AmbientPad", "Bass", "Drums", "Melody"];
  const stem = (name) => JSON.stringify(join(root, "examples/music", `${name}.ogg`));
  const text = `start = "s"\nstates.s.play = "s"\n${names.map((name) => `segments.s.stems.${name} = ${stem(name)}`).join("\n")}`;
  writeFileSync(join(folder, "large.toml"), text);
  const run = (...words) => execFileSync(program, words, { cwd: folder, maxBuffer: 1 << 30 });
  run("pack", "large.toml", "--codec", "flac", "-o", "large.bank");
  const { buffer, byteOffset } = run("render", "large.bank", "--seconds", "4", "-o", "-");
  const expected = new Float32Array(buffer, byteOffset, 2 * 4 * rate).filter((_, index) => index % 2 === 0);
  const size = readFileSync(join(folder, "large.bank")).length;

  const { page, site } = await openBare(t, folder, { delay: 40 });
  for (const ranges of [true, false]) {
    Object.assign(site, { ranges, sent: 0 });
    await page.evaluate(async () => {
      window.music = await Music.create(context, "large.bank");
      window.heard = [[], []];
      await music.restart();
      music.connect(context.destination);
    });
    assert.ok(ranges ? site.sent < size / 2 : site.sent === size, `${site.sent} of ${size} bytes were sent`);
    await page.waitForFunction(
      () => heard[0].length - heard[0].findIndex(Boolean) > 3 * 48000 && heard[0].some(Boolean),
    );
    const heard = await page.evaluate(() => heard[0].slice(heard[0].findIndex(Boolean)));
    const from = expected.findIndex((_, at) =>
      heard.slice(0, 16).every((sample, index) => sample === expected[at + index]),
    );
    assert.ok(from >= 0 && heard.slice(0, 3 * rate).every((sample, index) => sample === expected[from + index]));
    await page.evaluate(() => music.close());
  }
});

test("a bus has an output of its own, mistakes are named, and a context may be suspended or closed", async (t) => {
  const folder = project(t);
  writeFileSync(
    join(folder, "score.toml"),
    score.replace('drums = "drums.wav"', 'drums = { file = "drums.wav", bus = "kit" }') + "buses.kit = {}",
  );
  execFileSync(program, ["pack", "score.toml", "-o", "music.bank"], { cwd: folder });
  const { page } = await openBare(t, folder);
  const refusal = (attempt) =>
    page.evaluate(`(async () => ${attempt})().then(() => "accepted", (error) => error.message)`);
  assert.match(await refusal('Music.create(context, "index.html")'), /not a bank/);
  assert.match(await refusal('Music.create(context, "gone.bank")'), /gone.bank: 404/);
  assert.match(await refusal('Music.create(context, "music.bank", { buses: ["kot"] })'), /did you mean 'kit'/);

  await page.evaluate(async () => {
    window.music = await Music.create(context, "music.bank", { buses: ["kit"] });
    music.connect(context.destination, "kit");
    await music.setState("combat");
  });
  await page.waitForFunction(() => heard[1].includes(0.25));
  assert.ok(await page.evaluate(() => !heard[0].some(Boolean)));
  assert.match(await refusal('music.send({ type: "set", name: "intensity" })'), /needs a number/);

  await page.evaluate(async () => {
    await context.suspend();
    for (let count = 0; count < 1100; count++) await music.setState(count % 2 ? "calm" : "combat");
    await music.send(
      { type: "stop" },
      { type: "state", name: "combat" },
      { type: "seek", value: 3 },
      { type: "push", name: "calm" },
    );
    await music.seek(2.5);
  });
  await page.mouse.click(10, 10);
  await page.waitForFunction(() => context.state === "running");
  await page.waitForTimeout(200);
  assert.equal(await page.evaluate(async () => (await music.snapshot()).requested_state), "calm");

  await page.evaluate(() => context.close().then(() => music.close()));
  assert.match(await refusal("music.snapshot()"), /closed/);
  const rendered = await page.evaluate(async () => {
    const offline = new OfflineAudioContext(2, 48000, 48000);
    const { node } = await Music.create(offline, "music.bank");
    window.context = offline;
    window.speakers = offline.destination;
    node.connect(offline.destination);
    return (await offline.startRendering()).getChannelData(0).every((sample) => sample === 0.25);
  });
  assert.ok(rendered);
});

for (const version of ["7.3.8", "8.4.6"]) {
  test(`the steps in the docs give sound with Vite ${version}, served and built`, async (t) => {
    const folder = project(t);
    install(folder, `vite@${version}`);
    mkdirSync(join(folder, "public"));
    const [, shell, script] = /```sh\n(.*?)```\s*```js\n(.*?)```/s.exec(
      readFileSync(join(root, "docs/web.md"), "utf8"),
    );
    execFileSync("sh", ["-ec", shell.replace(/^npm install.*/m, "")], { cwd: folder });
    writeFileSync(join(folder, "main.js"), `window.pulseAt = () => {};\n${script}`);
    writeFileSync(join(folder, "index.html"), '<!doctype html><script type="module" src="/main.js"></script>');
    const vite = join(folder, "node_modules/.bin/vite");
    execFileSync(vite, ["build"], { cwd: folder });
    for (const command of ["dev", "preview"]) {
      const server = spawn(vite, [command, "--host", "127.0.0.1", "--port", "0"], {
        cwd: folder,
        env: { ...process.env, NO_COLOR: "1" },
      });
      t.after(() => server.kill());
      let address;
      for await (const line of createInterface(server.stdout)) if ((address = /http:\S+/.exec(line)?.[0])) break;
      const page = await openSilently(t, address);
      await page.mouse.click(10, 10);
      await page.waitForFunction(() => heard[1].some((sample) => sample > 0.2));
    }
  });
}

test("on a phone, the shared page holds still, has buttons to hit, and says what it waits for", async (t) => {
  const folder = project(t);
  const path = join(folder, "music.html");
  writeFileSync(
    join(folder, "score.toml"),
    score.replace('start = "calm"', "").replace("pad.wav", join(folder, "pad.wav")),
  );
  execFileSync(program, ["share", join(folder, "score.toml"), "-o", path]);
  const page = await openSilently(t, pathToFileURL(path).href, { viewport: { width: 375, height: 667 } });
  const button = (name) => page.locator("aside, header").getByRole("button", { name, exact: true });
  const layout = async () => [
    await page.evaluate(() => [scrollY, document.documentElement.scrollWidth]),
    await button("calm").boundingBox(),
  ];
  const before = await layout();
  assert.ok(before[0][1] <= 375 && before[1].height >= 44);
  await button("Play").click();
  await page.getByText("Choose a state").waitFor();
  for (const name of ["calm", "combat"]) {
    await button(name).click();
    await page.locator("header .now", { hasText: name }).waitFor();
    assert.deepEqual(await layout(), before);
  }
  await button("Pause").click();
  await page.getByText("heard when you press Play").waitFor();
  assert.ok(!(await page.locator(".desk").innerHTML()).includes(folder));
});

test("the studio of `npx attacca` plays in the browser, and follows an edit", async (t) => {
  const folder = project(t);
  install(folder);
  const studio = await startStudio(join(folder, "score.toml"), {}, join(folder, "node_modules/.bin/attacca"));
  const browser = await launch();
  t.after(async () => {
    await browser.close();
    assert.equal(await studio.close(), 0);
  });
  assert.equal((await fetch(`${studio.address}model`, { headers: { Origin: "http://127.0.0.1:1" } })).status, 403);
  const page = await browser.newPage();
  // The page's policy would refuse the script of the tap.
  await page.route(studio.address, async (route) =>
    route.fulfill({ contentType: "text/html", body: await (await fetch(studio.address)).text() }),
  );
  await page.addInitScript(eavesdrop);
  await page.goto(studio.address);
  await page.locator("aside").getByRole("button", { name: "calm" }).click();
  await page.waitForFunction(() => heard[0].includes(0.25));
  await page.locator("aside").getByRole("button", { name: "combat" }).click();
  await page.waitForFunction(() => heard[1].includes(0.25));
  writeFileSync(join(folder, "score.toml"), score.replace("mix = { drums = 0 }", "mix = { drums = 0, pad = 0 }"));
  await page.waitForFunction(() => heard[0].at(-1) === 0.25 && heard[1].at(-1) === 0.25);
  await page.getByRole("tab", { name: "Audit" }).click();
  await page.getByRole("columnheader", { name: "LUFS" }).waitFor();
});
