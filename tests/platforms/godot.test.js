import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { launch, project, root, score } from "../studio/browser.js";
import { eavesdrop, serve } from "./site.js";

test("a Godot game that is exported to the web", async (t) => {
  const folder = project(t);
  writeFileSync(join(folder, "second.toml"), `${score}states.bells = { play = "field", mix = { constructor = 0 } }`);
  execFileSync("/usr/bin/python3", ["-B", join(root, "tests/platforms/godot_export.py"), folder, "web"]);
  const site = await serve(join(folder, "game"));
  t.after(site.close);
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 200, height: 120 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => /^(USER |SCRIPT )?ERROR/.test(message.text()) && errors.push(message.text()));
  await page.addInitScript(eavesdrop, true);
  await page.goto(`${site.address}index.html`);
  await page.waitForFunction(() => window.atStart, null, { timeout: 90000 });
  await page.mouse.click(10, 10);

  const ask = (name) =>
    page.evaluate((it) => new Promise((resolve) => ((window.answer = resolve), (window.asked ??= []).push(it))), name);
  const hears = (...levels) =>
    page.waitForFunction(
      (wanted) =>
        wanted.every((level, side) => heard[side].slice(-4800).every((it) => Math.abs(it - level) < 1e-3)) &&
        heard[0].length > 4800,
      levels,
      { polling: 100 },
    );

  await t.test("answers at once, and plays without a crackle while each frame takes 200 ms", async () => {
    assert.deepEqual(await page.evaluate(() => [...atStart, crossOriginIsolated]), ["calm", false, false]);
    await hears(0.25, 0);
    await ask("slow_down");
    const from = await page.evaluate(() => heard[0].length);
    await page.waitForFunction((first) => heard[0].length > first + 5 * 48000, from, { polling: 100 });
    assert.deepEqual(await ask("fight"), [true, "combat", "combat"]);
    await hears(0, 0.25);
    const sums = await page.evaluate(
      (first) => heard[0].slice(first).map((left, at) => left + heard[1][first + at]),
      from,
    );
    assert.equal(sums.filter((sum) => Math.abs(sum - 0.25) > 1e-4).length, 0);
  });

  await t.test("has the signals and the position that it has elsewhere", async () => {
    await page.waitForTimeout(500);
    const { signals, totals, position } = await ask("report");
    const of = (kind) => signals.filter(([it]) => it === kind);
    assert.deepEqual(
      of("state").map(([, name]) => name),
      ["calm", "combat"],
    );
    assert.ok(of("bar").length > 5 && of("bar").every(([, bar, heard], at) => bar === (at % 4) + 1 && heard === bar));
    assert.deepEqual(
      totals,
      totals.toSorted((one, other) => one - other),
    );
    assert.ok(position.state === "combat" && position.total_beats > 20);
  });

  await t.test("follows its bus's volume and mute", async () => {
    await ask("turn_down");
    await hears(0, 0.0625);
    await ask("mute");
    await hears(0, 0);
    await ask("mute");
    await hears(0, 0.0625);
  });

  await t.test("saves, restores, routes and changes its score", async () => {
    assert.deepEqual(await ask("save_and_go_back"), [true, [], "calm", false]);
    await hears(0.0625, 0);
    await ask("route");
    await hears(0.125, 0);
    assert.equal(await ask("change_score"), true);
    await hears(0.0625, 0.0625);
  });

  await t.test("plays a score in a player of its own", async () => {
    await ask("play_in_a_player");
    await hears(0.0625, 0);
    await ask("pause_the_player");
    await hears(0, 0);
  });

  assert.deepEqual(
    errors.map((error) => /did you mean 'combat'|damaged/.test(error) || error),
    [true, true],
  );
});
