import os
import pty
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


def build_consumer(root, folder, *options, env=None):
    shutil.copytree(root / "tests/packages/consumer", folder / "source")
    shutil.copy(root / "examples/minimal/main.c", folder / "source")
    run("cmake", "-GNinja", "-S", folder / "source", "-B", folder / "build", *options, env=env)
    run("cmake", "--build", folder / "build", env=env)
    score = root / "examples/action/score.toml"
    run(folder / "build/in_c", score, "combat")
    run(folder / "build/in_cpp", score)
    return run("readelf", "-d", folder / "build/in_c")


@pytest.mark.parametrize("components", ["", "static"])
def test_find_package(root, prefix, tmp_path, components):
    linked = build_consumer(root, tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", f"-DATTACCA_COMPONENTS={components}")
    assert ("libattacca" in linked) == (components != "static") and "SDL" not in linked


def test_fetch_content_builds_the_library_alone_with_its_permissive_dependencies_and_no_node(root, program, tmp_path):
    origin = tmp_path / "origin"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=root).splitlines():
        if (root / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / name, origin / name)
    git = ["git", "-C", origin, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in ("init -b main", "add .", "commit -m test"):
        run(*git, *words.split())
    (tmp_path / "bin").mkdir()
    for name in ("node", "npm", "npx", "pkg-config", "pkgconf"):
        (tmp_path / "bin" / name).symlink_to(shutil.which("false"))
    options = [f"-DATTACCA_URL={origin.as_uri()}", "-DATTACCA_PERMISSIVE=ON", "-DATTACCA_INSTALL=ON"]
    # As on a machine that has none of the libraries.
    options += [f"-DATTACCA_SOURCES={root}/build/sources", "-DCMAKE_IGNORE_PREFIX_PATH=/usr;/"]
    options += [f"-DCMAKE_MAKE_PROGRAM={shutil.which('ninja')}"]
    environment = os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    linked = build_consumer(root, tmp_path, *options, env=environment)
    assert not re.search("SDL|sndfile|mpg123|ebur128|vorbis|FLAC|opus|hwy", linked)
    run("cmake", "--install", tmp_path / "build", "--prefix", tmp_path / "prefix")
    options = [f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix", "-DATTACCA_COMPONENTS=static"]
    assert "vorbis" not in build_consumer(root, tmp_path / "second", *options, env=environment)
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


def in_debian_12(root, name, packages, *command):
    script = '. "$0"; need_debian_root "$root/build/$1" bookworm $2; exec_in_root "$root/build/$1" "${@:3}"'
    clean = ["--clearenv", "--setenv", "PATH", "/usr/bin"]
    return run("bash", "-c", script, root / "scripts/common.sh", name, " ".join(packages), *clean, *command)


def build_minimal(root, library, output):
    source = root / "examples/minimal/main.c"
    run("gcc", source, f"-I{root}/include", library, f"-Wl,-rpath,{library.parent}", "-o", output)
    return output, root / "examples/action/score.toml", "combat"


def test_the_package_runs_on_debian_12_with_only_what_it_depends_on(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("cpack", "--config", root / "build/release/CPackConfig.cmake", "-G", "DEB", "-B", tmp_path)
    (deb,) = tmp_path.glob("*.deb")
    depends = [each.split()[0] for each in run("dpkg-deb", "--field", deb, "Depends").split(",")]
    run("dpkg-deb", "--extract", deb, "deb")
    (library,) = tmp_path.glob("deb/**/libattacca.so")
    in_debian_12(root, "package-root", depends, *build_minimal(root, library, tmp_path / "minimal"))
    render = ["render", root / "examples/action/score.toml", "--seconds", 2, "-o", "out.flac"]
    in_debian_12(root, "package-root", depends, tmp_path / "deb/usr/bin/attacca", *render)
    assert soundfile.read("out.flac")[0].std() > 0.01


def test_the_library_for_csharp_and_the_add_on_need_only_glibc(root, tmp_path):
    library = root / "build/standalone/lib/libattacca.so"
    addon, for_editor = sorted(root.glob("build/release/addons/attacca/bin/*.so"))
    oldest = re.search(r"glibc 2\.(\d+) or later", (root / "docs/platforms.md").read_text())
    for binary in (library, addon, for_editor):
        table = run("objdump", "--private-headers", binary)
        assert all(re.match(r"lib(c|m|mvec)\.so|ld-linux", name) for name in re.findall(r"NEEDED +(\S+)", table))
        assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", table))) <= int(oldest[1])
    in_debian_12(root, "bare-root", [], *build_minimal(root, library, tmp_path / "minimal"))
    (tmp_path / "load.c").write_text(
        "#include <dlfcn.h>\n"
        "int main(int count, char** words) {"
        '  void* library = dlopen(words[count - 1], RTLD_NOW);'
        '  return !library || !dlsym(library, "attacca_godot_init"); }'
    )
    run("gcc", tmp_path / "load.c", "-o", tmp_path / "load")
    for binary in (addon, for_editor):
        in_debian_12(root, "bare-root", [], tmp_path / "load", binary)


@pytest.mark.parametrize("answer, status", [(b"n\n", 1), (b"\n", 1), (b"y\n", 0)])
def test_on_a_terminal_the_scripts_ask_before_they_install(root, answer, status):
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    script = '. "$0"; unset ATTACCA_YES; as_root() { echo "$@" >&2; }; need no-such-package'
    command = ["bash", "-c", script, root / "scripts/common.sh"]
    done = subprocess.run(command, stdin=theirs, capture_output=True, text=True)
    assert done.returncode == status and "This will install, with apt-get as root: no-such-package" in done.stderr
    assert ("apt-get install" in done.stderr) == (status == 0)
