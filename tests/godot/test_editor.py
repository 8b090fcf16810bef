import json
import shutil

import numpy as np
import soundfile

# Stands in for a player: visits each scene of the example, and records what is heard.
VISITOR = """extends Node
func _ready() -> void:
    var capture := AudioEffectCapture.new()
    capture.buffer_length = 30.0
    AudioServer.add_bus_effect(0, capture)
    for scene: String in ["meadow", "arena", "menu"]:
        await get_tree().create_timer(1.0).timeout
        get_tree().change_scene_to_file("res://%s.tscn" % scene)
        await get_tree().create_timer(0.3).timeout
        EventBus.player_took_damage.emit()
        await get_tree().create_timer(0.3).timeout
        print("in ", scene, ": ", MusicDirector.get_state(), ".")
    print("by path: ", AudioStreamAttacca.load_from_file("res://music/wander.toml").get_contract().start)
    var heard := capture.get_buffer(capture.get_frames_available())
    FileAccess.open(OS.get_cmdline_user_args()[0], FileAccess.WRITE).store_buffer(heard.to_byte_array())
    get_tree().quit()
"""


def test_the_editor_follows_stems_shows_errors_auditions_and_sets_up_buses(project, tmp_path):
    edited = type(project)(shutil.copytree(project.folder, tmp_path / "project"))
    shutil.copy(edited.folder / "audio/left.wav", edited.folder / "audio/edited.wav")
    score = (edited.folder / "noise.toml").read_text().replace("noise", "edited")
    (edited.folder / "edited.toml").write_text(score)
    output = edited.godot("--headless", "--editor", "--", "editor")
    assert "trial finished" in output
    notes = json.loads((edited.folder / "notes.json").read_text())

    assert notes["types"] == ["AudioStreamAttacca", "TextFile"] and len(list(edited.folder.glob("Cargo.*"))) == 1
    assert (notes["before"], notes["after"]) == ([0.25, 0], [0, 0.25])
    assert "res://edited.toml:3:1: unknown key 'temop'; did you mean 'tempo'?" in output
    assert any("edited.toml:3:1: error" in label for label in notes["labels"])
    assert {"Play", "left", "right", "dialogue"} <= set(notes["buttons"])
    assert any(label.startswith("bar ") for label in notes["playing"])
    assert {"Stop", "added"} <= set(notes["reloaded_buttons"]) and notes["reloaded"] == ["right", True]
    assert "Reverb_Outdoor" in (edited.folder / "default_bus_layout.tres").read_text()


def test_import_converts_what_godot_saves(project, attacca, tmp_path):
    made = type(project)(shutil.copytree(project.folder, tmp_path / "project"))
    for name, channel in {"left": 0, "right": 1}.items():
        audio = np.zeros((96000, 2))
        audio[:, channel] = 0.25
        soundfile.write(made.folder / f"{name}.ogg", audio, 48000)
    made.scan()
    for settings in made.folder.glob("*.ogg.import"):
        settings.write_text(settings.read_text().replace("bpm=0", "bpm=120").replace("loop=false", "loop=true"))
    made.trial("stream.save_adaptive_resources")

    said = attacca("import", made.folder / "clips.tres", "-o", "score.toml").stderr
    assert "holds the previous clip" in said and "AudioStreamGenerator" in said
    (tmp_path / "cues.txt").write_text("0.7 state both\n5 state turns")
    attacca("render", "score.toml", "--cues", "cues.txt", "--seconds", 10, "-o", "out.wav")
    audio = soundfile.read("out.wav")[0]
    levels = [audio[int(seconds * 48000)] / 0.25 for seconds in (1.9, 3.2, 6.5, 8)]
    assert np.allclose(levels, [[1, 0], [1, 0.5], [0, 1], [1, 0]], atol=0.03)


def test_the_exported_example_plays_its_music(example, tmp_path):
    template = example.godot("--template").strip()
    presets, settings = example.folder / "export_presets.cfg", example.folder / "project.godot"
    presets.write_text(presets.read_text().replace('release=""', f'release="{template}"'))
    settings.write_text(settings.read_text().replace("\n\n[display]", '\nVisitor="*res://visitor.gd"\n\n[display]'))
    (example.folder / "visitor.gd").write_text(VISITOR)
    assert "ERROR" not in example.scan()
    (tmp_path / "out").mkdir()
    assert "ERROR" not in example.godot("--headless", "--export-release", "Linux", tmp_path / "out/game")

    shutil.rmtree(example.folder / "music")
    output = example.godot("--run", tmp_path / "out/game", "--headless", "--", tmp_path / "heard.raw")
    assert "in meadow: .\nin arena: combat.\nin menu: .\nby path: wander" in output and "SCRIPT" not in output
    audio = np.fromfile(tmp_path / "heard.raw", "f4")
    assert len(audio) > 300000 and min(part.std() for part in np.array_split(audio[30000:], 8)) > 0.005
