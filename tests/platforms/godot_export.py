"""godot_export.py FOLDER PLATFORM exports the scores in FOLDER, with the released add-on, to FOLDER/game."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def export(folder, platform):
    shutil.copytree(ROOT / "tests/platforms/godot", folder, dirs_exist_ok=True)
    zipfile.ZipFile(*ROOT.glob("dist/*-godot.zip")).extractall(folder)
    template = subprocess.check_output([ROOT / "scripts/godot-template", platform], text=True).strip()
    presets = folder / "export_presets.cfg"
    presets.write_text(presets.read_text().replace("TEMPLATE", template))
    game = folder / "game"
    for made in (game, folder / ".godot"):
        made.mkdir()
    (game / ".gdignore").touch()
    (folder / ".godot/extension_list.cfg").write_text("res://addons/attacca/attacca.gdextension\n")
    home = {f"XDG_{kind}_HOME": str(folder / ".home") for kind in ("DATA", "CONFIG", "CACHE")}
    output = game / {"web": "index.html", "windows": "game.exe"}[platform]
    for words in (["--import"], ["--export-release", platform, output]):
        command = [ROOT / "scripts/godot", "--headless", *words]
        said = subprocess.check_output(command, cwd=folder, env=os.environ | home, stderr=subprocess.STDOUT, text=True)
        assert "ERROR" not in said and "WARNING" not in said, said
    return output


if __name__ == "__main__":
    export(Path(sys.argv[1]), sys.argv[2])
