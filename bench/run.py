"""Runs the workloads on each mixer and prints Markdown tables. Start it through scripts/bench."""

import argparse
import json
import mmap
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

MUSIC = Path("/usr/share/games/singularity/music")
LOOP_SECONDS = 30
SECONDS = 120
BLOCK = 512


@dataclass(frozen=True)
class Workload:
    title: str
    stems: int
    audible: int
    ending: str
    rate: int = 48000


@dataclass(frozen=True)
class Cost:
    version: str
    cpu: float
    load: float
    megabytes: float
    level: float


WORKLOADS = [
    Workload("8 PCM stems", 8, 8, "wav"),
    Workload("32 PCM stems", 32, 32, "wav"),
    Workload("16 Vorbis stems, 4 audible", 16, 4, "ogg"),
    Workload("8 Vorbis stems, all audible", 8, 8, "ogg"),
    Workload("8 PCM stems, 44.1 to 48 kHz", 8, 8, "wav", 44100),
]
MIXERS = {
    "Attacca": ("attacca", "default"),
    "Attacca, no cache": ("attacca", "no-cache"),
    "miniaudio": ("miniaudio", "default"),
    "miniaudio, decoded ahead": ("miniaudio", "decoded"),
    "OpenAL Soft": ("openal", "default"),
}


def stem(folder: Path, number: int, ending: str, rate: int) -> Path:
    """A different stretch of real music for each number."""
    path = folder / f"{number}-{rate}.{ending}"
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    if ending == "ogg":
        subprocess.run(["oggenc", "-Q", "-q5", "-o", path, stem(folder, number, "wav", rate)], check=True)
        return path
    tracks = sorted(MUSIC.glob("*.ogg"))
    trim = ["trim", str(40 + LOOP_SECONDS * (number // len(tracks))), str(LOOP_SECONDS)]
    command = ["sox", "-V1", "-R", str(tracks[number % len(tracks)]), "-b", "16", str(path), *trim, "rate", str(rate)]
    subprocess.run(command, check=True)
    return path


def warm_memory() -> None:
    """A virtual machine hands idle memory back to its host, and would bill the next process for fetching it again."""
    with mmap.mmap(-1, 1 << 30, flags=mmap.MAP_PRIVATE) as memory:
        memory.madvise(mmap.MADV_HUGEPAGE)
        memory[:: mmap.PAGESIZE] = bytes(len(memory) // mmap.PAGESIZE)


def measure(build: Path, workload: Workload, mixer: tuple[str, str]) -> Cost:
    files = [str(stem(build / "bench-music", n, workload.ending, workload.rate)) for n in range(workload.stems)]
    command = [str(build / "release/bin/attacca_bench"), *mixer, str(SECONDS), str(BLOCK), str(workload.audible)]
    # The current OpenAL Soft, if scripts/bench could fetch one, takes the place of the system's.
    environment = {"LD_LIBRARY_PATH": str(build / "peers/openal/lib")} if mixer[0] == "openal" else {}
    warm_memory()
    done = subprocess.run([*command, *files], check=True, stdout=subprocess.PIPE, env=environment)
    return Cost(**json.loads(done.stdout))


def compare(build: Path, workload: Workload, runs: int) -> dict[str, Cost]:
    """The median run of each mixer. They take turns, so that a busy spell falls on all alike."""
    names = [name for name in MIXERS if workload.ending != "wav" or name != "Attacca, no cache"]
    rounds = [{name: measure(build, workload, MIXERS[name]) for name in names} for _ in range(runs)]
    costs = {name: sorted((each[name] for each in rounds), key=lambda cost: cost.cpu)[runs // 2] for name in names}
    middle = statistics.median(cost.level for cost in costs.values())
    for name, cost in costs.items():
        if abs(cost.level - middle) > 0.5:
            raise SystemExit(f"{name} played {workload.title} at {cost.level:.1f} dB, the others at {middle:.1f} dB")
    return costs


def print_mixers(build: Path, runs: int) -> None:
    print("| Workload | Mixer | CPU, µs a second | Of that, loading | Times Attacca's | Peak memory, MB |")
    print("|---|---|--:|--:|--:|--:|")
    for workload in WORKLOADS:
        costs = compare(build, workload, runs)
        for row, (name, cost) in enumerate(costs.items()):
            ratio = cost.cpu / costs["Attacca"].cpu
            cells = [f"{cost.cpu:,.0f}", f"{cost.load:,.0f}", f"{ratio:.1f}", f"{cost.megabytes:.0f}"]
            print(f"| {'' if row else workload.title} | {name} | {' | '.join(cells)} |", flush=True)
    print("\n" + ", ".join(f"{name} {cost.version}" for name, cost in costs.items() if "," not in name))


def print_calls(build: Path) -> None:
    command = [str(build / "release/bin/attacca_micro_bench"), "--benchmark_format=json"]
    print("\n| Call | CPU, µs |\n|---|--:|")
    for row in json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["benchmarks"]:
        print(f"| {row['name']} | {row['cpu_time'] / 1000:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--runs", type=int, default=5, help="runs of each mixer on each workload")
    options = parser.parse_args()
    print_mixers(options.build, options.runs)
    print_calls(options.build)


if __name__ == "__main__":
    main()
