import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";

import { bar, inFirefox, launch, root } from "../studio/browser.js";

/** Installs the package from its tarball, with any others. */
export function install(folder, ...others) {
  const tarball = readdirSync(join(root, "dist")).find((name) => name.endsWith(".tgz"));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  execFileSync("npm", ["install", "--no-audit", "--no-fund", join(root, "dist", tarball), ...others], { cwd: folder });
}

/** Serves a folder. Its settings can be changed while it runs, and it counts the bytes of banks that it has `sent`. */
export async function serve(folder, settings = {}) {
  const site = { ranges: true, delay: 0, bytesPerSecond: Infinity, sent: 0, ...settings };
  let freeAt = 0;
  const server = createServer((request, response) => {
    const path = join(folder, decodeURIComponent(request.url));
    if (!existsSync(path)) return void response.writeHead(404).end();
    const type =
      { ".js": "text/javascript", ".html": "text/html", ".wasm": "application/wasm" }[extname(path)] ??
      "application/octet-stream";
    const whole = (site[path] ??= readFileSync(path));
    const [, first, last] = (site.ranges && /(\d+)-(\d+)/.exec(request.headers.range)) || [];
    const body = first ? whole.subarray(+first, +last + 1) : whole;
    const range = first ? { "Content-Range": `bytes ${first}-${+first + body.length - 1}/${whole.length}` } : {};
    if (path.endsWith(".bank")) site.sent += body.length;
    freeAt = Math.max(freeAt, performance.now()) + (1000 * body.length) / site.bytesPerSecond;
    setTimeout(
      () => response.writeHead(first ? 206 : 200, { "Content-Type": type, ...range }).end(body),
      site.delay + Math.max(0, freeAt - performance.now()),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(site, {
    address: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  });
}

// Runs in the page: everything that is sent to the speakers is kept in `heard`, one channel to an array. A game engine
// makes a context of its own first, which can be left alone.
export function eavesdrop(sparesFirstContext) {
  const processor = `registerProcessor("tap", class extends AudioWorkletProcessor {
    process([sides]) { if (sides.length) this.port.postMessage(sides); return true; } })`;
  const connect = AudioNode.prototype.connect;
  window.heard = [[], []];
  AudioNode.prototype.connect = function (destination, ...more) {
    const { context } = this;
    const isSpared = sparesFirstContext && context === (window.firstContext ??= context);
    if (isSpared || !(destination instanceof AudioDestinationNode)) return connect.call(this, destination, ...more);
    if (window.context !== context) {
      window.context = context;
      const speakers = (window.speakers = new GainNode(context));
      connect.call(speakers, destination);
      window.tapped = context.audioWorklet
        .addModule(`data:text/javascript,${encodeURIComponent(processor)}`)
        .then(() => {
          const tap = new AudioWorkletNode(context, "tap", { channelCount: 2, channelCountMode: "explicit" });
          tap.port.onmessage = ({ data }) => data.forEach((side, channel) => window.heard[channel].push(...side));
          connect.call(connect.call(speakers, tap), destination);
        });
    }
    return connect.call(this, window.speakers, ...more);
  };
}

// Runs in the page. A Firefox that is being driven allows sound at once.
function startSuspended() {
  window.AudioContext = class extends AudioContext {
    constructor(options) {
      super(options);
      this.suspend();
    }
  };
}

// Playwright's own evaluation counts as a gesture, so the page reports through the console instead.
export async function openSilently(t, address, options) {
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage(options);
  page.on("pageerror", (error) => assert.fail(error));
  await page.addInitScript(eavesdrop);
  if (inFirefox) await page.addInitScript(startSuspended);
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

export async function assertCombatEntersOnTheBar(page) {
  await page.waitForFunction(() => window.heard[1].includes(0.25));
  const [left, right] = await page.evaluate(() => window.heard);
  const start = left.findIndex(Boolean);
  const entry = right.indexOf(0.25);
  assert.ok(left.slice(start, entry - 200).every((sample) => sample === 0.25));
  assert.ok(entry > start && [0, 192].includes((entry - start) % bar), `combat entered after ${entry - start} frames`);
}
