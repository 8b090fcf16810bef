"""The program of the npm package, installed from its tarball, beside the native one."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMANDS = [
    "check demo/score.toml --json",
    "check demo/gone.toml",
    "check music/Bass.ogg",
    "layers arena/score.toml",
    "schema",
    "render demo/score.toml -o out.mp4",
    "pack demo/score.toml -o out.bank",
    "share arena/score.toml --codec keep -o out.html",
    "audit action/score.toml",
    "init music",
    "import imports/oaml.defs -o out.toml",
]


@pytest.fixture(scope="session")
def npx(tmp_path_factory):
    """The command, and an environment whose path holds nothing but Node."""
    folder = tmp_path_factory.mktemp("npx")
    (folder / "package.json").write_text("{}")
    subprocess.run(["npm", "install", "--offline", *ROOT.glob("dist/*.tgz")], cwd=folder, check=True)
    (folder / "bin").mkdir()
    (folder / "bin/node").symlink_to(shutil.which("node"))
    return folder / "node_modules/.bin/attacca", os.environ | {"PATH": str(folder / "bin")}


def outcome(folder, command, environment, words):
    """Its status, what it prints, and the files that it leaves."""
    shutil.copytree(ROOT / "examples", folder)
    shutil.copytree(ROOT / "tests/fixtures/imports", folder / "imports")
    before = set(folder.rglob("*"))
    done = subprocess.run([command, *words.split()], cwd=folder, env=environment, capture_output=True, timeout=300)
    written = {str(path.relative_to(folder)): path.read_bytes() for path in set(folder.rglob("*")) - before}
    shutil.rmtree(folder)
    return done.returncode, done.stdout, done.stderr, written


@pytest.mark.parametrize("words", COMMANDS)
def test_it_gives_the_messages_and_results_of_the_native_program(npx, program, tmp_path, words):
    native = outcome(tmp_path / "größe", program, None, words)
    assert any(native[1:]) and outcome(tmp_path / "größe", *npx, words) == native


def test_it_renders_and_encodes_the_same_music(npx, program, tmp_path):
    """The codecs' libraries are of other versions, and lossy audio differs in its last bits."""
    words = "render demo/score.toml --cues demo/tour.txt --seconds 20 -o - --events événts.jsonl"
    native, ours = outcome(tmp_path / "a", program, None, words), outcome(tmp_path / "a", *npx, words)
    assert (ours[0], ours[2:]) == (native[0], native[2:])
    expected = np.frombuffer(native[1], "f4")
    assert np.abs(np.frombuffer(ours[1], "f4") - expected).max() < 1e-3

    bank = tmp_path / "music.bank"
    outcome(tmp_path / "a", *npx, f"pack demo/score.toml --codec flac -o {bank}")
    replayed = outcome(tmp_path / "a", program, None, words.replace("demo/score.toml", str(bank)))
    assert np.abs(np.frombuffer(replayed[1], "f4") - expected).max() < 1e-3


def test_a_game_bundles_none_of_it(npx):
    package = npx[0].resolve().parents[1]
    for name in ("index.js", "inlined.js", "worklet.js", "attacca.wasm"):
        assert b"libsndfile" not in (package / name).read_bytes() and b"tools/" not in (package / name).read_bytes()
    assert "LGPL" in (package / "tools/NOTICES.txt").read_text()
