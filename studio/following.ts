import { useEffect, useState } from "preact/hooks";

import { type Backend, type Model, type Segment, sleep, type Status } from "./model.js";

/** The score and what its music is doing, kept up to date. */
export function useFollowing(backend: Backend): { model?: Model; status?: Status; lost: boolean } {
  const [known, setKnown] = useState<{ model?: Model; status?: Status; lost: boolean }>({ lost: false });
  useEffect(() => {
    void (async () => {
      let edition = -1;
      let model: Model | undefined;
      for (;;) {
        try {
          const status = await backend.status();
          if (status.edition !== edition) model = await backend.model();
          edition = status.edition;
          setKnown({ model, status, lost: false });
          await sleep(30);
        } catch {
          edition = -1;
          setKnown((before) => ({ ...before, lost: true }));
          await sleep(1000);
        }
      }
    })();
  }, [backend]);
  return known;
}

/** Outlines by file. They are fetched one at a time, so that commands are never kept waiting. */
export function useWaveforms(backend: Backend, model: Model, segment?: Segment): Map<string, string> {
  const [outlines, setOutlines] = useState(new Map<string, string>());
  const [drawnFor] = useState(new Map<string, Model>());
  useEffect(() => {
    let wanted = true;
    void (async () => {
      for (const { file } of segment?.parts ?? []) {
        if (!wanted || drawnFor.get(file) === model) continue;
        const heights = await backend.waveform(file).catch(() => []);
        const edge = (sign: number) => heights.map((height, index) => `${index},${sign * Math.max(height, 1)}`);
        drawnFor.set(file, model);
        setOutlines((before) => new Map(before).set(file, [...edge(-1), ...edge(1).reverse()].join(" ")));
      }
    })();
    return () => void (wanted = false);
  }, [backend, model, segment]);
  return outlines;
}
