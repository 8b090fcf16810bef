"""What a team needs in order to share a project: it opens everywhere, survives an update, and explains itself."""

import shutil
from xml.etree import ElementTree

import numpy as np


def test_with_no_library_the_project_opens_and_runs_and_scenes_blend(copy):
    shutil.rmtree(copy.folder / "addons/attacca/bin")
    shutil.rmtree(copy.folder / ".godot")
    copy.scan()
    notes, _ = copy.edit("moves_without_the_library")
    assert any("no library for this platform" in label for label in notes["labels"])
    assert 'l = "audio/moved.wav"' in (copy.folder / "sides.toml").read_text()
    (copy.folder / "audio/moved.wav").rename(copy.folder / "audio/left.wav")

    # Godot itself says so in four lines.
    audio, notes, output = copy.trial("needs.silent", errors=4)
    assert len(audio) > 10000 and not audio.any() and output.count("scores are silent") == 1
    assert notes == {"accepted": [True] * 3, "answers": ["right", 0, "kept"]}
    heard = np.hypot(*copy.trial("blending.blend", errors=4)[0].T) / 0.25
    assert np.abs(20 * np.log10(np.trim_zeros(heard))).max() < 1


def test_every_script_and_scene_brings_its_uid(root):
    addon = root / "godot/addon"
    named = {path.with_suffix("") for path in addon.rglob("*.uid")}
    assert named == {*addon.rglob("*.gd"), *addon.glob("*.gdextension")}
    assert all('uid="uid://' in path.read_text().splitlines()[0] for path in addon.rglob("*.tscn"))


def test_a_project_whose_autoload_names_an_earlier_copy_recovers(copy):
    copy.replace("project.godot", "res://addons/attacca/music_director.gd", "uid://bq7w0example1")
    copy.replace("project.godot", ', "res://addons/trial/plugin.cfg"', "")
    shutil.move(copy.folder / "trials", copy.folder.parent)
    assert "pointed the autoload MusicDirector" in copy.scan()
    shutil.move(copy.folder.parent / "trials", copy.folder)
    assert copy.trial("director.save_and_restore")[1]["restored"]
    settings = (copy.folder / "project.godot").read_text()
    assert settings.index("MusicDirector=") < settings.index("ProjectMusicController=")


def test_every_class_and_member_has_help(project, tmp_path):
    project.godot("--headless", "--doctool", tmp_path, "--gdscript-docs", "res://addons/attacca")
    pages = [ElementTree.parse(path).getroot() for path in tmp_path.glob("*.xml") if ".gd" not in path.name]
    named = {page.get("name") for page in pages}
    assert {"AttaccaDirector", "AudioStreamAttacca", "AudioStreamPlaybackAttacca"} <= named
    bare = [page.get("name") for page in pages if not page.findtext("brief_description").strip()]
    for page in pages:
        for entry in (each for kind in ("method", "member", "signal", "constant") for each in page.iter(kind)):
            if not entry.get("enum", entry.get("name")).startswith("_") and not "".join(entry.itertext()).strip():
                bare.append(f"{page.get('name')}.{entry.get('name')}")
    assert bare == []
