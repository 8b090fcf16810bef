"""The program's commands, on a project of the usual size and on one of ten times it."""

import shutil
import subprocess
import time
from pathlib import Path

from mixers import measure, warm_memory
from music import BIN, FOLDER, ROOT, SECONDS, heading, output, row, stem

PARTS = ["pad", "strings", "bass", "arp", "melody", "drums"]


def project(size: int) -> Path:
    """For each unit of size, five pieces of six stems, with two states each."""
    folder = FOLDER / f"project-{size}"
    shutil.rmtree(folder, ignore_errors=True)
    lines = ["tempo = 128", "start = 'loud'", "transitions = [{ at = 'beat', fade = '1 beat' }]"]
    for piece in range(5 * size):
        (folder / f"piece{piece}").mkdir(parents=True)
        for number, part in enumerate(PARTS):
            (folder / f"piece{piece}/{part}.wav").hardlink_to(stem(6 * piece + number))
            lines.append(f"segments.piece{piece}.stems.{part} = {{ file = 'piece{piece}/{part}.wav', gain = -12 }}")
        lines.append(f"states.loud{piece or ''}.play = 'piece{piece}'")
        lines.append(f"states.soft{piece or ''} = {{ play = 'piece{piece}', mix = {{ pad = 0, bass = 0 }} }}")
    (folder / "music.toml").write_text("\n".join(lines))
    beats = range(SECONDS * size * 128 // 60)
    (folder / "beats.txt").write_text(
        "".join(f"{n * 60 / 128 + 0.1} state loud{n % (5 * size) or ''}\n" for n in beats)
    )
    return folder


def timed(folder: Path, words: list[str]) -> tuple[str, float]:
    warm_memory()
    began = time.monotonic()
    # A child of this process would inherit its peak memory.
    command = ["/usr/bin/time", "-f", "%M", str(BIN / "attacca"), *words]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    # These stems are not cut to loop or to go together, so the audit finds errors.
    if done.returncode != 0 and words[0] != "audit":
        raise SystemExit(f"attacca {' '.join(words)} failed")
    return f"{time.monotonic() - began:.2f}", int(done.stderr.split()[-1]) / 1024


def commands() -> None:
    sizes = {size: project(size) for size in (1, 10)}
    heading("Commands", "Command", "Seconds", "MB", "Ten times the size", "MB")
    jobs = {"`check`": "check music.toml", "`init`": "init .", "`audit`": "audit music.toml"}
    jobs |= {
        "`pack --codec light`": "pack music.toml -o music.bank --codec light",
        "`pack`": "pack music.toml -o music.bank",
    }
    jobs |= {
        f"`render` to `{name}`": f"render music.toml --seconds LENGTH -o {name}"
        for name in ("-", "a.wav", "a.flac", "a.ogg")
    }
    jobs["`render` to `-`, with a change of piece on every beat"] = (
        "render music.toml --cues beats.txt --seconds LENGTH -o -"
    )
    for title, line in jobs.items():
        costs = [timed(folder, line.replace("LENGTH", str(SECONDS * size)).split()) for size, folder in sizes.items()]
        row(title, *costs[0], *costs[1])
    paints = [output("node", ROOT / "bench/first_paint.js", folder / "music.toml").strip() for folder in sizes.values()]
    row("`studio`, from its start to the first paint", paints[0], "", paints[1], "")
    bank = sizes[10] / "music.bank"
    cost = measure("Attacca, no cache", [bank], 0)
    size, opening = bank.stat().st_size / 1e9, cost.load * SECONDS / 1000
    print(f"\nA bank of {size:.1f} GB opens in {opening:.0f} ms, and plays in {cost.megabytes:.0f} MB.")
    for folder in sizes.values():
        shutil.rmtree(folder)
