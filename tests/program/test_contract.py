import json
import tomllib
from pathlib import Path

import jsonschema
import pytest


@pytest.fixture
def arena(root):
    return root / "examples/arena/score.toml"


def test_check_prints_the_contract(attacca, arena):
    contract = json.loads(attacca("check", arena, "--json").stdout)
    assert contract["ok"] and not contract["diagnostics"]
    assert contract["require"] == ["AmbientPad", "Bass", "Drums", "Strings"]
    assert [each["holds"] for each in contract["expectations"]] == [True] * 4
    drums = next(layer for layer in contract["layers"] if layer["id"] == "Music.Layer.Combat.Drums")
    assert drums["when"] == {"state": ["Combat"], "intensity": [0.25, 1]}


def test_check_reports_faults_as_json_too(attacca, arena):
    text = arena.read_text().replace("../music", str(arena.parent.parent / "music"))
    Path("score.toml").write_text(text.replace("[0.25, 1]", "[0.5, 1]"))
    contract = json.loads(attacca("check", "score.toml", "--json", status=1).stdout)
    assert not contract["ok"] and contract["expectations"][0]["unmet"] == ["Music.Layer.Combat.Drums"]
    Path("score.toml").write_text("\ntempo = 0")
    (fault,) = json.loads(attacca("check", "score.toml", "--json", status=1).stdout)["diagnostics"]
    assert (fault["severity"], fault["file"], fault["line"], fault["column"]) == ("error", "score.toml", 2, 9)


def test_layers_resolves_a_situation(attacca, arena):
    done = attacca("layers", arena, *"--state Tension --tag Context.Sunset.Late --set intensity=1 --json".split())
    answer = json.loads(done.stdout)
    assert answer["active"] == [f"Music.Layer.Tension.{stem}" for stem in ("AmbientPad", "Bass", "Strings")]
    assert len(answer["removed"]) == 10
    assert "did you mean 'Tension'" in attacca("layers", arena, "--state", "tension", status=1).stderr
    attacca("layers", arena, "--state", "Tension", "--set", "intensity", status=2)


@pytest.mark.parametrize("example", ["action", "arena", "demo"])
def test_the_examples_draw_no_warning(attacca, root, example):
    assert not attacca("check", root / "examples" / example / "score.toml").stderr


def test_the_schema_accepts_the_examples_and_refuses_a_wrong_key(attacca, root):
    schema = json.loads(attacca("schema").stdout)
    for example in root.glob("examples/*/score.toml"):
        jsonschema.validate(tomllib.loads(example.read_text()), schema)
    for text in ("tempo = true", "states.a.paly = 'a'", "[[transitions]]\ncurve = 'round'"):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(tomllib.loads(text), schema)
