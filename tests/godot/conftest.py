import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile

RATE = 48000
ROOT = Path(__file__).resolve().parents[2]
# Every warning that keeps GDScript typed, and free of slips, is an error here.
STRICT = """untyped_declaration unused_variable unused_local_constant unused_private_class_variable unused_parameter
    shadowed_variable shadowed_variable_base_class shadowed_global_identifier unreachable_code standalone_expression
    integer_division narrowing_conversion incompatible_ternary confusable_local_declaration redundant_await"""


class Project:
    def __init__(self, folder):
        self.folder = folder

    def godot(self, *arguments, timeout=120, status=0):
        """Returns what Godot printed."""
        command = [ROOT / "scripts/godot", *map(str, arguments)]
        home = {f"XDG_{kind}_HOME": str(self.folder.parent / kind.lower()) for kind in ("DATA", "CONFIG", "CACHE")}
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(command, cwd=self.folder, env=os.environ | home, timeout=timeout, text=True, **streams)
        assert done.returncode == status and not re.search("SCRIPT ERROR|crash", done.stdout), done.stdout
        return done.stdout

    def scan(self):
        # Without this list, Godot's first headless import crashes as it exits.
        (self.folder / ".godot").mkdir(exist_ok=True)
        (self.folder / ".godot/extension_list.cfg").write_text("res://addons/attacca/attacca.gdextension\n")
        return self.godot("--headless", "--import")

    def edit(self, name):
        """Runs a function of addons/trial/plugin.gd in the editor. Returns what it noted, and Godot's output."""
        output = self.godot("--headless", "--editor", "--", name, timeout=60)
        assert "trial finished" in output, output
        return json.loads((self.folder / "notes.json").read_text()), output

    def be_strict(self):
        warnings = "".join(f"gdscript/warnings/{name}=2\n" for name in STRICT.split())
        with open(self.folder / "project.godot", "a") as settings:
            settings.write('\n[debug]\n\ngdscript/warnings/directory_rules={"res://addons": 1}\n' + warnings)

    def replace(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def trial(self, name, errors=0):
        """Runs a function of trials/*.gd. Returns the audio that it captured, what it noted, and Godot's output."""
        output = self.godot("--headless", "--", name, timeout=25)
        assert "trial finished" in output and output.count("ERROR:") == errors, output
        audio = np.fromfile(self.folder / "captured.raw", "f4").reshape(-1, 2)
        return audio, json.loads((self.folder / "notes.json").read_text()), output


def steady(frames, channel):
    audio = np.zeros((frames, 2))
    audio[:, channel] = 0.25
    return audio


@pytest.fixture(scope="session")
def noise():
    return np.random.default_rng(1).integers(1, 4096, (RATE + 1234, 2)) / 32768


@pytest.fixture(scope="session")
def project(tmp_path_factory, noise):
    folder = tmp_path_factory.mktemp("godot") / "project"
    shutil.copytree(ROOT / "tests/godot/project", folder)
    shutil.copytree(ROOT / "build/release/addons/attacca", folder / "addons/attacca")
    shutil.copytree(ROOT / "examples", folder / "examples", ignore=shutil.ignore_patterns("*.py", "*.?pp"))
    for unimported in ("examples/music", "audio"):
        (folder / unimported).mkdir(exist_ok=True)
        (folder / unimported / ".gdignore").touch()
    for name, audio in {"noise": noise, "left": steady(2 * RATE, 0), "right": steady(2 * RATE, 1)}.items():
        soundfile.write(folder / f"audio/{name}.wav", audio, RATE, "PCM_16")
    Project(folder).be_strict()
    made = Project(folder)
    made.first_scan = made.scan()
    return made


@pytest.fixture
def copy(project, tmp_path):
    """The project, for a test that changes it."""
    return Project(shutil.copytree(project.folder, tmp_path / "project"))


@pytest.fixture
def example(tmp_path):
    shutil.copytree(ROOT / "build/release/godot-example", tmp_path / "example", ignore=shutil.ignore_patterns(".godot"))
    return Project(tmp_path / "example")


@pytest.fixture
def scripts_alone(tmp_path):
    """The add-on's scripts, which need nothing built."""
    made = Project(shutil.copytree(ROOT / "tests/godot/project", tmp_path / "project"))
    shutil.copytree(ROOT / "godot/addon", made.folder / "addons/attacca", ignore=shutil.ignore_patterns("*.gdext*"))
    made.be_strict()
    return made
