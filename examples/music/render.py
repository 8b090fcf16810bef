"""Renders notes.py to the Ogg files beside it, with FluidSynth and the MuseScore General soundfont.

Run it through scripts/music, which installs what it needs.
"""

import subprocess
import tempfile
from pathlib import Path

import mido
import numpy as np
import soundfile
from notes import KIT, Piece, pieces
from numpy.typing import NDArray

SOUNDFONT = "/usr/share/sounds/sf3/MuseScore_General_Lite.sf3"
RATE = 48000
TICKS = 960
TAIL_SECONDS = 3.0
# Keeps the codec's own ending away from the loop end.
FRAMES_PAST_LOOP = 4096

Audio = NDArray[np.float64]


def write_midi(piece: Piece, path: Path) -> None:
    timed = []
    for number, player in enumerate(piece.players):
        channel = 9 if player.program == KIT else number
        timed.append((0, 0, mido.Message("program_change", channel=channel, program=max(player.program, 0))))
        for control, value in ((7, player.volume), (10, player.pan), (91, 70)):
            timed.append((0, 0, mido.Message("control_change", channel=channel, control=control, value=value)))
        for note in player.notes:
            on = mido.Message("note_on", channel=channel, note=note.pitch, velocity=min(note.velocity, 127))
            timed.append((round(note.start * TICKS), 2, on))
            timed.append((round((note.start + note.length) * TICKS), 1, on.copy(velocity=0)))
    timed.append((round((piece.length + 12) * TICKS), 3, mido.Message("control_change", control=123)))

    track = mido.MidiTrack([mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(piece.tempo))])
    last = 0
    for tick, _, message in sorted(timed, key=lambda event: event[:2]):
        track.append(message.copy(time=tick - last))
        last = tick
    midi = mido.MidiFile(ticks_per_beat=TICKS)
    midi.tracks.append(track)
    midi.save(path)


def synthesise(piece: Piece, folder: Path) -> Audio:
    write_midi(piece, folder / "notes.mid")
    settings = ["dynamic-sample-loading=1", "reverb.room-size=0.7", "reverb.level=0.6", "chorus.active=0"]
    options = [word for setting in settings for word in ("-o", f"synth.{setting}")]
    output = ["-r", str(RATE), "-O", "float", "-F", str(folder / "raw.wav")]
    subprocess.run(["fluidsynth", "-niq", *options, *output, SOUNDFONT, str(folder / "notes.mid")], check=True)
    audio: Audio = soundfile.read(folder / "raw.wav")[0]
    return audio


def frames(piece: Piece, quarters: float) -> int:
    return round(quarters * 60 / piece.tempo * RATE)


def finish(piece: Piece, audio: Audio) -> tuple[Audio, list[str]]:
    """Sets the level and ends the tail. Returns the audio and its comments."""
    body, tail = frames(piece, piece.length), round(TAIL_SECONDS * RATE)
    audio = audio[: body + tail] * 10 ** (piece.level / 20) / np.sqrt(np.mean(audio[:body] ** 2))
    audio[-RATE:] *= np.linspace(1, 0, RATE)[:, None]
    if not piece.folded:
        return audio, []
    opening = frames(piece, piece.folded)
    again = audio[: opening + FRAMES_PAST_LOOP].copy()
    again[:tail] += audio[body:]
    comments = [f"BPM={piece.tempo:g}", f"LOOPSTART={opening}", f"LOOPLENGTH={body}"]
    return np.concatenate([audio[:body], again]), comments


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, piece in pieces().items():
            audio, comments = finish(piece, synthesise(piece, folder))
            soundfile.write(folder / "done.wav", audio, RATE, "FLOAT")
            tags = [word for comment in comments for word in ("-c", comment)]
            target = Path(__file__).with_name(f"{name}.ogg")
            encode = ["oggenc", "-Q", "-q4", "--serial", "1", *tags, "-o", str(target), str(folder / "done.wav")]
            subprocess.run(encode, check=True, capture_output=True)
            print(f"{target.name}: {len(audio) / RATE:.1f} s, peak {20 * np.log10(np.abs(audio).max()):.1f} dB")


if __name__ == "__main__":
    main()
