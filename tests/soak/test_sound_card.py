"""Plays live through PulseAudio, with every core busy, and holds the recording against a render."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np

SECONDS = int(os.environ.get("ATTACCA_LIVE_SECONDS", 600))
STATES = ["tension", "combat", "boss", "victory", "calm"]


def sounding(audio):
    """The frames that are not silent, each with its place."""
    frames = audio.view("u8")
    return np.rec.fromarrays([np.flatnonzero(frames), frames[frames != 0]], names="frame,samples")


def test_a_busy_machine_leaves_no_gap(attacca, root, tmp_path, monkeypatch):
    for name in ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/socket")
    monkeypatch.setenv("SDL_AUDIODRIVER", "pulseaudio")
    Path("cues.txt").write_text("".join(f"{at} state {STATES[at // 7 % 5]}\n" for at in range(3, SECONDS, 7)))
    music = [root / "examples/demo/score.toml", "--cues", "cues.txt", "--seconds", SECONDS, "--cache", 0]
    sink = "module-null-sink sink_name=card format=float32le rate=48000 channels=2 norewinds=1"
    socket = f"module-native-protocol-unix socket={tmp_path}/socket auth-anonymous=1"

    with ExitStack() as running:

        def start(*command, **options):
            process = running.enter_context(subprocess.Popen(list(map(str, command)), **options))
            running.callback(process.terminate)
            return process

        start("pulseaudio", "-n", "--exit-idle-time=-1", "--log-level=0", "-L", sink, "-L", socket)
        time.sleep(3)
        with open("recording.raw", "wb") as recording:
            start("parec", "-d", "card.monitor", "--format=float32le", "--rate=48000", "--raw", stdout=recording)
        for _ in range(os.cpu_count()):
            start(sys.executable, "-c", "while True: pass")
        time.sleep(2)
        assert start(root / "build/release/bin/attacca", "play", *music, stdout=subprocess.DEVNULL).wait() == 0
        time.sleep(3)

    expected = sounding(np.frombuffer(attacca("render", *music, "-o", "-", text=False).stdout, "f4"))
    heard = sounding(np.fromfile("recording.raw", "f4"))[: len(expected)]
    assert np.array_equal(heard["samples"], expected["samples"]), "the engine lost or changed samples"
    delays = heard["frame"] - expected["frame"]
    assert np.count_nonzero(np.diff(delays)) == 0, "the device ran dry this often"
