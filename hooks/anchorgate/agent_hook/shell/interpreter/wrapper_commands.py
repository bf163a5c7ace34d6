"""Unwraps programs that run another command, such as `env`, `timeout`, `xargs` and `bash -c`."""

import re
from itertools import pairwise

from anchorgate.agent_hook.shell.interpreter.external_commands import is_read_only
from anchorgate.agent_hook.shell.interpreter.state import ShellState
from anchorgate.agent_hook.shell.powershell import translate_to_bash

SHELL_PROGRAMS = {"bash", "sh", "zsh", "dash", "ksh"}
POWERSHELL_PROGRAMS = {"pwsh", "powershell", "invoke-expression", "iex"}
PREFIX_COMMANDS = {"!", "time", "command", "builtin", "exec", "env", "nohup", "sudo"}
# These programs accept a command line as a single argument.
COMMAND_STRING_PROGRAMS = {*POWERSHELL_PROGRAMS, "cmd", "fish", "ssh", "su", "script", "flock", "nix-shell"}


def get_program_name(path: str) -> str:
    """Return the base name of `path`, without `.exe` and in lower case, because Windows and macOS ignore case."""
    return re.split(r"[/\\]", path)[-1].lower().removesuffix(".exe")


def find_wrapped_command(argv: list[str], state: ShellState) -> tuple[list[str], ShellState] | None:
    """Return the argv and the state of the command that `argv` runs, if any.

    A program that has `gh pr …` or a shell in its arguments is assumed to run it, unless it is read-only.
    """
    program, arguments = get_program_name(argv[0]), argv[1:]
    if not arguments or is_read_only(program, arguments):
        return None
    if program == "command" and arguments[0] in ("-v", "-V"):
        return None
    if program in PREFIX_COMMANDS and not re.match(r"-|\w+=", arguments[0]):
        return arguments, state
    for index, (argument, next_argument) in enumerate(pairwise([*arguments, ""])):
        inner_program = get_program_name(argument)
        is_client = inner_program in ("gh", "glab") and re.match("[pm]r$|api$|-R|--repo", next_argument)
        is_shell = inner_program in SHELL_PROGRAMS and (next_argument.startswith("-") or program in PREFIX_COMMANDS)
        if is_client or is_shell:
            return _apply_wrapper_options(program, arguments[:index], arguments[index:], state.create_subshell())
        if program in COMMAND_STRING_PROGRAMS and re.search(r"\b(gh|glab)(\.exe)?\s", argument):
            if program in POWERSHELL_PROGRAMS:
                argument = translate_to_bash(argument)
            return ["sh", "-c", argument], state
    return None


def find_shell_script(argv: list[str], state: ShellState) -> tuple[str, ShellState] | None:
    """Return the script that `argv` runs in a new shell and that shell's state, if the command line supplies it.

    `argv` starts with a shell or with the path of an executable.
    """
    is_shell = get_program_name(argv[0]) in SHELL_PROGRAMS
    flags, operands = _split_shell_flags(argv[1:] if is_shell else argv)
    if "n" in flags:
        return None
    child = state.create_child_process()
    if "c" in flags:
        child.variables["@"] = operands[2:]  # The second operand is `$0`.
        return next(iter(operands), ""), child
    if not operands or "s" in flags:
        child.variables["@"] = operands
        return state.read_file("-"), child
    script_path, *script_arguments = operands
    if not state.is_written_file(script_path):
        return None
    script = state.read_file(script_path)
    has_non_shell_shebang = re.match(r"#!(?!.*sh\b)", script)
    if operands == argv and has_non_shell_shebang:
        return None
    child.variables["@"] = script_arguments
    return script, child


def _split_shell_flags(arguments: list[str]) -> tuple[str, list[str]]:
    """Return the concatenated short flags at the start of a shell's `arguments`, and the remaining operands."""
    flags = ""
    index = 0
    while index < len(arguments) and arguments[index].startswith(("-", "+")):
        option = arguments[index]
        index += 1
        if not option.startswith("--"):
            flags += option
        if re.fullmatch(r"[-+]\w*[oO]", option):
            index += 1  # Skip the value, as in `-o pipefail`.
    return flags, arguments[index:]


def _apply_wrapper_options(
    program: str, options: list[str], wrapped_argv: list[str], state: ShellState
) -> tuple[list[str], ShellState]:
    """Return `wrapped_argv` and `state` as modified by the `options` of the wrapper `program`."""
    for option, next_argument in pairwise([*options, ""]):
        if assignment := re.fullmatch(r"(?s)(\w+)=(.*)", option):
            name, value = assignment.groups()
            state.variables[name] = [value]
            state.exported_names.add(name)
        elif program == "env" and option in ("-C", "--chdir"):
            state.variables["PWD"] = [state.resolve_path(next_argument)]
    if program != "xargs":
        return wrapped_argv, state
    input_argument = state.file_system.create_unique_unknown("`xargs` supplies an argument at run time")
    if placeholder := re.search(r"-I ?(\S+)", " ".join(options)):
        return [argument.replace(placeholder[1], input_argument) for argument in wrapped_argv], state
    return [*wrapped_argv, input_argument], state
