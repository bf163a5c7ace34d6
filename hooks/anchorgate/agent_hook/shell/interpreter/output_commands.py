"""Simulates `echo` and `printf`."""

import re

from anchorgate.agent_hook.shell.interpreter.state import ShellState
from anchorgate.agent_hook.shell.interpreter.unknown_value import create_unknown
from anchorgate.agent_hook.shell.parser.escapes import ECHO_ESCAPE_PATTERN, decode_escapes


def run_echo(arguments: list[str], state: ShellState) -> None:
    flags = ""
    while arguments and re.fullmatch("-[neE]+", arguments[0]):
        flags += arguments[0]
        arguments = arguments[1:]
    text = " ".join(arguments)
    if "n" not in flags:
        text += "\n"
    if flags.rfind("e") > flags.rfind("E"):
        text = _decode_echo_escapes(text)
    state.write_stdout(text)


def run_printf(arguments: list[str], state: ShellState) -> None:
    match arguments:
        case ["-v", variable_name, *format_arguments]:
            state.variables[variable_name] = [_format_printf(format_arguments, state)]
        case _:
            state.write_stdout(_format_printf(arguments, state))


def _format_printf(arguments: list[str], state: ShellState) -> str:
    """Return the output of `printf` for `arguments`. The format is repeated until all values are consumed."""
    if not arguments:
        return ""
    if arguments[0] == "--":
        arguments = arguments[1:]
    elif re.match("-.", arguments[0]):
        return ""  # Bash rejects the format as an invalid option.
    format_string, *values = arguments or [""]
    segments = [segment for segment in re.split("(%.?)", format_string) if segment]
    value_stack = values[::-1]
    output = []
    while True:
        initial_value_count = len(value_stack)
        output += [state.file_system.count_toward_limit(_format_segment(segment, value_stack)) for segment in segments]
        if not value_stack or len(value_stack) == initial_value_count:
            return "".join(output)


def _format_segment(segment: str, value_stack: list[str]) -> str:
    """Format `segment`, which is literal text or a conversion specifier that pops a value from `value_stack`."""
    if not segment.startswith("%"):
        return decode_escapes(segment)
    if segment == "%%":
        return "%"
    value = value_stack.pop() if value_stack else ""
    if segment == "%s" or (segment == "%d" and re.fullmatch("0|[1-9][0-9]*", value)):
        return value
    if segment == "%b":
        return _decode_echo_escapes(value)
    return create_unknown(f"the `printf` format specifier {segment!r} is not supported")


def _decode_echo_escapes(text: str) -> str:
    if r"\c" in text.replace("\\\\", ""):
        return create_unknown(r"the escape sequence \c truncates the output")
    return decode_escapes(text, ECHO_ESCAPE_PATTERN)
