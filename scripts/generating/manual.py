"""The score's JSON Schema, and the manual's tables."""

import json
from collections.abc import Iterable
from typing import Any

from .model import CALLS, COMMANDS, EVENTS, SCORE

Schema = dict[str, Any]


def alternatives(kind: str) -> list[str]:
    """Splits a type at each | that is not in brackets."""
    parts, depth = [""], 0
    for letter in kind:
        depth += (letter in "[{") - (letter in "]}")
        if letter == "|" and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return parts


def schema_of(kind: str) -> Schema:
    if len(parts := alternatives(kind)) > 1:
        return {"anyOf": [schema_of(part) for part in parts]}
    if kind.startswith("["):
        return {"anyOf": [schema_of(kind[1:-1]), {"type": "array", "items": schema_of(kind[1:-1])}]}
    if kind.startswith("{"):
        return {"type": "object", "additionalProperties": schema_of(kind[1:-1])}
    if kind in SCORE["tables"]:
        return {"allOf": [{"$ref": f"#/definitions/{kind}"}]}
    return dict(SCORE["types"][kind])


def table_schema(keys: dict[str, list[str]]) -> Schema:
    def described(kind: str, default: str, meaning: str) -> Schema:
        shown = "" if default in ("", "required") else f" Default: {default}."
        return {"description": meaning + shown, **schema_of(kind)}

    required = [key for key, entry in keys.items() if entry[1] == "required"]
    return {
        "type": "object",
        "properties": {key: described(*entry) for key, entry in keys.items() if key != "*"},
        "additionalProperties": described(*keys["*"]) if "*" in keys else False,
        **({"required": required} if required else {}),
    }


def schema() -> str:
    tables = {name: table_schema(keys) for name, keys in SCORE["tables"].items()}
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "An Attacca score"}
    return json.dumps({**head, **tables.pop("score"), "definitions": tables}, indent=1) + "\n"


def markdown(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in [headings, *rows]]
    return "".join(["\n", lines[0], "|---" * len(headings) + "|\n", *lines[1:], "\n"])


def key_table(name: str) -> str:
    rows = SCORE["tables"][name].items()
    return markdown(
        ["Key", "Default", "Meaning"],
        (["A parameter" if key == "*" else f"`{key}`", default or "none", text] for key, (_, default, text) in rows),
    )


def cue_table() -> str:
    return markdown(["Command", "Meaning"], ([f"`{each.usage}`", each.summary] for each in COMMANDS if each.in_cues))


def call_table() -> str:
    def names(call: str, scoped: bool) -> str:
        return f"`attacca_{call}`" + (f", `attacca_{call}_on`" if scoped else "")

    return markdown(["Call", "Job"], ([names(each.call, each.players != "none"), each.help] for each in CALLS))


def event_table() -> str:
    rows = ([f"`{name}`", each["summary"], f"The {each['names']}"] for name, each in EVENTS.items())
    return markdown(["`type`", "When", "`name`"], rows)
