"""The whole soundtrack in an exported Godot game, as a score and in a plain player."""

import re
import shutil
from pathlib import Path

import soundtrack
from music import ROOT, heading, output, row


def godot(*words: object) -> str:
    return output(ROOT / "scripts/godot", *words)


def prepare(with_add_on: bool) -> Path:
    folder = soundtrack.project(1)
    shutil.copytree(ROOT / "bench/exported", folder, dirs_exist_ok=True)
    for made in (".godot", ".out"):
        (folder / made).mkdir()
    presets = folder / "export_presets.cfg"
    presets.write_text(presets.read_text().replace("TEMPLATE", godot("--template").strip()))
    if with_add_on:
        shutil.copytree(ROOT / "build/release/addons/attacca", folder / "addons/attacca")
        (folder / ".godot/extension_list.cfg").write_text("res://addons/attacca/attacca.gdextension\n")
        with open(folder / "project.godot", "a") as settings:
            settings.write('[editor_plugins]\nenabled=PackedStringArray("res://addons/attacca/plugin.cfg")\n')
    return folder


def measure(kind: str) -> list[float]:
    """The MB of its pack, and the peak MB of memory."""
    folder = prepare(kind == "score")
    godot("--headless", "--path", folder, "--import")
    godot("--headless", "--path", folder, "--export-release", "Linux", folder / ".out/game")
    printed = godot("--run", folder / ".out/game", "--headless", "--", kind)
    return [(folder / ".out/game.pck").stat().st_size / 2**20, *map(float, re.findall(r"^peak (.*)", printed, re.M))]


def measure_both() -> None:
    heading("An exported Godot game", "Played by", "Its pack, MB", "Peak MB with one track", "After all 41")
    row("`AudioStreamPlayer`", *measure("plain"))
    row("`MusicDirector`", *measure("score"))
