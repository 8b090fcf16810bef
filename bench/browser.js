// browser.js AUDIBLE FILE... plays a bank with Attacca, or stems with Web Audio's own nodes, in Chromium.
// It prints the seconds to the first sound, and the MB that playing adds to the page.
import { readFileSync } from "node:fs";
import { relative } from "node:path";

import { serve } from "../tests/platforms/site.js";
import { launch, root } from "../tests/studio/browser.js";

const seconds = 10;
const [audible, ...paths] = process.argv.slice(2);
const site = await serve(root, { delay: 30, bytesPerSecond: 50e6 / 8 });
const browser = await launch();
const page = await browser.newPage();
await page.goto(`${site.address}bench/blank.html`);
await page.mouse.click(10, 10);

const session = await browser.newBrowserCDPSession();
async function megabytesAfterPlaying() {
  await page.waitForTimeout(1000 * seconds);
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const megabytes = ({ id }) => /RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1] / 1024;
  return processInfo.filter(({ type }) => type === "renderer").reduce((total, it) => total + megabytes(it), 0);
}

await page.evaluate(() => {
  window.context = new AudioContext({ sampleRate: 48000 });
  const hum = new ConstantSourceNode(context, { offset: 0.001 });
  hum.connect(context.destination);
  hum.start();
});
const idle = await megabytesAfterPlaying();
const wait = await page.evaluate(
  async ([audible, addresses]) => {
    const began = performance.now();
    if (addresses[0].endsWith(".bank")) {
      const { Music } = await import("/build/web/package/index.js");
      window.music = await Music.create(context, addresses[0]);
      music.connect(context.destination);
    } else {
      const decode = async (address) => context.decodeAudioData(await (await fetch(address)).arrayBuffer());
      window.sources = (await Promise.all(addresses.map(decode))).map((buffer, index) => {
        const source = new AudioBufferSourceNode(context, { buffer, loop: true });
        source.connect(new GainNode(context, { gain: index < audible ? 0.25 : 0 })).connect(context.destination);
        source.start();
        return source;
      });
    }
    return (performance.now() - began) / 1000;
  },
  [+audible, paths.map((path) => `/${relative(root, path)}`)],
);
console.log(wait, (await megabytesAfterPlaying()) - idle);
await browser.close();
site.close();
