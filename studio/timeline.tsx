import { useMemo, useRef, useState } from "preact/hooks";

import { useWaveforms } from "./following.js";
import { type Backend, type Command, entry, type Model, type Part, type Segment, type Snapshot } from "./model.js";
import { beforeSeam, landing, seekTo } from "./rehearsal.js";

interface Props {
  backend: Backend;
  model: Model;
  music: Snapshot;
  send: (command: Command) => void;
  rehearse?: (from: string, to: string) => void;
}

const floorDb = -60;
const mostLabels = 24;
const mostLines = 200;

/** From the start of a segment's pickup to the end of its tail. */
class Scale {
  readonly begin: number;
  readonly end: number;

  constructor(segment: Segment) {
    const tails = segment.parts.filter((part) => part.rings).map((part) => part.seconds - segment.pickup);
    this.begin = -segment.pickup;
    this.end = Math.max(segment.seconds, ...tails);
  }

  share = (seconds: number) => (seconds - this.begin) / (this.end - this.begin);
  at = (seconds: number) => ({ left: `${100 * this.share(seconds)}%` });
  span = (from: number, to: number) => ({ ...this.at(from), width: `${100 * (this.share(to) - this.share(from))}%` });
}

function Wave({ part, scale, outline }: { part: Part; scale: Scale; outline?: string }) {
  return useMemo(
    () => (
      <div class="wave">
        {Array.from({ length: part.repeats }, (_, repeat) => {
          const from = scale.begin + repeat * part.seconds;
          return (
            <svg
              key={repeat}
              viewBox="0 -110 999 220"
              preserveAspectRatio="none"
              style={scale.span(from, from + part.seconds)}
            >
              <polygon points={outline} />
            </svg>
          );
        })}
      </div>
    ),
    [part, scale, outline],
  );
}

function Grid({ segment, scale }: { segment: Segment; scale: Scale }) {
  const every = (most: number) => 2 ** Math.max(0, Math.ceil(Math.log2(segment.bars.length / most)));
  const zone = (name: string, from: number, to: number) =>
    to - from > 0.01 && (
      <div class={`zone ${name}`} style={scale.span(from, to)} title={name}>
        <span>{name}</span>
      </div>
    );
  return (
    <>
      {zone("pickup", scale.begin, 0)}
      {zone("intro", 0, segment.loop_start)}
      {zone("tail", segment.seconds, scale.end)}
      {segment.bars.map(
        (seconds, bar) =>
          bar % every(mostLines) === 0 && (
            <div key={bar} class="line bar" style={scale.at(seconds)}>
              {bar % every(mostLabels) === 0 && (
                <span class={bar % every(mostLabels / 4) === 0 ? "" : "minor"}>{bar + 1}</span>
              )}
            </div>
          ),
      )}
      {segment.markers.map(({ name, seconds }, index) => (
        <div key={index} class="line marker" style={scale.at(seconds)}>
          <span>{name}</span>
        </div>
      ))}
    </>
  );
}

function Rehearsal({ model, rehearse }: Pick<Props, "model" | "rehearse">) {
  const names = useMemo(() => model.contract.states.map(({ name }) => name), [model]);
  const options = useMemo(
    () =>
      names.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      )),
    [names],
  );
  const [chosen, choose] = useState<(string | undefined)[]>([]);
  const [from, to] = [0, 1].map((index) => names.find((name) => name === chosen[index]) ?? names[index]);
  if (!from || !to) return null;
  return (
    <>
      <select aria-label="From" value={from} onChange={({ currentTarget }) => choose([currentTarget.value, to])}>
        {options}
      </select>
      <span class="faint">→</span>
      <select aria-label="To" value={to} onChange={({ currentTarget }) => choose([from, currentTarget.value])}>
        {options}
      </select>
      <button disabled={!rehearse || from === to} onClick={() => rehearse?.(from, to)}>
        Hear the change
      </button>
    </>
  );
}

export function Timeline({ backend, model, music, send, rehearse }: Props) {
  const { segments } = model.contract;
  const playing = segments.find(({ name }) => name === music.segment);
  // In silence, what was last heard stays in view.
  const lastHeard = useRef("");
  if (playing) lastHeard.current = playing.name;
  const segment = playing ?? segments.find(({ name }) => name === lastHeard.current) ?? segments[0];
  const outlines = useWaveforms(backend, model, segment);
  const scale = useMemo(() => segment && new Scale(segment), [segment]);
  const grid = useMemo(() => segment && scale && <Grid segment={segment} scale={scale} />, [scale]);
  if (!segment || !scale) return <p class="empty">The score has no segments.</p>;

  const seek = ({ clientX, currentTarget }: MouseEvent) => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    const seconds = scale.begin + ((clientX - left) / width) * (scale.end - scale.begin);
    if (playing) send(seekTo(Math.min(seconds, segment.seconds - 0.05)));
  };
  const lands = playing && music.pending_frame >= 0 ? landing(music, segment, model.rate) : undefined;
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="toolbar">
        <h2>{segment.name}</h2>
        <span class="faint grow">
          {segment.bars.length > 0 && `${segment.bars.length} ${segment.bars.length === 1 ? "bar" : "bars"} · `}
          {segment.seconds.toFixed(1)} s{!playing && " · not playing"}
        </span>
        <button disabled={!playing} onClick={() => send(beforeSeam(segment))}>
          Hear the seam
        </button>
        <Rehearsal model={model} rehearse={rehearse} />
      </div>
      <div class="scroller">
        <div class="lanes">
          <div class="ruler" />
          {segment.parts.map((part) => {
            const db = 20 * Math.log10(entry(music.peaks, part.stem) ?? 0);
            return (
              <div key={part.stem} class={db > floorDb ? "lane heard" : "lane"}>
                <div class="label" title={part.file.split("/").at(-1)}>
                  <span>
                    {part.stem} {part.variations > 1 && <span class="faint">×{part.variations}</span>}
                  </span>
                  <div class="meter">
                    <i
                      class={db > 0 ? "over" : ""}
                      style={{ width: `${Math.min(100, Math.max(0, 100 * (1 - db / floorDb)))}%` }}
                    />
                  </div>
                </div>
                <Wave part={part} scale={scale} outline={outlines.get(part.file)} />
              </div>
            );
          })}
          <div class="overlay" onClick={seek}>
            {grid}
            {lands !== undefined && (
              <div class={scale.share(lands) > 0.8 ? "line landing late" : "line landing"} style={scale.at(lands)}>
                <span>→ {music.pending_state}</span>
              </div>
            )}
            {playing && <div class="line playhead" style={scale.at(music.seconds)} />}
          </div>
        </div>
      </div>
    </section>
  );
}
