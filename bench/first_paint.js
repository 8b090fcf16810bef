// Prints the seconds from starting `attacca studio SCORE` until its timeline is on the screen.
import { launch, startStudio } from "../tests/studio/browser.js";

const browser = await launch();
const page = await browser.newPage();
const began = performance.now();
const studio = await startStudio(process.argv[2], { SDL_AUDIODRIVER: "dummy" });
await page.goto(studio.address);
await page.locator(".lane").first().waitFor();
console.log(((performance.now() - began) / 1000).toFixed(2));
await browser.close();
await studio.close();
