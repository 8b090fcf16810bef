"""The stems and scores that the benchmarks play, made once from real music and kept in build/."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / "build/release/bin"
FOLDER = ROOT / "build/bench-music"
TRACKS = Path("/usr/share/games/singularity/music")
SOUNDTRACK = Path("/usr/share/games/wesnoth/1.16/data/core/music")
LOOP_SECONDS = 30
LONG_SECONDS = 180
SECONDS = 120
DISTINCT = 32
SIZES = (1, 10)
# For each format, its file's ending and the command that makes it from 16-bit WAV.
FORMATS = {
    "24-bit PCM": ("24.wav", "sox -R {wav} -b 24 {out} gain -0.01"),
    "float PCM": ("32.wav", "sox -R {wav} -e float {out} gain -0.01"),
    "FLAC": ("flac", "sox {wav} {out}"),
    "MP3": ("mp3", "lame --quiet -V2 {wav} {out}"),
    "Vorbis": ("ogg", "oggenc -Q -q5 -o {out} {wav}"),
    "Opus": ("opus", "opusenc --quiet --music --bitrate 128 {wav} {out}"),
}
KINDS = ["PCM", *FORMATS]


def output(*command: object, environment: dict[str, str] | None = None) -> str:
    words = list(map(str, command))
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout


def heading(title: str, *columns: str, texts: int = 1) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|" + "---|" * texts + "--:|" * (len(columns) - texts))


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:,.0f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def stem(number: int, kind: str = "PCM", rate: int = 48000, long: bool = False) -> Path:
    """A different stretch of real music for each number. Past DISTINCT, files of their own that repeat those."""
    ending, recipe = FORMATS.get(kind, ("wav", ""))
    path = FOLDER / f"{number}-{rate}{'-long' if long else ''}.{ending}"
    if path.exists():
        return path
    FOLDER.mkdir(parents=True, exist_ok=True)
    if number >= DISTINCT:
        path.hardlink_to(stem(number % DISTINCT, kind, rate))
    elif recipe:
        output(*(word.format(wav=stem(number, rate=rate, long=long), out=path) for word in recipe.split()))
    else:
        tracks = sorted(TRACKS.glob("*.ogg"))
        trim = ["trim", 40 + LOOP_SECONDS * (number // len(tracks)), LOOP_SECONDS]
        if long:
            tracks = sorted(SOUNDTRACK.glob("*.ogg"), key=lambda track: -track.stat().st_size)
            trim = ["trim", 0, LONG_SECONDS]
        output("sox", "-V1", "-R", tracks[number % len(tracks)], "-b", 16, path, *trim, "rate", rate)
    return path


@dataclass(frozen=True)
class Workload:
    stems: int
    audible: int
    kind: str = "PCM"
    rate: int = 48000
    speed: float = 1
    # Each stem lasts LONG_SECONDS, and is heard once.
    long: bool = False

    @property
    def seconds(self) -> int:
        return LONG_SECONDS if self.long else SECONDS

    @property
    def title(self) -> str:
        audible = f", {self.audible} audible" if self.audible < self.stems else ""
        rate = ", 44.1 to 48 kHz" if self.rate != 48000 else ""
        speed = f", at speed {self.speed}" if self.speed != 1 else ""
        return f"{self.stems} {self.kind} stems{' of 3 minutes' if self.long else ''}{audible}{rate}{speed}"

    def files(self) -> list[Path]:
        return [stem(number, self.kind, self.rate, self.long) for number in range(self.stems)]

    def score(self, start: str = "loud", fade: float = 0.5) -> Path:
        lines = [
            f"start = '{start}'",
            f"transitions = [{{ fade = {fade} }}]",
            "states.hush = { play = 'all', mix = {} }",
        ]
        lines += ["states.loud.play = 'all'", "states.soft.play = 'all'"]
        lines += [f"segments.all.stems.s{n} = {json.dumps(file.name)}" for n, file in enumerate(self.files())]
        lines += [f"states.loud.mix.s{n} = -12\nstates.soft.mix.s{n} = -18" for n in range(self.audible)]
        lines += ["states.unused.play = 'all'"]
        path = FOLDER / f"{self.title} {start}.toml"
        path.write_text("\n".join(lines))
        return path

    def bank(self, *options: object) -> Path:
        path = FOLDER / f"{self.title} {' '.join(map(str, options))}.bank"
        output(BIN / "attacca", "pack", self.score(), "-o", path, *options)
        return path


def wired_score(size: int) -> Path:
    """For each unit of size, ten states over five pieces of six stems, each stem with a layer, and three parameters."""
    lines = ["tempo = 128", "start = 'loud0'", "transitions = [{ at = 'beat', fade = '1 beat' }]"]
    lines += [f"parameters.p{number} = {{}}" for number in range(3 * size)]
    layers = []
    for piece in range(5 * size):
        lines += [f"states.{mood}{piece}.play = 'piece{piece}'" for mood in ("loud", "soft")]
        for part in range(6):
            lines.append(f"segments.piece{piece}.stems.s{piece}-{part} = '{stem(part, 'Vorbis').name}'")
            when = f"p{piece % (3 * size)} = [0.{part}, 1]" if part < 5 else f"tag = 'Context.T{piece}'"
            layers.append(f"[[layers]]\nid = 'l{piece}-{part}'\nstem = 's{piece}-{part}'\nwhen = {{ {when} }}")
    path = FOLDER / f"wired-{size}.toml"
    path.write_text("\n".join(lines + layers))
    return path
