"""The calls for GDScript."""

import re
import textwrap

from .model import CALLS, COMMANDS, Argument, Command
from .native import field_of

SENT = [each for each in CALLS if not each.reads]


def name(each: Argument) -> str:
    # These would shadow a node's own name, or a method.
    return {"name": "event", "duck": "duck_name", "bus": "bus_name"}.get(each.name, each.name)


def parameter(each: Argument) -> str:
    kind, default = {"text": ("String", '""'), "number": ("float", "0.0"), "flag": ("bool", "true")}[each.kind]
    kind = "Variant" if each.names == "position" else kind
    return f"{name(each)}: {kind}" + (f" = {default}" if each.optional else "")


def method(command: Command, called: str, result: str) -> str:
    takes_numbers = any(each.names == "position" for each in command.arguments)
    text = re.sub(r"`(\w+)`", r"[param \1]", command.help) + (" A number is seconds." if takes_numbers else "")
    return (
        "\n"
        + "".join(f"## {line}\n" for line in textwrap.wrap(text, 116))
        + f"func {called}({', '.join(map(parameter, command.parameters))}) -> bool:\n\treturn {result}\n"
    )


def playback_methods() -> str:
    def sent(command: Command) -> str:
        kind = f"_Command.{command.word.upper()}"
        if command.switch:
            kind = f"{kind} if {command.switch.name} else _Command.{command.opposite.upper()}"
        fields = {"name": '""', "value": "1.0", "fade": "0.0", "player": '""'}
        for each in command.parameters:
            if not each.switch:
                given = f"_place({name(each)})" if each.names == "position" else name(each)
                fields[field_of(each).split("_")[0]] = given
        return f"_send({kind}, {', '.join(fields.values())})"

    words = "".join(f"\t{each.word.upper()},\n" for each in COMMANDS)
    return f"\nenum _Command {{\n{words}}}\n\n" + "\n".join(method(each, each.godot, sent(each)) for each in SENT)


def director_methods() -> str:
    return "\n".join(
        method(each, each.call, f"_has_music() and _playback.{each.godot}({', '.join(map(name, each.parameters))})")
        for each in SENT
    )
