import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace", **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def prefix(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", root / "build/release", "--prefix", folder / "first")
    # A package must not depend on where it was installed.
    return (folder / "first").rename(folder / "moved")


def build_consumer(root, folder, *options):
    shutil.copytree(root / "tests/packages/consumer", folder / "source")
    shutil.copy(root / "examples/minimal/main.c", folder / "source")
    run("cmake", "-GNinja", "-S", folder / "source", "-B", folder / "build", *options)
    run("cmake", "--build", folder / "build")
    score = root / "examples/action/score.toml"
    run(folder / "build/in_c", score, "combat")
    run(folder / "build/in_cpp", score)
    return run("readelf", "-d", folder / "build/in_c")


@pytest.mark.parametrize("components", ["", "static"])
def test_find_package(root, prefix, tmp_path, components):
    linked = build_consumer(root, tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", f"-DATTACCA_COMPONENTS={components}")
    assert ("libattacca" in linked) == (components != "static") and "SDL" not in linked


def test_fetch_content_builds_the_library_alone_and_with_permissive_licences(root, program, tmp_path):
    origin = tmp_path / "origin"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=root).splitlines():
        if (root / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / name, origin / name)
    git = ["git", "-C", origin, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in ("init -b main", "add .", "commit -m test"):
        run(*git, *words.split())
    linked = build_consumer(root, tmp_path, f"-DATTACCA_URL={origin.as_uri()}", "-DATTACCA_PERMISSIVE=ON")
    assert not re.search("SDL|sndfile|mpg123|ebur128", linked)
    assert not list((tmp_path / "build").rglob("attacca_program*"))

    for name in ("a.wav", "b.mp3"):
        soundfile.write(tmp_path / name, np.sin(np.arange(48000) / 9) / 4, 48000)
    (tmp_path / "score.toml").write_text("segments.s.stems = { a = 'a.wav', b = 'b.mp3' }\nstates.a.play = 's'")
    run(program, "pack", "score.toml", "-o", "plain.bank", cwd=tmp_path)
    run(program, "pack", "score.toml", "-o", "permissive.bank", "--permissive", cwd=tmp_path)
    run(tmp_path / "build/in_c", "permissive.bank", "a", cwd=tmp_path)
    refused = subprocess.run([tmp_path / "build/in_c", "plain.bank", "a"], cwd=tmp_path, capture_output=True)
    assert refused.returncode != 0 and b"pack --permissive" in refused.stderr


def test_pkg_config(root, prefix, tmp_path):
    (found,) = prefix.rglob("attacca.pc")
    environment = {**os.environ, "PKG_CONFIG_PATH": str(found.parent), "LD_LIBRARY_PATH": str(found.parent.parent)}
    for options, library in (([], "-lattacca"), (["--static"], "-l:libattacca.a")):
        flags = run("pkg-config", "--cflags", "--libs", *options, "attacca", env=environment)
        flags = flags.replace("-lattacca", library)
        run("gcc", "-std=c99", root / "examples/minimal/main.c", "-o", tmp_path / "minimal", *flags.split())
        run(tmp_path / "minimal", root / "examples/action/score.toml", "boss", env=environment)


@pytest.mark.parametrize("name, option", [("libattacca.so", "--dynamic"), ("libattacca.a", "--extern-only")])
def test_the_libraries_export_the_api_and_nothing_else(root, prefix, name, option):
    (library,) = prefix.rglob(name)
    exported = set(run("nm", option, "--defined-only", "--format=just-symbols", library).split())
    header = (root / "include/attacca/attacca.h").read_text()
    assert exported == set(re.findall(r"^ATTACCA_API [^(]*?(attacca_\w+)\(", header, re.MULTILINE))


def test_the_packages_hold_a_demo_that_runs(root, prefix, tmp_path):
    run("cpack", "--config", root / "build/release/CPackConfig.cmake", "-B", tmp_path)
    (deb,), (tarball,) = tmp_path.glob("*.deb"), tmp_path.glob("*.tar.gz")
    assert "libsndfile1" in run("dpkg-deb", "--field", deb, "Depends")
    run("dpkg-deb", "--extract", deb, tmp_path / "deb")
    shutil.unpack_archive(tarball, tmp_path / "tar")
    for program in (prefix / "bin/attacca", tmp_path / "deb/usr/bin/attacca", *tmp_path.glob("tar/*/bin/attacca")):
        assert "attacca-demo.wav" in run(program, "demo", cwd=tmp_path, env={"SDL_AUDIODRIVER": "none-at-all"})
        assert Path(tmp_path / "attacca-demo.wav").stat().st_size > 20e6
        (tmp_path / "attacca-demo.wav").unlink()
