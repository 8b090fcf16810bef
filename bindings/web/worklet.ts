// The one script that runs off the page's thread: as the worklet, and as the worker that supplies it.
import { runWorklet } from "./processor.js";
import { runWorker } from "./worker.js";

if ("registerProcessor" in globalThis) runWorklet();
else runWorker();
