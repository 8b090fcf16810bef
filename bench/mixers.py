"""Attacca beside other mixers, through the C API."""

import json
import mmap
import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from music import BIN, ROOT, SECONDS, Workload, heading, output, row

WORKLOADS = [
    Workload(8, 8),
    Workload(32, 32),
    Workload(16, 4, "Vorbis"),
    Workload(8, 8, "Vorbis"),
    Workload(8, 8, rate=44100),
]
SPEEDS = [Workload(8, 8, speed=0.5), Workload(8, 8, speed=1.25), Workload(1, 1, speed=0.8)]
LONG = [
    Workload(12, 4, "Vorbis", long=True),
    *(Workload(8, 8, kind, long=True) for kind in ("Vorbis", "PCM", "24-bit PCM", "float PCM")),
]
MIXERS = {
    "Attacca": ("attacca", "default"),
    "Attacca, no cache": ("attacca", "no-cache"),
    "Attacca, no cache, `light` bank": ("attacca", "no-cache"),
    "miniaudio": ("miniaudio", "default"),
    "miniaudio, streaming": ("miniaudio", "stream"),
    "miniaudio, decoded ahead": ("miniaudio", "decoded"),
    "miniaudio, audible stems only": ("miniaudio", "default"),
    "miniaudio, both": ("miniaudio", "decoded"),
    "OpenAL Soft": ("openal", "default"),
    "nothing": ("nothing", "default"),
}
PACED = ["Attacca", "miniaudio", "OpenAL Soft"]


@dataclass(frozen=True)
class Cost:
    version: str
    cpu: float
    load: float
    megabytes: float
    level: float
    mean: float
    tail: float

    def less(self, idle: "Cost") -> "Cost":
        return replace(self, cpu=self.cpu - idle.cpu, mean=self.mean - idle.mean, tail=self.tail - idle.mean)


def warm_memory(gigabytes: int = 1) -> None:
    """A virtual machine hands idle memory back to its host, and would bill the next process for fetching it again."""
    with mmap.mmap(-1, gigabytes << 30, flags=mmap.MAP_PRIVATE) as memory:
        memory.madvise(mmap.MADV_HUGEPAGE)
        memory[:: mmap.PAGESIZE] = bytes(len(memory) // mmap.PAGESIZE)


def measure(
    name: str,
    files: list[Path],
    audible: int,
    block: int = 512,
    paced: bool = False,
    speed: float = 1,
    seconds: int = SECONDS,
) -> Cost:
    # The current OpenAL Soft, if scripts/bench could fetch one, takes the place of the system's.
    environment = {"LD_LIBRARY_PATH": str(ROOT / "build/peers/openal/lib")} if name == "OpenAL Soft" else {}
    if not paced:
        warm_memory()
    command = [BIN / "attacca_bench", *MIXERS[name], seconds, block, int(paced), audible, speed, *files]
    return Cost(**json.loads(output(*command, environment=environment)))


def entrants(workload: Workload) -> dict[str, list[Path]]:
    """The mixers that a workload tells apart, and the files that each is given."""
    stems, score = workload.files(), [workload.score()]
    if workload.long:
        return {"Attacca": score, "miniaudio": stems, "miniaudio, streaming": stems}
    files = {"Attacca": score, "miniaudio": stems, "miniaudio, decoded ahead": stems, "OpenAL Soft": stems}
    if workload.kind != "PCM":
        files["Attacca, no cache"] = score
    if workload.audible < workload.stems:
        files["miniaudio, audible stems only"] = files["miniaudio, both"] = stems[: workload.audible]
    elif workload.kind != "PCM":
        files["Attacca, no cache, `light` bank"] = [Workload(8, 8).bank("--codec", "light")]
    return {name: files[name] for name in MIXERS if name in files}


def median(costs: list[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.cpu)[len(costs) // 2]


def check_levels(workload: Workload, costs: dict[str, Cost]) -> None:
    middle = statistics.median(cost.level for cost in costs.values())
    for name, cost in costs.items():
        if abs(cost.level - middle) > 0.5:
            raise SystemExit(f"{name} played {workload.title} at {cost.level:.1f} dB, the others at {middle:.1f} dB")


def flat_out(runs: int, workloads: list[Workload]) -> dict[str, dict[str, Cost]]:
    """The median run of each mixer. They take turns, so that a busy spell falls on all alike."""
    columns = ["CPU, µs a second", "Of that, loading", "Times Attacca's", "Peak memory, MB"]
    heading("Beside other mixers", "Workload", "Mixer", *columns, texts=2)
    results = {}
    for workload in workloads:
        files = entrants(workload)
        rounds = [
            {
                name: measure(name, files[name], workload.audible, speed=workload.speed, seconds=workload.seconds)
                for name in files
            }
            for _ in range(runs)
        ]
        costs = results[workload.title] = {name: median([each[name] for each in rounds]) for name in files}
        check_levels(workload, costs)
        for name, cost in costs.items():
            ratio = f"{cost.cpu / costs['Attacca'].cpu:.1f}"
            row(workload.title if name == "Attacca" else "", name, cost.cpu, cost.load, ratio, cost.megabytes)
    print("\n" + ", ".join(f"{name} {costs[name].version}" for name in PACED if name in costs))
    return results


def in_real_time() -> None:
    """All play at once, which also leaves each with cold caches, as a game would."""
    columns = ["CPU, µs a second", "Times Attacca's", "Render call, mean µs", "99.9th percentile", "Peak memory, MB"]
    heading("In real time", "Workload", "Block", "Mixer", *columns, texts=3)
    for block in (128, 512):
        with ThreadPoolExecutor(len(WORKLOADS) * len(PACED) + 1) as pool:
            idle = pool.submit(measure, "nothing", [ROOT], 0, block, True)
            playing = {}
            for workload in WORKLOADS:
                for name in PACED:
                    files = [workload.score()] if name == "Attacca" else workload.files()
                    warm_memory()
                    playing[workload, name] = pool.submit(measure, name, files, workload.audible, block, True)
                    time.sleep(0.3)
        for workload in WORKLOADS:
            costs = {name: playing[workload, name].result().less(idle.result()) for name in PACED}
            check_levels(workload, costs)
            for name, cost in costs.items():
                lead = [workload.title, block] if name == "Attacca" else ["", ""]
                ratio = f"{cost.cpu / costs['Attacca'].cpu:.1f}"
                row(*lead, name, cost.cpu, ratio, f"{cost.mean:.1f}", cost.tail, cost.megabytes)


def draw(results: dict[str, dict[str, Cost]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.subplots()
    for place, (name, colour) in enumerate(zip(PACED, ["#1f9d84", "#8b95a5", "#c3c9d4"])):
        costs = [each[name] for each in results.values()]
        ratios = [each[name].cpu / each["Attacca"].cpu for each in results.values()]
        bars = axes.barh([n + 0.28 * (place - 1) for n in range(len(costs))], ratios, 0.26, label=name, color=colour)
        axes.bar_label(
            bars, [f"{ratio:.1f}x, {cost.megabytes:.0f} MB" for ratio, cost in zip(ratios, costs)], padding=3, size=8
        )
    axes.set_yticks(range(len(results)), list(results))
    axes.set_xlabel("CPU time, as a multiple of Attacca's, and peak memory")
    axes.invert_yaxis()
    axes.margins(x=0.16)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    os.makedirs(path.parent, exist_ok=True)
    figure.savefig(path, dpi=110)
