import json
import resource
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile


@pytest.fixture
def action(root):
    return [root / "examples/action/score.toml", "--cues", root / "examples/action/cues.txt"]


def test_each_format_holds_the_same_music(attacca, action):
    raw = np.frombuffer(attacca("render", *action, "--seconds", 10, "-o", "-", text=False).stdout, "f4").reshape(-1, 2)
    assert raw.shape == (480000, 2) and raw.std() > 0.01
    for name, subtype, tolerance in [("a.wav", "FLOAT", 0), ("a.FLAC", "PCM_24", 1e-5), ("a.ogg", "VORBIS", 0.1)]:
        attacca("render", *action, "--seconds", 10, "-o", name)
        assert soundfile.info(name).subtype == subtype
        assert (soundfile.read(name)[0] - raw).std() <= tolerance * raw.std()


def test_the_file_depends_on_neither_block_nor_cache(attacca, action):
    attacca("render", *action, "--rate", 44100, "-o", "one.wav", "--events", "one.jsonl")
    attacca("render", *action, "--rate", 44100, "-o", "two.wav", "--events", "two.jsonl", "--block", 77, "--cache", 0)
    assert Path("one.wav").read_bytes() == Path("two.wav").read_bytes()
    assert Path("one.jsonl").read_text() == Path("two.jsonl").read_text()
    assert soundfile.info("one.wav").duration == 58 + 36 + 4
    events = [json.loads(line) for line in Path("one.jsonl").read_text().splitlines()]
    assert [event["frame"] for event in events] == sorted(event["frame"] for event in events)
    assert {"frame": 9 * 44100, "type": "state", "name": "combat"} in events


def test_more_cues_than_the_queue_holds_all_land_on_their_frames(attacca, root):
    cues = [f"@{frame} state {('calm', 'combat')[frame % 2]}" for frame in range(1, 6000)]
    Path("cues.txt").write_text("\n".join(reversed(cues)))
    score = root / "examples/action/score.toml"
    attacca("render", score, "--cues", "cues.txt", "--block", 8192, "--seconds", 1, "-o", "a.wav", "--events", "e")
    events = map(json.loads, Path("e").read_text().splitlines())
    assert [event["frame"] for event in events if event["type"] == "state"] == list(range(6000))


@pytest.mark.parametrize("name", ["out.wav", "out.flac", "out.ogg"])
def test_a_write_that_fails_leaves_the_old_file_and_no_litter(attacca, action, name):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))

    Path(name).write_text("old")
    assert name in attacca("render", *action, "-o", name, status=1, preexec_fn=small_disk).stderr
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(name, "old")]


def test_it_does_not_write_over_its_own_inputs(attacca, root):
    shutil.copy(root / "examples/music/treasure.ogg", "a.ogg")
    Path("score.toml").write_text('start = "a"\nsegments.a.file = "a.ogg"\nstates.a.play = "a"\n')
    attacca("render", "score.toml", "-o", "./a.ogg", status=2)
    attacca("render", "score.toml", "-o", "out.wav", "--events", "score.toml", status=2)
    assert Path("a.ogg").read_bytes() == (root / "examples/music/treasure.ogg").read_bytes()


def test_a_path_in_the_wrong_case_gets_the_right_spelling(attacca, root):
    Path("Music").mkdir()
    shutil.copy(root / "examples/music/treasure.ogg", "Music/Theme.ogg")
    Path("score.toml").write_text('segments.a.file = "music/theme.OGG"\n')
    assert "did you mean 'Music/Theme.ogg'" in attacca("check", "score.toml", status=1).stderr


@pytest.mark.parametrize(
    "words", ["", "rendre", "render", "render s.toml", "render s.toml -o a.mp4", "render s.toml -o a.wav --seconds nan"]
)
def test_a_wrong_call_exits_with_2(attacca, words):
    assert attacca(*words.split(), status=2).stderr
