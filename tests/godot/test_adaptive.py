import re
import subprocess

import numpy as np
import pytest

RATE = 48000


def gains(audio, frame=0):
    """Of the left and the right probe, just before a frame."""
    return list(audio[int(frame) - 1] / 0.25)


def decibels(gain):
    return 20 * np.log10(gain)


def test_every_script_is_typed_and_free_of_warnings(project):
    assert not re.search("ERROR|WARNING", project.first_scan), project.first_scan


def test_the_libraries_need_only_the_c_library_and_export_only_their_entry(root):
    libraries = list((root / "build/release/addons/attacca/bin").iterdir())
    assert len(libraries) == 2
    for library in libraries:
        needed = re.findall(r"NEEDED.*\[(.*?)[.-]", subprocess.check_output(["readelf", "-d", library], text=True))
        exported = subprocess.check_output(["nm", "-D", "--defined-only", "-j", library], text=True)
        assert set(needed) <= {"libc", "libm", "libmvec", "ld"} and exported == "attacca_godot_init\n"


def test_mix_audio_gives_the_samples_of_render(project, attacca, root, tmp_path):
    audio, notes, _ = project.trial("stream.mix_audio")
    (tmp_path / "cues.txt").write_text(
        "@50000 state combat\n@100000 set intensity 0.9\n@100000 duck dialogue\n"
        "@150000 stinger treasure\n@150000 volume music -3 0.5\n@200000 event boss_started"
    )
    score = root / "examples/demo/score.toml"
    rendered = attacca("render", score, "--cues", "cues.txt", "--seconds", 12.5, "-o", "-", text=False).stdout
    assert audio.std() > 0.01 and audio.tobytes() == rendered
    assert (notes["position"]["state"], notes["position"]["bar"]) == ("boss", 2)


def test_faults_are_named(project):
    audio, notes, output = project.trial("stream.faults", errors=3)
    assert notes == {"missing": True, "faulty": True, "accepted": False} and not audio.any()
    assert "res://audio/bad.toml:2:8: cannot play 'gone.wav'" in output and "did you mean 'right'" in output


def test_a_stream_that_is_saved_as_a_resource_finds_its_score(project, noise):
    audio, _, _ = project.trial("stream.saved_as_a_resource")
    assert np.array_equal(audio[200:], noise[24200:25000])


def test_a_bank_streams(project, attacca, noise):
    attacca("pack", project.folder / "noise.toml", "--stream", "always", "-o", project.folder / "audio/noise.bank")
    heard = np.trim_zeros(project.trial("stream.a_bank_that_streams")[0][:, 0], "f")
    assert len(heard) > 1.5 * RATE and np.array_equal(heard, np.resize(noise[:, 0], len(heard)))


def test_it_plays_in_any_player_on_any_bus(project):
    assert gains(project.trial("stream.on_any_bus")[0]) == pytest.approx([0.5012, 0], abs=1e-4)


def test_a_change_lands_on_the_bar_through_a_stall_and_signals_follow_the_sound(project):
    audio, notes, _ = project.trial("director.change_after_a_stall")
    start = np.flatnonzero(audio[:, 0])[0]
    assert audio[start, 0] == 0.25
    assert np.flatnonzero(audio[:, 1] == 0.25)[0] - start == RATE
    assert (notes["state"], notes["layers"]) == ("right", ["right-side"])
    heard = {(kind, name): frame - start for kind, name, frame in reversed(notes["signals"])}
    for signal in (("state", "right"), ("bar", 2), ("marker", "middle"), ("layers", "right-side")):
        assert heard[signal] >= RATE


def test_ducking_respects_the_players_slider(project):
    audio, notes, _ = project.trial("director.duck_under_a_slider")
    assert decibels(gains(audio, notes["ducked"])[0]) == pytest.approx(-46, abs=0.01)
    assert decibels(gains(audio)[0]) == pytest.approx(-40, abs=0.01)
    assert decibels(audio.max() / 0.25) < -39.99 and notes["slider"] == -40


def test_pausing_with_the_tree_is_a_property(project):
    audio, notes, _ = project.trial("director.pause_with_the_tree")
    assert [gains(audio, frame)[0] for frame in (notes["playing"], notes["paused"], 0)] == [1, 0, 1]
    assert np.abs(np.diff(audio[int(notes["playing"]) :, 0])).max() < 0.002


def test_players_pushes_and_speed(project):
    audio, notes, _ = project.trial("director.players_pushes_and_speed")
    assert (notes["at_once"], notes["speeds"]) == ("right", [2, 1])
    assert notes["entered"] == [["main", "left"], ["main", "right"], ["ambience", "hum"], ["main", "left"]]
    heard = [gains(audio, frame) for frame in (notes["pushed"], notes["both"], 0)]
    assert np.allclose(heard, [[0, 1], [1, 0.5], [0, 0.5]], atol=1e-3)


def test_it_persists_saves_and_restores(project):
    audio, notes, _ = project.trial("director.save_and_restore")
    assert notes["restored"] and gains(audio, notes["changed"]) == [0, 1] and gains(audio) == [1, 0]


def test_a_director_in_a_scene_fades_out_with_it(project):
    audio, notes, _ = project.trial("director.belong_to_a_scene")
    level = np.trim_zeros(audio[:, 0]) / 0.25
    assert np.count_nonzero(level < 1) == pytest.approx(RATE / 2, abs=10)
    assert np.abs(np.diff(level)).max() < 1e-4 and not audio[-100:].any() and notes["nodes_left"] == 0


def test_hooks_turn_signals_into_commands(project):
    audio, notes, _ = project.trial("director.hooks")
    assert (
        notes["states"] == ["calm", "tension", "combat", "combat"][: len(notes["states"])] and len(notes["states"]) > 2
    )
    assert notes["saved"]["music"]["director"]["parameters"]["enemies_aware"]["target"] == 3
    assert gains(audio, notes["ducked"]) == pytest.approx([0.5012] * 2, abs=1e-4) and gains(audio) == [1, 1]


def test_a_score_plays_again_after_none_and_a_replaced_one_is_freed(project):
    audio, notes, _ = project.trial("director.scores_come_and_go", errors=1)
    assert gains(audio, notes["none"]) == [0, 0] and gains(audio, notes["again"]) == [1, 0]
    assert notes["refused"] and notes["freed"]


def test_a_missing_music_bus_is_said_once_and_the_music_plays(project):
    audio, _, output = project.trial("director.no_music_bus")
    assert output.count("no audio bus called 'Music'") == 1 and gains(audio) == pytest.approx([1, 1], abs=1e-4)


def test_the_bus_map_adds_to_a_layout_and_ducks_under_voice(project):
    audio, notes, _ = project.trial("director.bus_map")
    reverbs = {f"Reverb_{room}": 0 for room in ("Small", "Large", "Outdoor")}
    kept = {"Master": 0, "Music": -1.5, "Foley": 0}
    assert notes["levels"] == kept | {"SFX": 0, "UI": -3, "Voice": 0, "Ambient": -12} | reverbs
    assert len(notes["added"]) == 8 and notes["added_again"] == []
    assert decibels(gains(audio)[0] / gains(audio, notes["alone"])[0]) == pytest.approx(-6, abs=0.5)
