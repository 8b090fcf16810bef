import type { Command, Model, Status } from "./model.js";
import { clock, describeCause } from "./wording.js";

interface Props {
  model: Model;
  status: Status;
  send: (command: Command) => void;
  record?: () => void;
}

export function Transport({ model, status, send, record }: Props) {
  const { music, recording, take } = status;
  const wait = (music.pending_frame - music.frame) / model.rate;
  return (
    <header>
      <h1 title={model.title}>{model.title}</h1>
      <button class="pause" title="Space" onClick={() => send({ type: music.paused ? "resume" : "pause" })}>
        {music.paused ? "Play" : "Pause"}
      </button>
      <output class="position" aria-label="Position" aria-live="off">
        {music.beat > 0 ? `${music.bar}.${music.beat}` : `${music.seconds.toFixed(1)} s`}
      </output>
      <span class="beats">
        {Array.from({ length: Math.min(music.beats_in_bar, 16) }, (_, index) => (
          <i key={index} class={index + 1 === music.beat ? "lit" : ""} />
        ))}
      </span>
      {music.tempo > 0 && <span class="faint">{+music.tempo.toFixed(2)} BPM</span>}
      <output class="now" aria-label="State">
        {music.state || "no state"}
      </output>
      <span class="pending">
        {music.pending_frame >= 0 && (
          <>
            → {music.pending_state} in {wait.toFixed(1)} s <span class="faint">· {describeCause(music)}</span>
          </>
        )}
      </span>
      {!!take && !recording && (
        <span class="take">
          <span class="faint">Take of {clock(take)}</span>
          <a href="take.txt" download={`${model.title}-cues.txt`}>
            Save cues
          </a>
          <a href="take.wav" download={`${model.title}.wav`}>
            Save audio
          </a>
        </span>
      )}
      {record && (
        <button class={recording ? "record on" : "record"} onClick={record}>
          {recording ? `Stop ${clock(music.frame / model.rate)}` : "Record"}
        </button>
      )}
    </header>
  );
}
