"""The engine's own tables, and the calls for C and C++."""

import json
import math
import textwrap

from .model import CALLS, COMMANDS, EVENTS, PLAYER, SCORE, Argument, Command

FIELD_ORDER = ["name", "value", "fade_out", "fade_in", "player"]


def number(value: float) -> str:
    return ("-unlimited" if value < 0 else "unlimited") if math.isinf(value) else str(value)


def comment(text: str, indent: int = 0) -> str:
    lines = textwrap.wrap(text, 113 - indent)
    if len(lines) == 1:
        return f"/** {text} */\n"
    return "/**\n" + "".join(f" * {line}\n" for line in lines) + " */\n"


def command_table() -> str:
    def argument(each: Argument) -> str:
        low, high = map(number, each.limits)
        noun = f', {low}, {high}, "{each.noun}"' if each.range or each.field.startswith("fade") else ""
        return f"{{Field::{each.field}, Subject::{each.names}, {str(each.optional).lower()}{noun}}}"

    def row(each: Command) -> str:
        flags = ", ".join(str(flag).lower() for flag in (each.steers, each.reads, each.in_cues))
        arguments = ", ".join(map(argument, each.written))
        return (
            f'CommandSpec{{"{each.word}", "{each.usage}", Receiver::{each.receiver}, Scope::{each.players}, {flags}, '
            f"{len(each.written)}, {{{{{arguments}}}}}}},\n"
        )

    return (
        f"enum class CommandType : std::uint8_t {{ {', '.join(each.word for each in COMMANDS)} }};\n\n"
        f"inline constexpr std::array command_specs{{\n{''.join(map(row, COMMANDS))}}};\n"
    )


def event_table() -> str:
    rows = "".join(f'EventSpec{{"{name}", EventSubject::{keys["names"]}}},\n' for name, keys in EVENTS.items())
    return (
        f"enum class EventType : std::uint8_t {{ {', '.join(EVENTS)} }};\n\n"
        f"inline constexpr std::array event_specs{{\n{rows}}};\n"
    )


def score_keys() -> str:
    return "".join(
        f"inline constexpr auto {name} = std::to_array<std::string_view>({{{', '.join(map(json.dumps, keys))}}});\n"
        for name, keys in SCORE["tables"].items()
        if "*" not in keys
    )


def bus_controls() -> str:
    rows = "".join(
        f'BusControl{{"{name}", "{each["unit"]}", {each["range"][0]}, {each["range"][1]}, {each["off"]}, '
        f'BusControl::Scale::{each["scale"]}}},\n'
        for name, each in SCORE["bus_controls"].items()
    )
    return f"inline constexpr std::array bus_controls{{\n{rows}}};\n"


def constant(word: str) -> str:
    return "ATTACCA_DO_" + next(each.constant for each in COMMANDS if each.word == word).upper()


def field_of(argument: Argument) -> str:
    return "player" if argument is PLAYER else argument.field


def initializer(command: Command, arguments: list[Argument], test: str) -> str:
    """An attacca_command, less its size. `test` turns a switch into a bool."""
    kind = constant(command.word)
    if command.switch:
        kind = f"{command.switch.name}{test} ? {kind} : {constant(command.opposite)}"
    values = {field_of(each): each.name for each in arguments if not each.switch}
    if command.switch:
        values["value"] = "1"
    given = "".join(f", .{field} = {values[field]}" for field in FIELD_ORDER if field in values)
    return f"{{.type = {kind}{given}}}"


def c_forms(command: Command) -> list[tuple[str, list[Argument]]]:
    """The signature and the arguments of each C call of a command."""
    types = {"text": "const char*", "number": "double", "flag": "int32_t"}
    plain = [each for each in command.arguments if each.in_c]
    forms = {"": plain} | ({"_on": [*plain, PLAYER]} if command.players != "none" else {})
    return [
        (
            f"attacca_result attacca_{command.call}{ending}(attacca_engine* engine"
            + "".join(f", {types[each.kind]} {each.name}" for each in arguments)
            + ")",
            arguments,
        )
        for ending, arguments in forms.items()
    ]


def c_declarations() -> str:
    calls = "".join(
        comment(command.help) + "".join(f"ATTACCA_API {signature};\n" for signature, _ in c_forms(command))
        for command in CALLS
    )

    def value(command: Command) -> str:
        fields = [f"{each.field}: {each.name}" if each.field != each.name else each.name for each in command.written]
        fields += ["value: 0 unmutes"] if command.word == "mute" else []
        fields += ["player"] if command.players != "none" else []
        return (comment("; ".join(fields)) if fields else "") + f"{constant(command.word)} = {command.number}"

    return (
        f"{calls}\ntypedef int32_t attacca_command_type;\n"
        + comment("Each is one of the calls above. The comments say which fields of attacca_command it reads.")
        + "enum {\n"
        + ",\n".join(map(value, COMMANDS))
        + "\n};\n"
    )


def c_events() -> str:
    values = [
        comment(f"{keys['summary']}" + (f" It names the {keys['names']}." if name != "stop" else ""), 4)
        + f"ATTACCA_EVENT_{name.upper()} = {index}"
        for index, (name, keys) in enumerate(EVENTS.items(), 1)
    ]
    return "enum {\n" + ",\n".join(["ATTACCA_EVENT_NONE = 0", *values]) + "\n};\n"


def c_definitions() -> str:
    return "\n".join(
        f"{signature} {{ return send(engine, {initializer(command, arguments, ' != 0')}); }}\n"
        for command in CALLS
        for signature, arguments in c_forms(command)
    )


def cpp_methods() -> str:
    def parameter(each: Argument) -> str:
        kind, default = {"text": ("const char*", "nullptr"), "number": ("double", "0"), "flag": ("bool", "true")}[
            each.kind
        ]
        return f"{kind} {each.name}" + (f" = {default}" if each.optional else "")

    return "".join(
        f"Status {each.call}({', '.join(map(parameter, each.parameters))}) const "
        f"{{ return send({initializer(each, each.parameters, '')}); }}\n"
        for each in CALLS
    )
