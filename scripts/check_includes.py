"""Fails if a room of src/, or a host, includes a room that docs/architecture.md does not allow it."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A room may also include whatever these may.
MAY_INCLUDE: dict[str, list[str]] = {
    "base": [],
    "time": ["base"],
    "dsp": ["time"],
    "codec": ["base"],
    "score": ["time"],
    "compiler": ["score", "codec"],
    "assets": ["codec"],
    "commands": ["score"],
    "plan": ["score"],
    "player": ["plan", "commands"],
    "conductor": ["player"],
    "mixer": ["plan", "commands", "assets", "dsp"],
    "saves": ["conductor", "mixer"],
    "engine": ["saves", "compiler"],
    "api": ["engine"],
    "authoring": ["engine"],
}
HOSTS: dict[str, set[str]] = {
    "cli": {"authoring", "base", "commands"},
    "godot": set(),
    "examples": set(),
    "bench": set(),
    "include": set(),
}


def reach(room: str) -> set[str]:
    return {room}.union(*map(reach, MAY_INCLUDE[room]))


def trespasses(folder: Path, allowed: set[str]) -> list[str]:
    return [
        f"{path.relative_to(ROOT)} may not include {room}/"
        for path in sorted(folder.rglob("*.[ch]*"))
        if path.suffix in (".c", ".h", ".cpp", ".hpp")
        for room in re.findall(r'^#include ["<](?:\.\./|src/)*(\w+)/', path.read_text(), re.MULTILINE)
        if room in MAY_INCLUDE and room not in allowed
    ]


def main() -> None:
    rooms = [folder for folder in (ROOT / "src").iterdir() if folder.is_dir()]
    faults = [fault for folder in rooms for fault in trespasses(folder, reach(folder.name))]
    faults += [fault for host, allowed in HOSTS.items() for fault in trespasses(ROOT / host, allowed)]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
