"""Fills each marked region of the files below, or with --check fails if one would change."""

import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial

from . import bindings, gdscript, manual, native
from .model import ROOT, SCORE

REGIONS: dict[str, dict[str, Callable[[], str]]] = {
    "src/commands/command_table.hpp": {"commands": native.command_table},
    "src/commands/event.hpp": {"events": native.event_table},
    "src/score/bus_controls.hpp": {"controls": native.bus_controls},
    "src/compiler/keys.hpp": {"keys": native.score_keys},
    "src/api/command_calls.cpp": {"commands": native.c_definitions},
    "include/attacca/attacca.h": {"commands": native.c_declarations, "events": native.c_events},
    "include/attacca/attacca.hpp": {"commands": native.cpp_methods},
    "godot/addon/playback_commands.gd": {"commands": gdscript.playback_methods},
    "godot/addon/director_commands.gd": {"commands": gdscript.director_methods},
    "bindings/csharp/Commands.cs": {"types": bindings.csharp_enums, "commands": bindings.csharp_methods},
    "bindings/csharp/Native.cs": {"structs": bindings.csharp_structs},
    "bindings/web/layouts.ts": {"structs": bindings.typescript_layouts},
    "bindings/web/types.ts": {"types": bindings.typescript_types},
    "bindings/web/commands.ts": {"commands": bindings.typescript_methods},
    "docs/score.md": {name: partial(manual.key_table, name) for name in SCORE["tables"]},
    "docs/command-line.md": {"commands": manual.cue_table, "events": manual.event_table},
    "docs/api.md": {"commands": manual.call_table},
}


def formatted(path: str, text: str) -> str:
    if path.endswith((".md", ".gd")):
        return text
    prettier = ["node_modules/.bin/prettier", f"--stdin-filepath={path}"]
    command = prettier if path.endswith(".ts") else ["clang-format-22", f"--assume-filename={path}"]
    return subprocess.run(command, input=text, text=True, check=True, stdout=subprocess.PIPE, cwd=ROOT).stdout


def filled(path: str) -> str:
    text = (ROOT / path).read_text()
    for name, write in REGIONS[path].items():
        region = re.search(rf"scripts/generate: {name}\b[^\n]*\n(.*?)^[^\n]*End of generated", text, re.M | re.S)
        if region is None:
            sys.exit(f"{path} has no region '{name}'")
        text = text[: region.start(1)] + write() + text[region.end(1) :]
    return formatted(path, text)


def main() -> None:
    outputs = {path: filled(path) for path in REGIONS} | {"interface/attacca.schema.json": manual.schema()}
    stale = [path for path, text in outputs.items() if not (ROOT / path).exists() or (ROOT / path).read_text() != text]
    if "--check" in sys.argv:
        sys.exit(f"Out of date, so run scripts/generate: {', '.join(stale)}" if stale else 0)
    for path in stale:
        (ROOT / path).write_text(outputs[path])


main()
