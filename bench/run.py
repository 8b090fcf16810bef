"""Prints the tables of docs/performance.md. Start it through scripts/bench."""

import argparse
from typing import Callable

import exported
import formats
import hosts
import mixers
import soundtrack
import tools
from music import ROOT


def main() -> None:
    parts: dict[str, Callable[[], object]] = {
        "mixers": lambda: mixers.draw(mixers.flat_out(options.runs, mixers.WORKLOADS), ROOT / "build/performance.png"),
        "speed": lambda: mixers.flat_out(options.runs, mixers.SPEEDS),
        "long": lambda: mixers.flat_out(options.runs, mixers.LONG),
        "soundtrack": soundtrack.measure_all,
        "paced": mixers.in_real_time,
        "light": formats.light_codec,
        "formats": formats.playing,
        "wake": formats.waking,
        "commands": tools.commands,
        "npx": tools.under_node,
        "browser": hosts.browser,
        "calls": hosts.calls,
        "godot": lambda: hosts.godot(options.runs),
        "exported": exported.measure_both,
        "bindings": lambda: hosts.bindings(options.runs),
    }
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("part", nargs="*", choices=[*parts, "all"], default="mixers")
    parser.add_argument("--runs", type=int, default=5, help="runs of each mixer on each workload")
    options = parser.parse_args()
    asked = [options.part] if isinstance(options.part, str) else options.part
    for name, part in parts.items():
        if name in asked or "all" in asked:
            part()


if __name__ == "__main__":
    main()
