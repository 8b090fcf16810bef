import os
from pathlib import Path

import numpy as np
import pytest
import soundfile

SCORE = """start = "a"
segments.s.stems = { a = "a.wav", b = "deep/b.ogg", c = "c.mp3", d = "d.flac" }
states.a.play = "s"
"""


@pytest.fixture
def loose(attacca, stems):
    music, rate = stems
    os.mkdir("deep")
    for name, audio in zip(("a.wav", "deep/b.ogg", "c.mp3", "d.flac"), music.values()):
        soundfile.write(name, audio[: 4 * rate], rate)
    Path("score.toml").write_text(SCORE)
    return render(attacca, "score.toml")


def render(attacca, path):
    return np.frombuffer(attacca("render", path, "--seconds", 5, "-o", "-", text=False).stdout, "f4")


@pytest.mark.parametrize("options", ["", "--stream always", "--permissive", "--codec flac --stream always"])
def test_a_bank_sounds_exactly_as_its_score(attacca, loose, options):
    attacca("pack", "score.toml", "-o", "deep/music.bank", *options.split())
    attacca("pack", "deep/music.bank", "-o", "again.bank")
    for path in ("a.wav", "deep/b.ogg", "c.mp3", "d.flac", "score.toml"):
        os.remove(path)
    attacca("check", "deep/music.bank")
    assert np.array_equal(render(attacca, "deep/music.bank"), loose)
    assert np.array_equal(render(attacca, "again.bank"), loose)


@pytest.mark.parametrize("codec, least_db", [("vorbis", 20), ("light", 35)])
def test_transcoding_keeps_the_music_and_quality_buys_accuracy(attacca, loose, codec, least_db):
    sizes, errors = [], []
    for quality in (5, 9):
        attacca("pack", "score.toml", "-o", "music.bank", "--codec", codec, "--quality", quality)
        sizes.append(os.path.getsize("music.bank"))
        errors.append((render(attacca, "music.bank") - loose).std())
    assert sizes[0] < sizes[1] and 0 < errors[1] < errors[0] < loose.std() * 10 ** (-least_db / 20)


def test_packing_is_repeatable_and_harms_no_file(attacca, loose):
    attacca("pack", "score.toml", "-o", "music.bank")
    before = Path("music.bank").read_bytes()
    assert attacca("pack", "score.toml", "-o", "-", text=False).stdout == before
    assert "own inputs" in attacca("pack", "score.toml", "-o", "a.wav", status=2).stderr
    Path("score.toml").write_text(SCORE.replace("a.wav", "A.wav"))
    assert "did you mean 'a.wav'" in attacca("pack", "score.toml", "-o", "music.bank", status=1).stderr
    assert Path("music.bank").read_bytes() == before


def test_damage_in_what_streams_fails_check_and_render(attacca, loose):
    attacca("pack", "score.toml", "-o", "music.bank", "--stream", "always")
    damaged = bytearray(Path("music.bank").read_bytes())
    damaged[300000] ^= 1
    Path("music.bank").write_bytes(damaged)
    assert "damaged" in attacca("check", "music.bank", status=1).stderr
    assert "damaged" in attacca("render", "music.bank", "-o", "out.wav", status=1).stderr
    assert not os.path.exists("out.wav")
