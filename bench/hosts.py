"""The same workloads, and single calls, through each interface."""

import json
import os
import re
import shutil
import statistics
import subprocess

from mixers import LONG, WORKLOADS, measure, warm_memory
from music import BIN, FOLDER, ROOT, SECONDS, SIZES, heading, output, row, wired_score


def middle(runs: list[list[float]]) -> list[float]:
    return [statistics.median(column) for column in zip(*runs)]


def in_godot(script: str, *words: object) -> list[float]:
    project = ROOT / "build/bench-godot"
    shutil.copytree(ROOT / "bench/godot", project, dirs_exist_ok=True)
    shutil.copytree(ROOT / "build/release/addons/attacca", project / "addons/attacca", dirs_exist_ok=True)
    (project / ".godot").mkdir(exist_ok=True)
    (project / ".godot/extension_list.cfg").write_text("res://addons/attacca/attacca.gdextension\n")
    output(ROOT / "scripts/godot", "--headless", "--path", project, "--import")
    warm_memory()
    printed = output(ROOT / "scripts/godot", "--headless", "--path", project, "--script", script, "--", *words)
    return [float(word) for word in re.findall(r"^cost (.*)", printed, re.MULTILINE)[0].split()]


def in_c(*score: object) -> dict[str, float]:
    report = json.loads(output(BIN / "attacca_micro_bench", "--benchmark_format=json", *score))
    return {each["name"]: each["cpu_time"] / 1000 for each in report["benchmarks"]}


def calls() -> None:
    scripted = [f"`{name}` from GDScript" for name in ("set_state", "set_parameter", "get_position")]
    usual, large = (in_c(score) | dict(zip(scripted, in_godot("calls.gd", score))) for score in map(wired_score, SIZES))
    heading("Single calls", "Call", "CPU, µs", "Ten times the size")
    for name in usual:
        row(name, f"{usual[name]:.2f}", f"{large[name]:.2f}")
    print("\n`attacca_score_resolve`, in µs: " + ", ".join(f"{name} {cost:.1f}" for name, cost in in_c().items()))


def godot(runs: int) -> None:
    def play(*words: object) -> list[float]:
        return in_godot("mix.gd", SECONDS, *words)

    heading("In Godot", "Workload", "Attacca, µs a second", "MB", "`AudioStreamSynchronized`", "MB", "Times Attacca's")
    for workload in WORKLOADS[0], WORKLOADS[2]:
        rounds = [play(0, workload.score()) + play(workload.audible, *workload.files()) for _ in range(runs)]
        ours, our_memory, our_level, theirs, their_memory, their_level = middle(rounds)
        if abs(our_level - their_level) > 0.5:
            raise SystemExit(
                f"Godot played {workload.title} at {their_level:.1f} dB, and Attacca at {our_level:.1f} dB"
            )
        row(workload.title, ours, our_memory, theirs, their_memory, f"{theirs / ours:.1f}")


def bindings(runs: int) -> None:
    sharp = FOLDER / "Mix.exe"
    subprocess.run(
        ["mcs", "-optimize", f"-out:{sharp}", *ROOT.glob("bindings/csharp/*.cs"), ROOT / "bench/Mix.cs"], check=True
    )
    environment = os.environ | {"LD_LIBRARY_PATH": str(ROOT / "build/release/lib")}

    def play(*command: object) -> list[float]:
        warm_memory()
        return [float(word) for word in output(*command, SECONDS, environment=environment).split()]

    heading("Bindings", "Workload", "C, µs a second", "MB", "C#", "MB", "WebAssembly", "MB")
    for workload in WORKLOADS:
        bank = workload.bank("--stream", "never")
        rounds = []
        for _ in range(runs):
            native = measure("Attacca", [bank], 0, 128)
            rounds.append(
                [native.cpu, native.megabytes, *play("mono", sharp, bank), *play("node", ROOT / "bench/mix.js", bank)]
            )
        row(workload.title, *middle(rounds))


def browser() -> None:
    heading("In a browser", "Workload", "Player", "Seconds to the first sound", "MB", texts=2)
    for workload in WORKLOADS[3], LONG[0]:
        for player, files in {"Attacca": [workload.bank()], "`decodeAudioData` and gains": workload.files()}.items():
            wait, *costs = map(float, output("node", ROOT / "bench/browser.js", workload.audible, *files).split())
            row(workload.title if player == "Attacca" else "", player, f"{wait:.2f}", *costs)
