import os
import pty
import select
import subprocess
import time
from pathlib import Path

import numpy as np
import soundfile


def samples(data):
    """Without the silence that a device plays before it is started."""
    audio = np.frombuffer(data, "f4")
    return audio[np.flatnonzero(audio)[0] :]


def test_play_sounds_as_render_does(attacca, disk_device, root):
    performance = [root / "examples/action/score.toml", "--cues", root / "examples/action/cues.txt", "--seconds", 18]
    assert "state victory" in attacca("play", *performance).stdout
    rendered = samples(attacca("render", *performance, "-o", "-", text=False).stdout)
    assert np.array_equal(samples(disk_device.read_bytes())[: len(rendered)], rendered)


def read_until(terminal, wanted):
    seen, deadline = b"", time.monotonic() + 60
    while wanted.encode() not in seen:
        assert time.monotonic() < deadline, seen.decode(errors="replace")[-2000:]
        if select.select([terminal], [], [], 1)[0]:
            seen += os.read(terminal, 65536)
    return seen.decode(errors="replace")


def test_keys_steer_it_and_the_recording_replays_the_run(attacca, disk_device, program, root, monkeypatch):
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "5")
    score = root / "examples/demo/score.toml"
    child, terminal = pty.fork()
    if child == 0:
        os.execv(program, [program, "play", score, "--record", "run.txt"])
    screen = read_until(terminal, "bar 2 beat")
    assert "[4] boss" in screen and "melody" in screen
    os.write(terminal, b"\033[A4")
    read_until(terminal, "boss lands in")
    read_until(terminal, "bridge")
    os.write(terminal, b"q")
    assert os.waitpid(child, 0)[1] == 0

    assert "set intensity 0.1" in Path("run.txt").read_text()
    played = samples(disk_device.read_bytes())
    replay = attacca("render", score, "--cues", "run.txt", "--seconds", len(played) / 96000 + 1, "-o", "-", text=False)
    assert np.array_equal(samples(replay.stdout)[: len(played)], played)


def test_play_with_no_device_says_so(attacca, root):
    assert "no sound device" in attacca("play", root / "examples/action/score.toml", status=1).stderr


def test_the_demo_with_no_device_writes_a_file_and_says_so(attacca):
    done = attacca("demo")
    assert "no sound device" in done.stdout and "attacca-demo.wav" in done.stdout and "bridge" in done.stdout
    assert not done.stderr
    audio, rate = soundfile.read("attacca-demo.wav")
    loudness = 20 * np.log10(audio[: 74 * rate].reshape(74, -1).std(axis=1))
    assert np.abs(audio).max() < 0.9 and loudness.min() > -42 and not audio[-100:].any()


def test_the_minimal_example_renders_a_change_of_state(attacca, program, root):
    command = [program.with_name("attacca-minimal"), root / "examples/action/score.toml", "combat"]
    done = subprocess.run(command, capture_output=True, check=True)
    assert done.stderr == b"frame 0: calm\nframe 192000: combat\n"
    Path("cues.txt").write_text("4 state combat")
    rendered = attacca("render", command[1], "--cues", "cues.txt", "--seconds", 10, "-o", "-", text=False)
    assert done.stdout == rendered.stdout
    assert len((root / "examples/minimal/main.c").read_text().splitlines()) < 40


def test_the_game_starts_plays_music_and_quits(disk_device, program, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with subprocess.Popen([program.with_name("attacca-game")], stdout=subprocess.PIPE) as game:
        assert game.stdout.readline() == b"calm\n"
        game.terminate()
        assert game.wait(30) == 0
    assert samples(disk_device.read_bytes()).std() > 1e-4


def test_play_follows_edits_and_plays_on_through_a_faulty_one(attacca, disk_device, program, root, monkeypatch):
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "5")
    text = f"tempo = 120\nstart = 'a'\nsegments.s.file = '{root}/examples/music/Bass.ogg'\nstates.a.play = 's'\n"
    Path("score.toml").write_text(text)
    child, terminal = pty.fork()
    if child == 0:
        os.execv(program, [program, "play", "score.toml"])
    read_until(terminal, "bar 1 beat")
    Path("score.toml").write_text(text + "states.b.paly = 's'\n")
    assert "score.toml:5:" in read_until(terminal, "The old music plays on")
    Path("score.toml").write_text(text + "states.b.play = 's'\n")
    read_until(terminal, "[2] b")
    os.write(terminal, b"2")
    read_until(terminal, "state b")
    os.write(terminal, b"q")
    assert os.waitpid(child, 0)[1] == 0
