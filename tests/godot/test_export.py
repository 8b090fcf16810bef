import re
import shutil

import numpy as np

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


def prepare(example):
    example.replace("export_presets.cfg", 'release=""', f'release="{example.godot("--template").strip()}"')
    example.replace("project.godot", "\n\n[display]", '\nVisitor="*res://visitor.gd"\n\n[display]')
    (example.folder / "visitor.gd").write_text(VISITOR)
    (example.folder.parent / "out").mkdir()
    return example.folder.parent / "out"


def export(example, out, **options):
    return example.godot("--headless", "--export-release", "Linux", out / "game", **options)


def play(example, out):
    output = example.godot("--run", out / "game", "--headless", "--", out / "heard.raw")
    # Debian's template reports these whenever a container is freed.
    assert not re.findall("ERROR: (?!Attempt to disconnect).*", output)
    return output


def assert_it_plays(example, out):
    shutil.rmtree(example.folder / "music")
    output = play(example, out)
    assert "in meadow: .\nin arena: combat.\nin menu: .\nby path: wander" in output and "Attacca:" not in output
    audio = np.fromfile(out / "heard.raw", "f4")
    assert len(audio) > 300000 and min(part.std() for part in np.array_split(audio[30000:], 8)) > 0.005


def test_the_exported_example_plays_its_music_and_holds_only_the_audio_that_is_needed(example):
    out = prepare(example)
    script = 'const DRUMS := preload("music/stems/Drums.ogg")\nvar others := "res://music/stems/Ch%s"\n'
    (example.folder / "extra.gd").write_text(script)
    (example.folder / "talk.dialogue").write_text("[music res://music/stems/Melody.ogg]")
    assert "ERROR" not in example.scan() + export(example, out)
    pack = (out / "game.pck").read_bytes()
    # Godot's own copy of a file is named after it, with a dash and a hash.
    stems = [path.stem for path in sorted(example.folder.glob("music/stems/*.ogg"))]
    kept = [stem for stem in stems if f"/{stem}.ogg-".encode() in pack]
    # No score has the bridge.
    assert kept == ["Choir", "Drums", "Melody", "bridge"]
    assert [path.name for path in out.glob("*.so")] == ["libattacca_godot.linux.x86_64.so"]
    assert_it_plays(example, out)


def test_selected_scenes_bring_their_music(example):
    out = prepare(example)
    picked = ", ".join(f'"res://{name}"' for name in ("menu.tscn", "meadow.tscn", "arena.tscn", "level.gd"))
    example.replace("export_presets.cfg", '"all_resources"', f'"resources"\nexport_files=PackedStringArray({picked})')
    assert "ERROR" not in example.scan() + export(example, out)
    assert "_attacca" not in (example.folder / "project.godot").read_text()
    assert_it_plays(example, out)


def test_a_missing_stem_fails_the_export_and_a_missing_library_only_warns(example):
    out = prepare(example)
    example.scan()
    (example.folder / "addons/attacca/bin/libattacca_godot.linux.x86_64.so").unlink()
    assert "There is no library for Linux, so scores will be silent" in export(example, out)
    output = play(example, out)
    assert output.count("scores are silent") == 1 and "by path: wander" in output
    (example.folder / "music/stems/Brass.ogg").unlink()
    assert "cannot play 'stems/Brass.ogg'" in export(example, out, status=1)
