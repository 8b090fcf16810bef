"""The program's commands, on a project of the usual size and on one of ten times it."""

import shutil
import subprocess
import time
from pathlib import Path

from mixers import measure, warm_memory
from music import BIN, FOLDER, KINDS, ROOT, SECONDS, SIZES, heading, output, row, stem

PARTS = ["pad", "strings", "bass", "arp", "melody", "drums"]
# What is timed for each format of stem, and what costs the same more whatever the stems are.
READERS = {
    "`check`": "check music.toml",
    "`init`": "init .",
    "`audit`": "audit music.toml",
    "`pack`": "pack music.toml -o music.bank",
    "`render`": "render music.toml --seconds LENGTH -o -",
    "A change on every beat": "render music.toml --cues beats.txt --seconds LENGTH -o -",
}
WRITERS = {
    f"`render` to `.{ending}`": f"render music.toml --seconds LENGTH -o a.{ending}" for ending in ("wav", "flac", "ogg")
} | {"`pack --codec light`": "pack music.toml -o music.bank --codec light"}


def project(size: int, kind: str) -> Path:
    """For each unit of size, five pieces of six stems, with two states each."""
    folder = FOLDER / f"project-{size}"
    shutil.rmtree(folder, ignore_errors=True)
    lines = ["tempo = 128", "start = 'loud'", "transitions = [{ at = 'beat', fade = '1 beat' }]"]
    for piece in range(5 * size):
        (folder / f"piece{piece}").mkdir(parents=True)
        for number, part in enumerate(PARTS):
            source = stem(6 * piece + number, kind)
            (folder / (name := f"piece{piece}/{part}{source.suffix}")).hardlink_to(source)
            lines.append(f"segments.piece{piece}.stems.{part} = {{ file = '{name}', gain = -12 }}")
        lines.append(f"states.loud{piece or ''}.play = 'piece{piece}'")
        lines.append(f"states.soft{piece or ''} = {{ play = 'piece{piece}', mix = {{ pad = 0, bass = 0 }} }}")
    (folder / "music.toml").write_text("\n".join(lines))
    beats = range(SECONDS * size * 128 // 60)
    (folder / "beats.txt").write_text(
        "".join(f"{n * 60 / 128 + 0.1} state loud{n % (5 * size) or ''}\n" for n in beats)
    )
    return folder


def timed(folder: Path, size: int, line: str, program: Path = BIN / "attacca") -> str:
    words = line.replace("LENGTH", str(SECONDS * size)).split()
    warm_memory(1 + size // 2)
    began = time.monotonic()
    # A child of this process would inherit its peak memory.
    command = ["/usr/bin/time", "-f", "%M", str(program), *words]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    # These stems are not cut to loop or to go together, so the audit finds errors.
    if done.returncode != 0 and words[0] != "audit":
        raise SystemExit(f"attacca {' '.join(words)} failed")
    return f"{time.monotonic() - began:.2f} ({int(done.stderr.split()[-1]) / 1024:,.0f})"


def first_paint(folder: Path, size: int) -> str:
    warm_memory(1 + size // 2)
    return output("node", ROOT / "bench/first_paint.js", folder / "music.toml").strip()


def commands() -> None:
    heading("Commands", "Format", "Stems", *READERS, "`studio`")
    for kind in KINDS:
        for size in SIZES:
            folder = project(size, kind)
            costs = [timed(folder, size, line) for line in READERS.values()]
            row(kind if size == 1 else "", 30 * size, *costs, first_paint(folder, size))
            shutil.rmtree(folder)

    heading("Commands that encode", "Stems", *WRITERS)
    for size in SIZES:
        folder = project(size, "PCM")
        row(30 * size, *(timed(folder, size, line) for line in WRITERS.values()))
    timed(folder, size, READERS["`pack`"])
    cost = measure("Attacca, no cache", [bank := folder / "music.bank"], 0)
    gigabytes, opening = bank.stat().st_size / 1e9, cost.load * SECONDS / 1000
    print(f"\nA bank of {gigabytes:.1f} GB opens in {opening:.0f} ms, and plays in {cost.megabytes:.0f} MB.")
    shutil.rmtree(folder)


def under_node() -> None:
    jobs = {name: line for name, line in READERS.items() if name.startswith("`")}
    heading("The tools under Node", "Format", "Program", *jobs, texts=2)
    for kind in ("PCM", "Vorbis"):
        for name, program in {"native": BIN / "attacca", "`npx`": ROOT / "build/web/package/tools/attacca.cjs"}.items():
            folder = project(1, kind)
            row(kind if name == "native" else "", name, *(timed(folder, 1, line, program) for line in jobs.values()))
            shutil.rmtree(folder)
