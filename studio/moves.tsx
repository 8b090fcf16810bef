import type { Command, Contract, Snapshot } from "./model.js";

interface Props {
  contract: Contract;
  music: Snapshot;
  /** Whether the next state that is pressed will be pushed. */
  pushing: boolean;
  setPushing: (pushing: boolean) => void;
  choosePlayer: (name: string) => void;
  send: (command: Command) => void;
}

const octaves = 2;

/** The player that the page follows, and what can be done to it in any score. */
export function Moves({ contract, music, pushing, setPushing, choosePlayer, send }: Props) {
  const pushed = music.pushed.filter(
    (name) => contract.states.find((state) => state.name === name)?.player === music.player,
  );
  return (
    <>
      {music.players.length > 1 && (
        <section aria-label="Players">
          <h2>Players</h2>
          <div class="buttons">
            {music.players.map(({ player, state }) => (
              <button
                key={player}
                aria-label={player}
                aria-pressed={player === music.player}
                onClick={() => choosePlayer(player)}
              >
                <span>
                  {player}: {state || "silent"}
                </span>
              </button>
            ))}
          </div>
        </section>
      )}
      <section aria-label="Moves">
        <h2>Moves</h2>
        <div class="buttons">
          <button
            aria-label="Push"
            aria-pressed={pushing}
            title="Then press a state"
            onClick={() => setPushing(!pushing)}
          >
            <span>{pushing ? "Push which state?" : "Push"}</span>
          </button>
          <button aria-label="Pop" disabled={pushed.length === 0} onClick={() => send({ type: "pop" })}>
            <span>Pop {pushed.at(-1)}</span>
          </button>
          {contract.playlists.length > 0 && (
            <>
              <button onClick={() => send({ type: "previous" })}>Previous</button>
              <button onClick={() => send({ type: "skip" })}>Skip</button>
            </>
          )}
        </div>
        <label class="slider">
          <span>speed</span>
          <span class="faint">×{music.speed.toFixed(2)}</span>
          <input
            key={music.player}
            type="range"
            aria-label="Speed"
            min={-octaves}
            max={octaves}
            step={1 / 8}
            defaultValue={String(Math.log2(music.speed))}
            onInput={({ currentTarget }) => send({ type: "speed", value: 2 ** currentTarget.valueAsNumber, fade: 0.1 })}
          />
        </label>
      </section>
    </>
  );
}
