import html.parser
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile

SCORE = """tempo = 120
start = "calm"
[segments.s.stems]
pad = "ambientpad.wav"
bass = "bass.wav"
drums = "drums.wav"
melody = "melody.wav"
[states.calm]
play = "s"
mix = { pad = 0, melody = 0 }
[states.combat]
play = "s"
mix = { pad = -3, bass = 0, drums = 0 }
"""


@pytest.fixture
def audit(attacca, program, stems):
    music, rate = stems

    def run(more="", **changes):
        for name, audio in (music | changes).items():
            soundfile.write(f"{name}.wav", audio, rate, "FLOAT")
        Path("score.toml").write_text(SCORE + more)
        done = subprocess.run([program, "audit", "score.toml", "--json"], capture_output=True)
        report = json.loads(done.stdout)
        assert done.returncode == any(each["severity"] == "error" for each in report["findings"])
        return report

    return run


def only(report, kind):
    assert {each["kind"] for each in report["findings"]} == {kind}, report["findings"]
    assert all(each["advice"] and each["line"] for each in report["findings"])
    return report["findings"][0]["message"]


def faster(audio, ratio):
    places = np.arange(len(audio)) * ratio % len(audio)
    moved = np.column_stack([np.interp(places, np.arange(len(audio)), side) for side in audio.T])
    return moved * np.minimum(1, np.arange(len(audio))[::-1] / 200)[:, None]


@pytest.mark.parametrize("example", ["demo", "action", "arena"])
def test_the_examples_are_clean(attacca, root, example):
    assert "0 errors, 0 warnings" in attacca("audit", root / f"examples/{example}/score.toml").stdout


def test_sound_music_gets_its_figures_and_no_finding(audit):
    report = audit('[[transitions]]\nto = "combat"\nat = "2 bars"')
    assert report["findings"] == []
    assert report["waits"] == [{"from": "calm", "to": "combat", "seconds": 4, "file": "score.toml", "line": 14}]
    assert all(-35 < state["lufs"] < state["true_peak"] < 0 for state in report["states"])


def test_a_loop_that_is_cut_in_mid_note_clicks(audit, stems):
    pad = stems[0]["ambientpad"]
    cut = np.concatenate([pad[:-9000], pad[np.abs(pad[9000:, 0]).argmax() :][:9000]])
    assert "'ambientpad.wav'" in only(audit(ambientpad=cut), "seam-click")


def test_padding_is_a_gap(audit, stems):
    padded = stems[0]["ambientpad"].copy()
    padded[-stems[1] // 20 :] = 0
    assert "ms of silence" in only(audit(ambientpad=padded), "gap")


@pytest.mark.parametrize("seconds, words", [(0.04, "behind"), (-0.04, "ahead of")])
def test_a_stem_that_is_offset(audit, stems, seconds, words):
    found = audit(drums=np.roll(stems[0]["drums"], round(seconds * stems[1]), axis=0))["findings"]
    assert any(each["kind"] == "stem-offset" and "'drums.wav'" in each["message"] for each in found)
    assert any(words in each["message"] for each in found)


def test_a_stem_at_another_tempo(audit, stems):
    assert "about 124.8" in only(audit(drums=faster(stems[0]["drums"], 1.04)), "tempo-mismatch")


def test_a_stem_in_another_key(audit, stems):
    pad = stems[0]["ambientpad"]
    raised = [faster(bar, 2 ** (1 / 12)) * np.hanning(len(bar))[:, None] ** 0.2 for bar in np.split(pad, 8)]
    found = audit(ambientpad=np.concatenate(raised))["findings"]
    assert any(each["kind"] == "key-clash" and "1 semitone" in each["message"] for each in found)


def test_clipping_and_true_peak(audit, stems):
    assert "over full scale" in only(audit("[buses.music]\ngain = 15"), "clipping")
    between = np.sin(np.arange(len(stems[0]["bass"])) * np.pi / 2 + np.pi / 4) * np.hanning(len(stems[0]["bass"]))
    more = '[segments.t]\nfile = "t.wav"\n[states.t]\nplay = "t"'
    assert "true-peak" in [each["kind"] for each in audit(more, t=np.column_stack([between] * 2) * 1.3)["findings"]]


def test_a_dip_and_a_jump_in_level(audit):
    assert "dips by" in only(audit('[[transitions]]\nto = "combat"\nfade_out = 0\nfade_in = 4'), "level-dip")
    faint = '[states.faint]\nplay = "s"\nmix = { pad = -25 }'
    assert "'faint'" in only(audit(faint), "level-jump")


def test_a_sting_that_loops_and_one_that_is_cut_off_or_late(audit, root, stems):
    sting, rate = soundfile.read(root / "examples/music/treasure.ogg")
    assert "goes round" in only(
        audit('[segments.won]\nfile = "w.wav"\n[states.won]\nplay = "won"', w=sting), "sting-loops"
    )
    stinger = '[stingers.won]\nfile = "w.wav"\nat = "beat"'
    assert "the end of" in only(audit(stinger, w=sting[: 9000 + np.abs(sting[9000:, 0]).argmax()]), "seam-click")
    assert "sounds late" in only(audit(stinger, w=np.pad(sting, ((rate // 10, 0), (0, 0)))), "gap")


def test_a_duck_that_buries_and_a_long_wait(audit):
    assert "takes 30 dB" in only(audit("[ducks.talk]\nby = -30"), "duck-buries")
    assert "16.0 s" in only(audit('[[transitions]]\nat = "end"'), "long-wait")


def test_the_page_stands_alone_and_names_stay_text(audit, attacca):
    audit('[ducks."<script>alert(1)</script>"]\nby = -30')
    attacca("audit", "score.toml", "--html", "report.html")
    tags, texts = [], []
    parser = html.parser.HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, pairs: tags.append((tag, dict(pairs))), texts.append
    parser.feed(Path("report.html").read_text())
    assert "<script>alert(1)</script>" in "".join(texts) and "script" not in dict(tags) and "polygon" in dict(tags)
    (source,) = [pairs["src"] for _, pairs in tags if "src" in pairs]
    assert source.startswith("data:audio/ogg;base64,T2dnU") and len(source) > 20000
