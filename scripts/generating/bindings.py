"""The calls and the structs for C# and TypeScript."""

import json
import textwrap

from .model import CALLS, COMMANDS, EVENTS, Argument, Command, camel, pascal, struct_fields
from .native import comment, field_of

STRUCTS = ["config", "command", "event", "position"]


def csharp_enums() -> str:
    commands = ", ".join(pascal(each.constant) for each in COMMANDS)
    return (
        "/// <summary>As attacca_command_type, which says what each reads.</summary>\n"
        f"public enum CommandType {{ {commands} }}\n\n"
        f"public enum EventType {{ None, {', '.join(map(pascal, EVENTS))} }}\n"
    )


def csharp_structs() -> str:
    types = {"uint32_t": "uint", "uint64_t": "ulong", "int64_t": "long", "double": "double"}
    types |= {"attacca_command_type": "CommandType", "attacca_event_type": "EventType"}

    def field(kind: str, name: str) -> str:
        return f"public {'IntPtr' if '*' in kind else types.get(kind, 'int')} {pascal(name)};\n"

    return "\n".join(
        f"[StructLayout(LayoutKind.Sequential)]\npublic struct {pascal(name)}\n{{\n"
        + "".join(field(*each) for each in struct_fields(name))
        + "}\n"
        for name in STRUCTS
    )


def csharp_methods() -> str:
    def parameter(each: Argument) -> str:
        kind, default = {"text": ("string", "null"), "number": ("double", "0"), "flag": ("bool", "true")}[each.kind]
        return f"{kind} {camel(each.name)}" + (f" = {default}" if each.optional else "")

    def method(command: Command) -> str:
        kind = f"CommandType.{pascal(command.constant)}"
        if command.switch:
            kind = f"{command.switch.name} ? {kind} : CommandType.{pascal(command.opposite)}"
        given = "".join(
            ", value: 1" if each.switch else f", {camel(field_of(each))}: {camel(each.name)}"
            for each in command.parameters
        )
        signature = f"{pascal(command.call)}({', '.join(map(parameter, command.parameters))})"
        text = command.help + (" It returns those warnings, a line each." if command.reports else "")
        summary = "".join(f"/// {line}\n" for line in ["<summary>", *textwrap.wrap(text, 110), "</summary>"])
        if command.reports:
            return f"{summary}public string {signature} {{ Send({kind}{given}); return Native.LastWarning(); }}\n"
        return f"{summary}public void {signature} => Send({kind}{given});\n"

    return "\n".join(map(method, CALLS))


def typescript_layouts() -> str:
    """Offsets in WebAssembly, where a pointer has four bytes."""

    def layout(name: str) -> str:
        offsets, end, widest = {}, 0, 4
        for kind, field in struct_fields(name):
            size = 8 if kind in ("double", "int64_t", "uint64_t") else 4
            offsets[camel(field)] = end + -end % size
            end, widest = offsets[camel(field)] + size, max(widest, size)
        return f"export const {name} = {json.dumps({'bytes': end + -end % widest, **offsets})};\n"

    return "".join(map(layout, [*STRUCTS[:3], "output"]))


def typescript_types() -> str:
    numbers = {each.word: each.number for each in COMMANDS if not each.reads}
    valued = [each.word for each in COMMANDS if any(it.field == "value" and not it.switch for it in each.arguments)]
    return (
        comment("Each command's attacca_command_type. Playing a file is left out, because the web has no files.")
        + f"export const commandTypes = {json.dumps(numbers)};\n\n"
        + comment("Those that cannot do without a value.")
        + f"export const commandsWithValue: string[] = {json.dumps(valued)};\n\n"
        + f"export type EventType = {' | '.join(map(json.dumps, EVENTS))};\n"
    )


def typescript_methods() -> str:
    def parameter(each: Argument) -> str:
        if each.optional:
            return each.name + {"text": "?: string", "number": " = 0", "flag": " = true"}[each.kind]
        if each.names == "position":
            return f"{each.name}: string | number"
        return f"{each.name}: {'string' if each.kind == 'text' else 'number'}"

    def method(command: Command) -> str:
        kind = json.dumps(command.word)
        if command.switch:
            kind = f"{command.switch.name} ? {kind} : {json.dumps(command.opposite)}"
        fields = {field_of(each).split("_")[0]: each.name for each in command.parameters if not each.switch}
        given = "".join(f", {field}" if field == name else f", {field}: {name}" for field, name in fields.items())
        result, send = ("string[]", "sendAndReport") if command.reports else ("void", "send")
        return (
            comment(command.help + (" It gives those warnings." if command.reports else ""), 2)
            + f"{camel(command.call)}({', '.join(map(parameter, command.parameters))}): Promise<{result}> "
            + f"{{ return this.{send}({{ type: {kind}{given} }}); }}\n"
        )

    return "\n".join(method(each) for each in CALLS if not each.reads)
