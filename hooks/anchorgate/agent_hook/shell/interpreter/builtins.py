"""Simulates the shell builtins and file utilities that are commonly used to assemble a body."""

import os
import re
from collections.abc import Callable
from functools import partial

from anchorgate.agent_hook.shell.interpreter.output_commands import run_echo, run_printf
from anchorgate.agent_hook.shell.interpreter.state import DEFAULT_IFS, ShellState
from anchorgate.agent_hook.shell.interpreter.unknown_value import is_known
from anchorgate.files.paths import find_repository_root

NOOP_COMMANDS = (":", "true", "false", "test", "exit", "trap", "mkdir", "touch", "chmod", "sleep")


class UnsupportedCommandError(Exception):
    """The handler cannot simulate this invocation, so the interpreter treats it as an external program."""


def _get_operands(arguments: list[str], *supported_flags: str) -> list[str]:
    """Return `arguments` without flags. Raises `UnsupportedCommandError` for a flag not in `supported_flags`."""
    operands = [argument for argument in arguments if argument not in ("--", *supported_flags)]
    if any(operand.startswith("-") and operand != "-" for operand in operands):
        raise UnsupportedCommandError
    return operands


def _run_cat(arguments: list[str], state: ShellState) -> None:
    file_names = _get_operands(arguments) or ["-"]
    state.write_stdout("".join(state.read_file(file_name) for file_name in file_names))


def _run_tee(arguments: list[str], state: ShellState) -> None:
    file_names = _get_operands(arguments, "-a", "--append")
    should_append = "-a" in arguments or "--append" in arguments
    text = state.read_file("-")
    for file_name in file_names:
        if should_append:
            state.file_system.append(state.resolve_path(file_name), text)
        else:
            state.file_system.write(state.resolve_path(file_name), text)
    state.write_stdout(text)


def _copy_file(arguments: list[str], state: ShellState, *, is_move: bool = False) -> None:
    operands = _get_operands(arguments, "-f", "-p")
    if len(operands) != 2:
        raise UnsupportedCommandError
    source, destination = operands
    if destination.endswith("/") or os.path.isdir(state.resolve_path(destination)):
        destination = os.path.join(destination, os.path.basename(source))
    text = state.read_file(source)
    if is_move:
        state.file_system.write(state.resolve_path(source), None)
    state.file_system.write(state.resolve_path(destination), text)


def _run_rm(arguments: list[str], state: ShellState) -> None:
    for file_name in _get_operands(arguments, "-f", "-r", "-rf"):
        state.file_system.write(state.resolve_path(file_name), None)


def _run_mktemp(arguments: list[str], state: ShellState) -> None:
    path = state.file_system.create_unique_unknown("`mktemp` generates the file name at run time")
    state.file_system.write(path, "")
    state.write_stdout(f"{path}\n")


def _run_cd(arguments: list[str], state: ShellState) -> None:
    operands = _get_operands(arguments, "-L", "-P") or [state.get_value("HOME")]
    directory = state.get_value("OLDPWD")
    if operands[0] != "-":
        directory = state.resolve_path(operands[0])
    state.variables |= {"OLDPWD": [state.get_value("PWD")], "PWD": [directory]}


def _run_pushd(arguments: list[str], state: ShellState) -> None:
    state.directory_stack.append(state.get_value("PWD"))
    _run_cd(arguments, state)
    raise UnsupportedCommandError  # The output, which is the directory stack, is not simulated.


def _run_popd(arguments: list[str], state: ShellState) -> None:
    if state.directory_stack:
        _run_cd([state.directory_stack.pop()], state)
    raise UnsupportedCommandError  # As for `pushd`.


def _run_pwd(arguments: list[str], state: ShellState) -> None:
    state.write_stdout(state.get_value("PWD") + "\n")


def _run_git(arguments: list[str], state: ShellState) -> None:
    """Simulate `git rev-parse --show-toplevel`, the only supported invocation."""
    working_directory = state.get_value("PWD")
    if arguments != ["rev-parse", "--show-toplevel"] or not is_known(working_directory):
        raise UnsupportedCommandError
    repository_root = find_repository_root(working_directory)
    if not repository_root:
        raise UnsupportedCommandError
    state.write_stdout(f"{repository_root}\n")


def _run_read(arguments: list[str], state: ShellState) -> None:
    """Simulate `read -d '' NAME`, which reads the entire input. Any other invocation makes its variables unknown."""
    text = state.read_file("-")
    options = [argument for argument in arguments[:-1] if argument != "-r"]
    is_raw = "-r" in arguments or "-rd" in arguments or "\\" not in text
    if not is_raw or options not in (["-d", ""], ["-rd", ""]):
        _invalidate_variables(arguments, state)
        return
    ifs_whitespace = "".join(set(state.get_field_separators()) & set(DEFAULT_IFS))
    state.variables[arguments[-1]] = [text.strip(ifs_whitespace)]


def _invalidate_variables(arguments: list[str], state: ShellState) -> None:
    """Assign an unknown value to each of `arguments` that is a variable name."""
    for name in arguments:
        if re.fullmatch(r"\w+", name):
            state.variables[name] = [state.file_system.create_unique_unknown(f"${name} is read at run time")]


def _run_unset(arguments: list[str], state: ShellState) -> None:
    for name in arguments:
        state.variables[name] = [""]
    if "IFS" in arguments:
        state.variables["IFS"] = [DEFAULT_IFS]


def _run_set(arguments: list[str], state: ShellState) -> None:
    if "--" in arguments:
        state.variables["@"] = arguments[arguments.index("--") + 1 :]


def _run_shift(arguments: list[str], state: ShellState) -> None:
    if arguments:
        state.variables["@"] = [state.file_system.create_unique_unknown("`shift` with a count is not supported")]
    elif "@" in state.variables:
        state.variables["@"] = state.variables["@"][1:]


def _run_noop(arguments: list[str], state: ShellState) -> None:
    pass


COMMAND_HANDLERS: dict[str, Callable[[list[str], ShellState], None]] = {
    "echo": run_echo,
    "printf": run_printf,
    "cat": _run_cat,
    "tee": _run_tee,
    "cp": _copy_file,
    "mv": partial(_copy_file, is_move=True),
    "rm": _run_rm,
    "mktemp": _run_mktemp,
    "cd": _run_cd,
    "pushd": _run_pushd,
    "popd": _run_popd,
    "pwd": _run_pwd,
    "git": _run_git,
    "read": _run_read,
    "mapfile": _invalidate_variables,
    "readarray": _invalidate_variables,
    "unset": _run_unset,
    "set": _run_set,
    "shift": _run_shift,
    **dict.fromkeys(NOOP_COMMANDS, _run_noop),
}
