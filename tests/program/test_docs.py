"""Runs the examples in the docs, on stand-in audio."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RATE = 8000


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def performances():
    """Each whole score, with the cue file that follows it, if one does."""
    for page in PAGES:
        fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
        for index, (language, text) in enumerate(fenced):
            if language == "toml" and re.search(r"^start = ", text, re.MULTILINE):
                following = fenced[index + 1 : index + 2]
                cues = following[0][1] if following and following[0][0] == "cues" else ""
                yield pytest.param(text, cues, id=f"{page.stem}-{index}")


@pytest.mark.parametrize("score, cues", performances())
def test_a_score_in_the_docs_does_what_they_say(attacca, score, cues):
    for name in set(re.findall(r'"([\w/]+\.ogg)"', score)):
        soundfile.write(name, np.random.default_rng(1).uniform(-0.1, 0.1, 32 * RATE), RATE, format="WAV")
    Path("score.toml").write_text(score)
    Path("cues.txt").write_text(cues)
    attacca("check", "score.toml")
    attacca("render", "score.toml", "--cues", "cues.txt", "--rate", RATE, "-o", "out.wav", "--events", "events")
    assert soundfile.read("out.wav")[0].std() > 0.005
    events = [json.loads(line) for line in Path("events").read_text().splitlines()]
    heard = {(event.get("name"), event["frame"] / RATE) for event in events}
    for name, seconds in re.findall(r"# (\S+) at ([\d.]+) s", cues):
        assert (name, float(seconds)) in heard


@pytest.mark.parametrize("language, compiler", [("c", "gcc -std=c99 -xc"), ("cpp", "g++ -std=c++20 -xc++")])
def test_the_code_in_the_docs_compiles(language, compiler):
    examples = [text for page in PAGES for text in blocks(page, language)]
    assert examples
    for text in examples:
        header = "#include <stdio.h>\n#include <attacca/attacca.h>\n" if language == "c" else ""
        flags = ["-fsyntax-only", "-Wall", "-Werror", "-Wno-unused-function", f"-I{ROOT}/include", "-"]
        subprocess.run([*compiler.split(), *flags], input=header + text, text=True, check=True)


def test_the_reference_names_every_call():
    calls = re.findall(r"^ATTACCA_API [^(]*?(attacca_\w+)\(", (ROOT / "include/attacca/attacca.h").read_text(), re.M)
    assert len(calls) > 50
    assert [call for call in calls if f"`{call}" not in (ROOT / "docs/api.md").read_text()] == []


def test_the_table_of_layers_is_what_the_program_prints(attacca):
    table = attacca("layers", ROOT / "examples/arena/score.toml").stdout
    assert table in (ROOT / "docs/command-line.md").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
