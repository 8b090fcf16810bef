import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def program():
    return ROOT / "build" / os.environ.get("ATTACCA_BUILD", "release") / "bin/attacca"


@pytest.fixture
def attacca(tmp_path, program, monkeypatch):
    """Runs the program in an empty folder, with no sound device unless the test names one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-at-all")

    def run(*arguments, status=0, text=True, **options):
        command = [program, *map(str, arguments)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=text, timeout=120, **options)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def disk_device(attacca, tmp_path, monkeypatch):
    """SDL's disk driver, which writes what it is given to the file that this returns."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "device.raw"))
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "1")
    return tmp_path / "device.raw"
