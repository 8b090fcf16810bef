import shutil

import numpy as np
import soundfile


def test_the_editor_follows_stems_shows_errors_auditions_and_sets_up_buses(copy):
    shutil.copy(copy.folder / "audio/left.wav", copy.folder / "audio/edited.wav")
    score = (copy.folder / "noise.toml").read_text().replace("noise", "edited")
    (copy.folder / "edited.toml").write_text(score)
    notes, output = copy.edit("editing")

    assert notes["types"] == ["AudioStream", "TextFile"] and len(list(copy.folder.glob("Cargo.*"))) == 1
    assert (notes["before"], notes["after"]) == ([0.25, 0], [0, 0.25])
    assert "res://edited.toml:3:1: unknown key 'temop'; did you mean 'tempo'?" in output
    assert any("edited.toml:3:1: error" in label for label in notes["labels"])
    assert {"Play", "left", "right", "dialogue"} <= set(notes["buttons"])
    assert any(label.startswith("bar ") for label in notes["playing"])
    assert {"Stop", "added"} <= set(notes["reloaded_buttons"]) and notes["reloaded"] == ["right", True]
    assert "Reverb_Outdoor" in (copy.folder / "default_bus_layout.tres").read_text()


def save_adaptive_resources(made):
    for name, channel in {"left": 0, "right": 1}.items():
        audio = np.zeros((96000, 2))
        audio[:, channel] = 0.25
        soundfile.write(made.folder / f"{name}.ogg", audio, 48000)
    made.scan()
    for settings in made.folder.glob("*.ogg.import"):
        settings.write_text(settings.read_text().replace("bpm=0", "bpm=120").replace("loop=false", "loop=true"))
    made.trial("stream.save_adaptive_resources")


def test_import_converts_what_godot_saves(copy, attacca, tmp_path):
    save_adaptive_resources(copy)
    said = attacca("import", copy.folder / "clips.tres", "-o", "score.toml").stderr
    assert "holds the previous clip" in said and "AudioStreamGenerator" in said
    (tmp_path / "cues.txt").write_text("0.7 state both\n5 state turns")
    attacca("render", "score.toml", "--cues", "cues.txt", "--seconds", 10, "-o", "out.wav")
    audio = soundfile.read("out.wav")[0]
    levels = [audio[int(seconds * 48000)] / 0.25 for seconds in (1.9, 3.2, 6.5, 8)]
    assert np.allclose(levels, [[1, 0], [1, 0.5], [0, 1], [1, 0]], atol=0.03)


def test_the_editor_makes_converts_and_audits_scores_opens_the_studio_and_keeps_seeds_and_constants(copy, root):
    (copy.folder / "songs").mkdir()
    for name in ("Bass", "Drums"):
        shutil.copy(root / f"examples/music/{name}.ogg", copy.folder / "songs")
    soundfile.write(copy.folder / "audio/ramp.wav", np.linspace(0, 0.5, 96000), 48000)
    (copy.folder / "broken.toml").write_text((copy.folder / "noise.toml").read_text().replace("noise", "ramp"))
    save_adaptive_resources(copy)
    notes, output = copy.edit("tools")
    assert "ERROR" not in output, output
    assert [each[:1] for each in notes["offered"]] == [
        ["Make a Score from This Folder"],
        ["Convert to a Score"],
        ["Open in the Studio"],
        [],
    ]
    assert "Wrote res://songs/score.toml" in notes["made"]
    assert "Drums.ogg" in (copy.folder / "songs/score.toml").read_text()
    assert "'res://songs/score.toml' exists" in notes["made_again"] and notes["studio"] == "songs"
    assert "Wrote res://turns.toml" in notes["converted"] and "playlists" in (copy.folder / "turns.toml").read_text()
    assert "Error: " in notes["audited"] and len(list(copy.folder.glob(".godot/editor/attacca-audit-*.html"))) == 1
    assert (notes["constants"]["STATE_LEFT"], notes["constants"]["TAG_NIGHT"]) == ("left", "Night")
    assert '2 "odd" \\ name' in notes["constants"].values()
    assert copy.trial("stream.settings")[1] == {"seed": 77, "score": "res://songs/score.toml"}


def test_a_score_has_dependencies_and_follows_files_that_move(copy):
    songs = copy.folder / "songs"
    (songs / "parts").mkdir(parents=True)
    for name in ("a.wav", "parts/b.wav"):
        shutil.copy(copy.folder / "audio/left.wav", songs / name)
    score = "\ufeffinclude = 'parts/more.toml'\r\n[segments.a]  # from \"a.wav\"\r\nfile = 'a.wav'\r\n[states.a]\r\n"
    (songs / "score.toml").write_bytes(score.encode())
    (songs / "parts/more.toml").write_text("[segments.b]\nstems = { x = 'b.wav', y = '../a.wav' }\n")
    notes, _ = copy.edit("moves")
    assert sorted(notes["needs"]) == [f"res://songs/{name}" for name in ("a.wav", "parts/b.wav", "parts/more.toml")]
    moved = score.replace("'parts/more.toml'", '"parts/more.toml"').replace("'a.wav'", '"parts/first take.wav"')
    assert (copy.folder / "score.toml").read_bytes() == moved.encode() and "error" not in notes["report"]
    assert "x = 'b.wav', y = \"first take.wav\"" in (copy.folder / "parts/more.toml").read_text()
