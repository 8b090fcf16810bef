"""The commands, on a score that is too large to be held in memory."""

import os
from pathlib import Path

import numpy as np
import pytest
import soundfile

RATE = 48000
SCORE = """start = "a"
segments.s.stems = { a = "a.wav", b = "b.flac", c = "c.wav" }
states.a.play = "s"
"""


@pytest.fixture
def mix(attacca):
    random = np.random.default_rng(1)
    stems = [random.integers(-3000, 3000, (70 * RATE, channels)) / 32768 for channels in (2, 2, 1)]
    for name, audio, subtype in zip(("a.wav", "b.flac", "c.wav"), stems, ("FLOAT", "PCM_16", "PCM_24")):
        soundfile.write(name, audio if subtype == "FLOAT" else np.int32(audio * 2**31), RATE, subtype)
    Path("score.toml").write_text(SCORE)
    return sum(stems)


def render(attacca, path, *options):
    done = attacca("render", path, "--seconds", 72, "-o", "-", *options, text=False)
    return np.frombuffer(done.stdout, "f4").reshape(-1, 2)


def test_the_files_and_their_bank_give_the_exact_mix(attacca, mix):
    attacca("pack", "score.toml", "--stream", "always", "-o", "music.bank")
    expected = np.concatenate([mix, mix[: 2 * RATE]])
    for arguments in (["score.toml"], ["score.toml", "--cache", 0], ["music.bank"]):
        assert np.array_equal(render(attacca, *arguments), expected)


@pytest.mark.parametrize("name", ["a.wav", "b.flac"])
def test_damage_in_the_middle_of_a_file_fails_every_command_that_reads_it(attacca, mix, name):
    with open(name, "r+b") as file:
        file.seek(os.path.getsize(name) // 2)
        file.write(b"\xff" * 16)
    for words in ("check", "pack -o out", "audit", "render --seconds 70 -o out.wav"):
        command, *options = words.split()
        assert f"{name}'" in attacca(command, "score.toml", *options, status=1).stderr
    assert not list(Path().glob("out*"))
