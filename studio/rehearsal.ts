import { type Backend, type Command, type Segment, sleep, type Snapshot } from "./model.js";

const leadSeconds = 2;

export const seekTo = (seconds: number): Command => ({ type: "seek", name: `${Math.max(seconds, 0).toFixed(6)} s` });

export const beforeSeam = (segment: Segment): Command => seekTo(segment.seconds - leadSeconds);

/** Where in the segment the pending change will land. */
export function landing(music: Snapshot, segment: Segment, rate: number): number {
  const at = music.seconds + (music.speed * (music.pending_frame - music.frame)) / rate;
  if (at <= segment.seconds + 1e-3 || !segment.loops) return Math.min(at, segment.seconds);
  return segment.loop_start + ((at - segment.seconds) % (segment.seconds - segment.loop_start));
}

/** What the page has asked for, which a snapshot does not show: the ducks that are on, and where parameters are heading. */
export interface Held {
  ducks: Set<string>;
  targets: Map<string, number>;
}

/** The commands that bring a fresh engine to this situation. */
export function situation(music: Snapshot, { ducks, targets }: Held, state: string): Command[] {
  return [
    ...Object.entries(music.parameters).map(([name, value]): Command => ({
      type: "set",
      name,
      value: targets.get(name) ?? value,
    })),
    ...music.tags.map((name): Command => ({ type: "tag", name })),
    ...[...ducks].map((name): Command => ({ type: "duck", name })),
    ...music.players
      .filter((other) => other.player !== music.player && other.state)
      .map((other): Command => ({ type: "state", name: other.state })),
    ...music.players
      .filter(({ speed }) => speed !== 1)
      .map(({ player, speed }): Command => ({ type: "speed", value: speed, player })),
    ...(state ? [{ type: "state", name: state } as const] : []),
  ];
}

/** Plays a moment of one state and asks for the other. A long wait for the sync point is skipped. */
export async function rehearse(
  backend: Backend,
  start: Command[],
  player: string,
  from: string,
  to: string,
  rate: number,
  wanted: () => boolean,
): Promise<void> {
  const ask = (...commands: Command[]) => wanted() && backend.send(commands);
  await backend.restart(start);
  await sleep(750 * leadSeconds);
  await ask({ type: "state", name: to });
  await sleep(150);
  const music = (await backend.status()).music.players.find((each) => each.player === player);
  if (!music) return;
  const wait = (music.pending_frame - music.frame) / rate;
  if (music.pending_state !== to || wait < 2 * leadSeconds) return;
  await ask({ type: "state", name: from }, { ...seekTo(music.seconds + music.speed * (wait - leadSeconds)), player });
  await sleep(100);
  await ask({ type: "state", name: to });
}
