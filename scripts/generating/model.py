"""The tables in interface/, and the structs of the C header."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
LONGEST_FADE = 86400


def table(name: str) -> dict[str, Any]:
    return tomllib.loads((ROOT / "interface" / f"{name}.toml").read_text())


def pascal(name: str) -> str:
    return name.title().replace("_", "")


def camel(name: str) -> str:
    return name[0] + pascal(name)[1:]


@dataclass(frozen=True)
class Argument:
    name: str
    field: str = "name"
    names: str = "nothing"
    range: tuple[float, float] | None = None
    noun: str = "a fade, in seconds,"
    default: float | str | None = None
    switch: bool = False
    in_c: bool = True

    @property
    def kind(self) -> str:
        return "flag" if self.switch else "text" if self.field == "name" else "number"

    @property
    def optional(self) -> bool:
        return self.switch or self.default is not None

    @property
    def limits(self) -> tuple[float, float]:
        return self.range or ((0, LONGEST_FADE) if self.field.startswith("fade") else (-float("inf"), float("inf")))


PLAYER = Argument("player", default="")


@dataclass(frozen=True)
class Command:
    number: int
    word: str
    summary: str
    arguments: list[Argument]
    call: str
    godot: str
    constant: str
    opposite: str = ""
    receiver: str = "music"
    players: str = "none"
    steers: bool = False
    reads: bool = False
    reports: bool = False
    in_cues: bool = True

    @property
    def written(self) -> list[Argument]:
        """The arguments that a cue file gives."""
        return [each for each in self.arguments if not each.switch]

    @property
    def parameters(self) -> list[Argument]:
        """Those of its call in a language that has defaults."""
        return self.arguments + ([PLAYER] if self.players != "none" else [])

    @property
    def switch(self) -> Argument | None:
        return next((each for each in self.arguments if each.switch), None)

    @property
    def usage(self) -> str:
        words = [f"[{each.name.upper()}]" if each.optional else each.name.upper() for each in self.written]
        return " ".join([self.word, *words, *(["[on PLAYER]"] if self.players != "none" else [])])

    @property
    def help(self) -> str:
        """The summary, with what its call adds."""
        notes = {"all": " With no player it acts on all.", "main": " With no player it acts on main.", "none": ""}
        undo = f" With `{self.switch.name}` false it undoes that." if self.switch else ""
        return self.summary + undo + notes[self.players]


def read_command(number: int, word: str, keys: dict[str, Any]) -> Command:
    call = keys.get("call", word) or ""
    arguments = [Argument(**each) for each in keys["arguments"]]
    fields: dict[str, Any] = {"godot": call, "constant": word, **keys, "call": call, "arguments": arguments}
    return Command(number, word, **fields)


COMMANDS = [read_command(number, *entry) for number, entry in enumerate(table("commands").items())]
CALLS = [command for command in COMMANDS if command.call]
EVENTS: dict[str, dict[str, str]] = table("events")
SCORE = table("score")


def struct_fields(name: str) -> list[tuple[str, str]]:
    """The type and the name of each field of attacca_NAME."""
    header = re.sub(r"/\*.*?\*/", "", (ROOT / "include/attacca/attacca.h").read_text(), flags=re.DOTALL)
    body = header.split(f"typedef struct attacca_{name} {{")[1].split("}")[0]
    return [(kind.strip(), field) for kind, field in re.findall(r"([^;]+)\s(\w+);", body)]
