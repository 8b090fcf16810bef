"""One score and cue file, on every platform. scripts/test platforms builds them all first."""

import json
import os
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import soundfile
from godot_export import export

ROOT = Path(__file__).resolve().parents[2]
FRAMES = 48000 * 16
CROSS = ROOT / "scripts/cross"
QEMU = [CROSS, "qemu-aarch64"]
SCORE = """tempo = 133
start = "calm"
segments.one = { stems = { a = "a.ENDING", b = { file = ["b.ENDING", "c.ENDING"], chance = 0.8 } }, bars = 1 }
segments.two = { file = "größe 音.ENDING", tempo = 171, meter = "2+2+3/8", bars = 2, pickup = "1 beat" }
playlists.both = { items = ["one", "two"], order = "shuffle", crossfade = 0.3 }
states = { calm = { play = "one", mix = { a = -3 } }, "höhle".play = "two", roam.play = "both" }
parameters.depth = { rise = 1.3 }
layers = [{ stem = "b", when = { depth = [0.3, 1] } }]
curves = [{ parameter = "depth", bus = "music", lowpass = [[0, 20000], [1, 700]] }]
transitions = [{ at = "beat", fade = 0.9 }, { to = "roam", at = "bar", fade = "1 beat", curve = "smooth" }]
stingers.hit = { file = "c.ENDING", at = "beat", gain = 4 }
ducks.talk.by = -7.5
buses.master.limit = -6
"""
CUES = """@30000 set depth 0.8
@100001 stinger hit
@150000 state höhle
@200000 duck talk
@260000 unduck talk
@300000 state roam
@500000 volume music -4.5
@600000 state calm
"""


def run(*command, status=0, **environment):
    done = subprocess.run(list(map(str, command)), capture_output=True, env=os.environ | environment, timeout=900)
    assert done.returncode == status, done.stderr[-3000:] + done.stdout[-3000:]
    return done


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """Runs the program from the zip that is released."""
    folder = tmp_path_factory.mktemp("windows")
    (archive,) = ROOT.glob("dist/attacca-*-windows.zip")
    zipfile.ZipFile(archive).extractall(folder)
    (program,) = folder.rglob("attacca.exe")
    settings = {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
    yield lambda *words, other=None, **more: run(CROSS, "wine", other or program, *words, **settings, **more)
    subprocess.run([CROSS, "/usr/lib/x86_64-linux-gnu/wine/wineserver", "-k"], env=os.environ | settings)


@pytest.fixture(params=["wav", "ogg", "opus", "mp3"])
def music(request, attacca):
    """The score's path, and whether its audio is lossless. Formats are told by their contents."""
    folder = Path("ünï 音楽")
    folder.mkdir()
    kinds = [("WAV", "PCM_16", 48000), ("FLAC", "PCM_24", 44100), ("WAV", "FLOAT", 96000), ("FLAC", "PCM_16", 22050)]
    lossy = {"ogg": ("OGG", "VORBIS", 44100), "opus": ("OGG", "OPUS", 48000), "mp3": ("MP3", None, 44100)}
    for number, name in enumerate(["a", "b", "c", "größe 音"]):
        form, subtype, rate = lossy.get(request.param, kinds[number])
        noise = np.random.default_rng(number).uniform(-0.3, 0.3, (3 * rate, 2))
        soundfile.write(folder / f"{name}.{request.param}", noise, rate, subtype, format=form)
    (folder / "score.toml").write_text(SCORE.replace("ENDING", request.param))
    Path("cues.txt").write_text(CUES)
    return folder / "score.toml", request.param == "wav"


def rendered(program, score):
    audio = program("render", score, "--cues", "cues.txt", "--seconds", 16, "-o", "-", "--events", "événts").stdout
    events = map(json.loads, Path("événts").read_text().splitlines())
    return audio, "".join(f"{event['frame']} {event['type']} {event.get('name', '')}\n" for event in events)


def replayed(*command, **environment):
    done = run(*command, "cues.txt", FRAMES, **environment)
    return done.stdout, done.stderr.decode()


@pytest.mark.parametrize("platform", ["arm64", "windows", "web", "csharp"])
def test_samples_and_events_are_those_of_linux(program, music, platform, wine):
    score, lossless = music
    audio, events = rendered(lambda *words: run(program, *words), score)
    if platform == "arm64":
        other = replayed(*QEMU, ROOT / "build/arm64/bin/attacca_replay", score)
    elif platform == "windows":
        other = rendered(wine, str(score).replace("/", "\\"))
    elif platform == "web":
        run(program, "pack", score, "--permissive", "-o", "music.bank")
        other = replayed("node", ROOT / "tests/platforms/replay.js", "music.bank")
    else:
        zipfile.ZipFile(*ROOT.glob("dist/*-csharp.zip")).extractall("csharp")
        (library,) = Path("csharp").rglob("libattacca.so")
        sources = [*Path("csharp").rglob("*.cs"), ROOT / "tests/platforms/Replay.cs"]
        run("mcs", "-warn:4", "-warnaserror", "-out:Replay.exe", *sources)
        other = replayed("mono", "Replay.exe", score, LD_LIBRARY_PATH=str(library.parent), LC_ALL="C.UTF-8")

    assert events.count("\n") > 50 and other[1].lower() == events.replace(
        "layer_", "layer" * (platform == "csharp") or "layer_"
    )
    ours, theirs = np.frombuffer(audio, "f4"), np.frombuffer(other[0], "f4")
    assert ours.std() > 0.02 and np.abs(ours - theirs).max() <= (0 if lossless else 1e-3)


def test_the_library_tests_pass_on_arm64():
    def shard(index):
        settings = {"ATTACCA_ROUNDS": "6", "GTEST_TOTAL_SHARDS": "2", "GTEST_SHARD_INDEX": index}
        words = ["--gtest_brief=1", "--gtest_filter=-*FourBillion*"]
        return run(*QEMU, ROOT / "build/arm64/bin/attacca_tests", *words, **settings).stdout

    with ThreadPoolExecutor() as pool:
        assert all(b"PASSED" in printed for printed in pool.map(shard, "01"))


@pytest.mark.parametrize("music", ["wav"], indirect=True)
def test_the_tools_work_on_windows(attacca, music, wine):
    score, _ = music
    for ending in ("wav", "wav", "flac", "ogg"):
        wine("render", score, "--seconds", 2, "-o", f"tätä.{ending}")
        assert soundfile.read(f"tätä.{ending}")[0].std() > 0.02
    wine("pack", score, "-o", "音.bank", "--stream", "always")
    attacca("pack", score, "-o", "linux.bank", "--stream", "always")
    assert Path("音.bank").read_bytes() == Path("linux.bank").read_bytes()
    assert json.loads(wine("check", "音.bank", "--json").stdout)["ok"]
    wine("audit", ROOT / "examples/action/score.toml", "--html", "report.html")
    wine("share", score, "-o", "music.html")
    assert "größe 音".encode() in wine("check", score, "--json").stdout
    score.unlink()
    wine("init", score.parent)
    attacca("check", score)
    wine("play", "音.bank", "--seconds", 1, SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE="device.raw")
    assert np.fromfile("device.raw", "f4").std() > 0.01


def test_a_game_links_the_windows_library_and_the_add_on_needs_no_other(attacca, wine):
    for archive in ROOT.glob("dist/*.zip"):
        zipfile.ZipFile(archive).extractall()
    (sdk,) = Path().glob("attacca-*-windows")
    game = sdk / "bin/minimal.exe"
    run(
        CROSS,
        "x86_64-w64-mingw32-gcc-posix",
        ROOT / "examples/minimal/main.c",
        f"-I{sdk}/include",
        sdk / "bin/attacca.dll",
        "-o",
        game,
    )
    assert b"frame 192000: combat" in wine(ROOT / "examples/action/score.toml", "combat", other=game).stderr

    library, for_editor = sorted(Path("addons/attacca/bin").glob("*.dll"))
    windows_own = {"kernel32.dll", "msvcrt.dll", "shlwapi.dll", "advapi32.dll"}
    for binary, allowed in ((library, windows_own), (for_editor, windows_own | {"ws2_32.dll", "shell32.dll"})):
        table = run(CROSS, "x86_64-w64-mingw32-objdump", "-p", binary).stdout.decode()
        needed = {line.split()[-1].lower() for line in table.splitlines() if "DLL Name" in line}
        assert "attacca_godot_init" in table and needed <= allowed
    assert len(list(Path("addons/attacca/bin").glob("*.so"))) == 2 and Path("addons/attacca/NOTICES.txt").exists()


@pytest.mark.parametrize("music", ["wav"], indirect=True)
def test_a_godot_game_on_windows_gives_the_samples_of_linux(attacca, music, wine):
    score, _ = music
    # Godot's own importer would refuse those that are FLAC.
    for audio in score.parent.glob("*.wav"):
        audio.with_suffix(".wav.import").write_text('[remap]\nimporter="keep"\n')
    game = export(score.parent.resolve(), "windows")
    wine("--headless", "--", f"Z:{Path.cwd()}/heard.raw", other=game)
    Path("cues.txt").write_text("@48000 state roam")
    expected = attacca("render", score, "--cues", "cues.txt", "--seconds", 4, "-o", "-", text=False).stdout
    assert np.frombuffer(expected, "f4").std() > 0.02 and Path("heard.raw").read_bytes() == expected
