"""The whole soundtrack in an exported Godot game, as a score and in a plain player."""

import re
import shutil
from pathlib import Path

import soundtrack
from music import ROOT, heading, output, row


def godot(*words: object) -> str:
    return output(ROOT / "scripts/godot", *words)


def measure(folder: Path, kind: str) -> tuple[float, float]:
    """The MB of its pack, and the peak MB of memory."""
    godot("--headless", "--path", folder, "--import")
    godot("--headless", "--path", folder, "--export-release", "Linux", folder / ".out/game")
    printed = godot("--run", folder / ".out/game", "--headless", "--", kind)
    return (folder / ".out/game.pck").stat().st_size / 2**20, float(re.findall(r"^peak (.*)", printed, re.M)[0])


def measure_both() -> None:
    folder = soundtrack.project(1)
    shutil.copytree(ROOT / "bench/exported", folder, dirs_exist_ok=True)
    shutil.copytree(ROOT / "build/release/addons/attacca", folder / "addons/attacca")
    for made in (".godot", ".out"):
        (folder / made).mkdir()
    (folder / ".godot/extension_list.cfg").write_text("res://addons/attacca/attacca.gdextension\n")
    presets = folder / "export_presets.cfg"
    presets.write_text(presets.read_text().replace("TEMPLATE", godot("--template").strip()))
    heading("An exported Godot game", "Played by", "Its pack, MB", "Peak memory, MB")
    row("`MusicDirector`", *measure(folder, "score"))
    (folder / "music.toml").unlink()
    shutil.rmtree(folder / "addons")
    (folder / ".godot/extension_list.cfg").unlink()
    row("`AudioStreamPlayer`", *measure(folder, "plain"))
