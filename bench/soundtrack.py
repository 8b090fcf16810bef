"""A whole soundtrack as loose files, and one of ten times the size."""

import shutil
import statistics
import subprocess
import time
from pathlib import Path

from mixers import measure
from music import BIN, FOLDER, SIZES, SOUNDTRACK, heading, output, row

# How long the tour stays in each state.
VISIT = 20


def project(size: int) -> Path:
    """A state for each track."""
    folder = FOLDER / f"soundtrack-{size}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    tracks = sorted(SOUNDTRACK.glob("*.ogg")) * size
    lines = ["start = 's0'", "states.loud.play = 's0'", "states.soft.play = 's0'"]
    for number, track in enumerate(tracks):
        shutil.copy2(track, folder / f"{number}.ogg")
        lines += [f"segments.s{number}.file = '{number}.ogg'", f"states.s{number}.play = 's{number}'"]
    (folder / "music.toml").write_text("\n".join(lines))
    (folder / "tour.txt").write_text("".join(f"{VISIT * n} state s{n}\n" for n in range(len(tracks))))
    return folder


def cost_of(folder: Path, *command: object) -> tuple[float, float]:
    """CPU seconds, and peak MB."""
    words = ["/usr/bin/time", "-f", "%U %S %M", *map(str, command)]
    done = subprocess.run(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    # The tracks are not cut to loop, so the audit finds errors.
    if done.returncode != 0 and "audit" not in command:
        raise SystemExit(done.stderr.decode())
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return user + system, kilobytes / 1024


def figures(size: int) -> dict[str, str]:
    folder = project(size)
    tracks = sorted(folder.glob("*.ogg"))

    def attacca(*words: object) -> str:
        return "{:.2f} s ({:.0f} MB)".format(*cost_of(folder, BIN / "attacca", *words))

    def first_second(name: str) -> str:
        costs = [measure("Attacca", [folder / name], 0, seconds=1) for _ in range(9)]
        return f"{statistics.median(cost.cpu for cost in costs) / 1000:.1f} ms ({costs[0].megabytes:.0f} MB)"

    tour = ["--cues", "tour.txt", "--seconds", VISIT * len(tracks), "-o", "-"]
    found = {"`check`": attacca("check", "music.toml"), "`pack`": attacca("pack", "music.toml", "-o", "music.bank")}
    for title, name in (("loose files", "music.toml"), ("a bank", "music.bank")):
        found[f"Loading and the first second, from {title}"] = first_second(name)
        found[f"A tour of every state, from {title}"] = attacca("render", name, *tour)
    time.sleep(2)
    reload = [BIN / "attacca_reload", folder / "music.toml"]
    found["A reload"] = f"{output(*reload).strip()} ms ({cost_of(folder, *reload)[1]:.0f} MB)"
    if size == 1:
        found["`audit`"] = attacca("audit", "music.toml")
        found["Decoding every track once, with `oggdec`"] = "{:.2f} s".format(
            cost_of(folder, "oggdec", "-Q", "-R", "-o", "-", *tracks)[0]
        )
    shutil.rmtree(folder)
    return found


def measure_all() -> None:
    usual, large = map(figures, SIZES)
    heading("A whole soundtrack", "Work", "41 tracks", "410 tracks")
    for name, figure in usual.items():
        row(name, figure, large.get(name, "not run"))
