"""`init` and `import`."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
import soundfile
import tomllib

DEFS = """<project><track type="music"><name>Cave</name><fadeOut>500</fadeOut><reverb>3</reverb>
<audio><name>in</name><filename>0.wav</filename><type>1</type></audio>
<audio><name>a</name><filename layer="x">1.wav</filename><type>2</type><bpm>120</bpm><bars>1</bars>
  <minMovementBars>1</minMovementBars><condId>2</condId></audio>
<audio><name>b "2"</name><filename>2.wav</filename><type>2</type><condId>2</condId><condValue>1</condValue></audio>
<audio><name>c</name><filename>3.wav</filename><type>4</type><condId>7</condId><condType>1</condType>
  <condValue>4</condValue></audio></track></project>"""


@pytest.fixture
def init(attacca, stems):
    def run(files):
        for name, audio in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            soundfile.write(name, audio, stems[1], format="WAV")
        attacca("init", ".")
        assert attacca("check", "score.toml").stderr == ""
        return tomllib.loads(Path("score.toml").read_text())

    return run


@pytest.fixture
def mix(stems):
    return sum(stems[0].values())


def story(attacca, cues, seconds, kind="state"):
    Path("cues.txt").write_text(cues)
    attacca("render", "score.toml", "--cues", "cues.txt", "--seconds", seconds, "-o", "out.wav", "--events", "events")
    events = map(json.loads, Path("events").read_text().splitlines())
    return [(each["name"], round(each["frame"] / 48000, 2)) for each in events if each["type"] == kind]


def test_stems_become_layers_with_the_tempo_of_their_onsets(init, stems):
    score = init({f"Cave {name}.wav": audio for name, audio in stems[0].items()})
    assert (score["segments"]["cave"]["tempo"], score["segments"]["cave"]["bars"]) == (120, 8)
    assert [layer["stem"] for layer in score["layers"]][-1] == "drums" and len(score["layers"]) == 3
    assert "likely: from the onsets and the length" in Path("score.toml").read_text()


def test_names_give_tempo_meter_bars_pickup_and_tail(init, mix):
    score = init({"Theme_120bpm3-4_L8M-P1B.wav": mix[:600000], "Title (RT 4.5).wav": mix})["segments"]
    assert score["theme"] | {"file": ""} == {"file": "", "tempo": 120, "meter": "3/4", "bars": 8, "pickup": "1 beat"}
    assert score["title"]["length"] == "11.5 s"


def test_a_length_that_is_not_whole_bars_is_right_in_any_meter(init, attacca, mix, stems):
    init({"a_120bpm6-8.wav": mix[: 8 * stems[1]]})
    assert story(attacca, "", 9, "loop") == [("a", 8)]


def test_a_proposed_loop_counts_bars_of_the_names_meter(init, mix):
    segment = init({"a_120bpm5-4.wav": np.concatenate([mix, mix, mix[:333333]])})["segments"]["a"]
    assert 8 <= segment["bars"] <= 15 and segment["crossfade"]


@pytest.mark.parametrize(
    "name", ["Level_80_BPM_120", "take_25_bpm120", "Track 01 BPM 120", "x 120 BPM 02", "120bpm_90"]
)
def test_another_number_beside_the_word_bpm_is_not_the_tempo(init, mix, name):
    assert [each["tempo"] for each in init({f"{name}.wav": mix})["segments"].values()] == [120]


def test_a_tempo_in_a_name_may_be_padded_with_a_zero(init, mix):
    assert init({"theme_060bpm.wav": mix})["segments"]["theme"]["tempo"] == 60


def test_variations_past_the_limit_are_named(init, stems):
    score = init({f"{name}.wav": stems[0]["bass"][:96000] for name in ["pad", *(f"bass_{n}" for n in range(66))]})
    assert len(score["segments"]["theme"]["stems"]["bass"]) == 64
    assert Path("score.toml").read_text().count("is left out") == 2


def test_the_five_names_get_the_whole_plan_even_at_different_tempos(init, attacca, mix, stems):
    quick = mix[np.round(np.arange(len(mix) * 4 // 5) * 1.25).astype(int)]
    score = init(
        {"calm.wav": mix, "tension.wav": mix, "combat.wav": quick, "boss.wav": quick, "victory.wav": mix[:99999]}
    )
    assert [score["segments"][name]["tempo"] for name in ("calm", "combat")] == [120, 150]
    cues = "1 event enemy_detected_player\n2 event player_took_damage\n3 event encounter_cleared\n8 event boss_started"
    assert story(attacca, cues, 10) == [
        ("calm", 0), ("tension", 1), ("combat", 2), ("victory", 3), ("calm", 7), ("boss", 9)
    ]  # fmt: skip


def test_an_intro_loops_an_outro_and_a_tail(init, attacca, mix, stems):
    rate = stems[1]
    tailed = np.concatenate([mix, mix[: int(1.3 * rate)] * np.geomspace(0.2, 1e-4, int(1.3 * rate))[:, None]])
    init({"a/x_intro.wav": mix[: 4 * rate], "a/x_loop.wav": tailed, "a/x_outro.wav": mix[: 3 * rate]})
    assert story(attacca, "21 state x_end", 23, "segment") == [("x_intro", 0), ("x", 4), ("x_outro", 22)]


def test_a_track_that_is_not_cut_to_loop_gets_bar_aligned_points_and_a_crossfade(init, attacca, mix, stems):
    song = np.concatenate(
        [np.zeros((stems[1] * 3 // 10, 2)), mix, mix, mix[:333333] * np.linspace(1, 0, 333333)[:, None]]
    )
    segment = init({"song.wav": song})["segments"]["song"]
    assert segment["tempo"] == 120 and (segment["bars"] + 1 - int(segment["loop_start"][4:])) % 8 == 0
    assert (float(segment["pickup"][:-2]) - 0.25) % 0.5 == pytest.approx(0.05, abs=0.02) and segment["crossfade"]
    assert not [each for each in json.loads(attacca("audit", "score.toml", "--json").stdout)["findings"]]


def test_odd_names_stay_text_and_faulty_files_are_named(init, mix):
    Path("broken.ogg").write_text("no")
    score = init({'a "b" #1 é.wav': mix, "._hidden.wav": mix})
    assert [each["file"] for each in score["segments"].values()] == ['a "b" #1 é.wav']
    assert "'broken.ogg' is left out" in Path("score.toml").read_text()


def test_neither_command_overwrites_or_writes_nonsense(attacca):
    assert "holds no WAV" in attacca("init", ".", status=1).stderr
    Path("a.tres").write_text('[gd_resource type="AudioStreamPlaylist"]\n[resource]\nstream_count = [1,\n\n"')
    assert "a.tres:5:1: error" in attacca("import", "a.tres", "-o", "score.toml", status=1).stderr
    assert os.listdir() == ["a.tres"]
    Path("score.toml").write_text("mine")
    for command in (["init", "."], ["import", "a.tres", "-o", "score.toml"]):
        assert "exists" in attacca(*command, status=1).stderr
    assert Path("score.toml").read_text() == "mine"


def test_import_turns_oamls_conditions_into_states_and_rules(attacca):
    os.mkdir("old")
    for number in range(4):
        soundfile.write(f"old/{number}.wav", np.full(96000, 0.1), 48000)
    Path("old/oaml.defs").write_text(DEFS)
    assert "<reverb>" in attacca("import", "old/oaml.defs", "-o", "score.toml").stderr
    heard = story(attacca, "2.5 set main_loop 1\n5 set condition_7 5", 7, "segment")
    assert heard == [("in", 0), ("a", 2), ('b "2"', 4), ("c", 5)]


def test_import_leaves_a_godot_clip_with_no_tempo_at_once_and_the_others_on_the_beat(attacca):
    for name in ("counted", "free"):
        soundfile.write(f"{name}.ogg", np.zeros(192000), 48000)
    Path("counted.ogg.import").write_text("[params]\nloop=true\nbpm=120.0\n")
    files = '[ext_resource path="res://counted.ogg" id="1"]\n[ext_resource path="res://free.ogg" id="2"]\n'
    clips = 'clip_count = 2\nclip_0/stream = ExtResource("1")\nclip_1/stream = ExtResource("2")\n'
    Path("a.tres").write_text(f'[gd_resource type="AudioStreamInteractive" format=3]\n{files}[resource]\n{clips}')
    attacca("import", "a.tres", "-o", "score.toml")
    heard = story(attacca, "0.2 state clip_1\n2.2 state clip_0", 4)
    assert heard == [("clip_0", 0), ("clip_1", 0.5), ("clip_0", 2.2)]


def test_import_keeps_a_sounds_volume_and_names_what_it_cannot_read(attacca):
    soundfile.write("a.wav", np.full(48000, 0.1), 48000)
    audio = "<audio><name>{}</name><filename>a.wav</filename>{}</audio>".format
    music = audio("a", "<bpm>120,5</bpm>") + audio("b", "<type>3</type>") + audio("c", "<type>3</type>")
    sounds = "<volume>0.1</volume>" + audio("hit", "<volume>0.1</volume>")
    Path("a.defs").write_text(f'<project><track>{music}</track><track type="sfx">{sounds}</track></project>')
    said = attacca("import", "a.defs", "-o", "score.toml").stderr
    assert "'120,5' is not a number" in said and "the end clip 'b'" in said
    assert tomllib.loads(Path("score.toml").read_text())["stingers"]["hit"]["gain"] == -40


def test_import_of_a_scene_keeps_a_mute_and_names_all_that_it_leaves(attacca):
    soundfile.write("é.wav", np.full(48000, 0.1), 48000)
    Path("a.tscn").write_text(r"""[gd_scene format=3]
        [ext_resource path="res://\u00e9.wav" id="1"]
        [sub_resource type="AudioStreamPlaylist" id="first"]
        [sub_resource type="AudioStreamSynchronized" id="last"]
        stream_count = 3
        stream_0/stream = ExtResource("1")
        stream_0/volume = inf_neg
        stream_1/stream = ExtResource("9")
        stream_2/stream = SubResource("last")
        [node name="One"]
        stream = SubResource("first")
        [node name="Two"]
        stream = SubResource("last")""")
    said = attacca("import", "a.tscn", "-o", "score.toml").stderr
    assert all(part in said for part in ("node 'One'", "'stream_1/stream'", "holds itself")) and "Two" not in said
    assert tomllib.loads(Path("score.toml").read_text())["segments"]["a"]["stems"] == {
        "é": {"file": "é.wav", "gain": -60}
    }


def test_init_prefers_the_master_to_a_lossy_copy(attacca, stems):
    for ending in ("mp3", "ogg", "wav"):
        soundfile.write(f"theme.{ending}", stems[0]["bass"], stems[1])
    attacca("init", ".")
    assert json.loads(attacca("check", "score.toml", "--json").stdout)["files"] == ["theme.wav"]
