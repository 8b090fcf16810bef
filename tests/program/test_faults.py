"""Faults around the program, and input past its limits."""

import os
import resource
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

HEAD = "segments.s.file = 'a.wav'\nstates.a.play = 's'\n"
SANITIZED = "ATTACCA_BUILD" in os.environ


def many(pattern, count):
    return "".join(pattern.format(n=n, m=n + 1) for n in range(count))


PAST_A_LIMIT = {
    "size": lambda: HEAD + "#" * (17 << 20),
    "states": lambda: HEAD + many("states.s{n}.play = 's'\n", 20000),
    "stems": lambda: HEAD + many("segments.t.stems.s{n} = 'a.wav'\n", 300),
    "layers": lambda: HEAD + many("[[layers]]\nid = 'l{n}'\nstem = 's'\n", 5000),
    "buses": lambda: HEAD + many("buses.b{n} = {{}}\n", 100),
    "bars": lambda: HEAD + "tempo = 120\nsegments.s.bars = 1000000000",
    "tempo": lambda: HEAD + "tempo = 1e9",
    "playlists": lambda: HEAD + many("playlists.p{n}.items = ['p{m}', 'p{m}']\n", 60) + "playlists.p60.items = ['s']",
    "conditions": lambda: HEAD + "[[layers]]\nstem = 's'\nwhen = " + "{ not = " * 100 + "{}" + " }" * 100,
    "brackets": lambda: HEAD + "require = " + "[" * 1000000,
    "dots": lambda: HEAD + "a." * 1000000 + "a = 1",
    "dots in numbers": lambda: HEAD + "[" + "1." * 1000000 + "1]",
    "rate": lambda: HEAD.replace("a.wav", "fast.wav"),
    "channels": lambda: HEAD.replace("a.wav", "wide.wav"),
}


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(attacca, limit):
    soundfile.write("a.wav", np.zeros(8000), 8000)
    soundfile.write("fast.wav", np.zeros(80000), 768000)
    soundfile.write("wide.wav", np.zeros((8000, 64)), 8000)
    Path("score.toml").write_text(PAST_A_LIMIT[limit]())
    complaint = attacca("check", "score.toml", status=1, preexec_fn=capped).stderr
    assert complaint.startswith("score.toml:") and "error: " in complaint and "memory" not in complaint


def test_a_disk_that_fills_during_pack_leaves_the_old_bank(attacca, root):
    Path("music.bank").write_text("old")

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000))

    done = attacca("pack", root / "examples/demo/score.toml", "-o", "music.bank", status=1, preexec_fn=fill_up)
    assert "cannot write 'music.bank'" in done.stderr
    assert os.listdir() == ["music.bank"] and Path("music.bank").read_text() == "old"


def test_being_killed_while_it_writes_leaves_the_old_file(attacca, program, root):
    Path("out.ogg").write_text("old")
    command = [program, "render", root / "examples/demo/score.toml", "--seconds", "100000", "-o", "out.ogg"]
    with subprocess.Popen(command) as render:
        while render.poll() is None and not any(part.stat().st_size for part in Path().glob(".attacca-*")):
            time.sleep(0.01)
        render.kill()
    assert render.returncode == -9 and Path("out.ogg").read_text() == "old"


def test_a_device_that_goes_away_is_named_as_the_cause(attacca, disk_device, program, root):
    os.mkfifo(disk_device)
    command = [program, "play", root / "examples/demo/score.toml", "--seconds", "1000", "--record", "take.txt"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as play:
        with open(disk_device, "rb") as device:
            assert any(device.read(400000))
        assert "the sound device has gone away" in play.communicate(timeout=60)[1] and play.returncode == 1
    assert "attacca render" in Path("take.txt").read_text()


def test_the_events_cannot_replace_the_audio(attacca, root):
    attacca("render", root / "examples/demo/score.toml", "-o", "x.wav", "--events", Path("x.wav").absolute(), status=2)


def test_share_needs_the_web_engine_or_writes_a_page(attacca, program, root):
    done = subprocess.run([program, "share", root / "examples/action/score.toml", "-o", "a.html"], capture_output=True)
    assert Path("a.html").exists() if done.returncode == 0 else b"scripts/build web" in done.stderr


@pytest.mark.parametrize("written", ["strings", "strings.wav", "Strings.ogg", "strings.flac"])
def test_a_missing_or_wrong_ending_gets_the_file_that_is_there(attacca, written):
    there = "strings.flac.flac" if written == "strings.flac" else "strings.flac"
    Path(there).touch()
    Path("score.toml").write_text(f"segments.a.file = '{written}'")
    assert f"did you mean '{there}'?" in attacca("check", "score.toml", status=1).stderr


def test_warnings_are_shown_by_check_alone(attacca, root):
    stem = root / "examples/music/Bass.ogg"
    Path("score.toml").write_text(f"start = 'a'\ntempo = 97\nsegments.a.file = '{stem}'\nstates.a.play = 'a'")
    assert attacca("check", "score.toml").stderr.count("warning") == 1
    for command in (["render", "--seconds", 1, "-o", "a.wav"], ["layers"], ["pack", "-o", "a.bank"]):
        assert "warning" not in attacca(command[0], "score.toml", *command[1:]).stderr
