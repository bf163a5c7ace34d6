"""The state of one shell process: variables, functions, working directory and file descriptors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import NamedTuple

from anchorgate.agent_hook.shell.interpreter.unknown_value import UNKNOWN_MARKER_PATTERN, create_unknown, is_known
from anchorgate.agent_hook.shell.interpreter.virtual_files import (
    DEV_NULL,
    PIPE_PATH_PREFIX,
    VirtualFileSystem,
    WrittenFile,
)
from anchorgate.agent_hook.shell.parser.nodes import Script

# The agent's shell can have a different environment from the hook. These variables, used in paths, are the same.
INHERITED_VARIABLES = ("HOME", "TMPDIR", "USER", "TEMP", "TMP", "USERPROFILE")
DEFAULT_IFS = " \t\n"
DESCRIPTOR_BY_DEVICE = {"/dev/stdin": "0", "/dev/fd/0": "0", "/dev/stdout": "1", "/dev/stderr": "2"}


class StateSnapshot(NamedTuple):
    variables: dict[str, list[str]]
    written_files: dict[str, WrittenFile]


class ShellState:
    def __init__(self, working_directory: str) -> None:
        self.file_system = VirtualFileSystem()
        # Every variable is an array, as in Bash. The key "@" contains the positional parameters.
        self.variables = {name: [os.environ[name]] for name in INHERITED_VARIABLES if name in os.environ}
        self.variables["PWD"] = [working_directory]
        self.variables.setdefault("TMPDIR", [""])  # Often unset; `${TMPDIR:-/tmp}` must then use its default.
        self.exported_names = set(self.variables)
        self.functions: dict[str, Script] = {}
        self.directory_stack: list[str] = []
        stdin_text = create_unknown("the command does not supply standard input")
        self.streams = {"0": self.file_system.create_pipe(stdin_text)}  # Maps a file descriptor to a path.

    def create_subshell(self) -> "ShellState":
        """Return a copy of this state that shares only `file_system`."""
        subshell = copy(self)
        subshell.variables = dict(self.variables)
        subshell.exported_names = set(self.exported_names)
        subshell.functions = dict(self.functions)
        subshell.directory_stack = list(self.directory_stack)
        subshell.streams = dict(self.streams)
        return subshell

    def create_child_process(self) -> "ShellState":
        """Return a subshell that has only the exported variables."""
        child = self.create_subshell()
        child.variables = {name: items for name, items in self.variables.items() if name in self.exported_names}
        return child

    @contextmanager
    def export_temporarily(self, names: set[str], saved_variables: dict[str, list[str]]) -> Iterator[None]:
        """Export `names` for one command, as in `A=1 command`, then restore their values from `saved_variables`."""
        newly_exported_names = names - self.exported_names
        self.exported_names = self.exported_names | names
        yield
        self.exported_names -= newly_exported_names
        for name in names:
            self.variables.pop(name, None)
        self.variables |= {name: saved_variables[name] for name in names if name in saved_variables}

    def get_items(self, name: str) -> list[str]:
        """Return the array items of the variable or positional parameter `name`. An unset variable is unknown."""
        is_positional = name.isdecimal() and len(name) < 4 and name != "0"
        if is_positional and "@" in self.variables:
            return self.variables["@"][int(name) - 1 : int(name)]
        return self.variables.get(name, [create_unknown(f"${name} is not set in this command")])

    def get_value(self, name: str) -> str:
        """Return the value of `$name`: its first item, or "" for an empty array."""
        return next(iter(self.get_items(name)), "")

    def get_field_separators(self) -> str:
        if "IFS" in self.variables:
            return self.get_value("IFS")
        return DEFAULT_IFS

    def resolve_path(self, file_name: str) -> str:
        """Return the canonical path of `file_name` in `file_system`."""
        if file_name in DESCRIPTOR_BY_DEVICE:
            return self.streams.get(DESCRIPTOR_BY_DEVICE[file_name], DEV_NULL)
        if file_name == DEV_NULL or file_name.startswith(PIPE_PATH_PREFIX):
            return file_name
        if UNKNOWN_MARKER_PATTERN.match(file_name):
            return os.path.normpath(file_name)
        path = os.path.join(self.get_value("PWD"), file_name)
        if not is_known(path) or "\0" in path:
            return os.path.normpath(path)
        return os.path.realpath(path)

    def is_written_file(self, file_name: str) -> bool:
        """Return whether the command line has written or deleted `file_name`."""
        return self.resolve_path(file_name) in self.file_system.written_files

    def read_file(self, file_name: str) -> str:
        """Return the content of `file_name`, or of standard input for `-`."""
        if file_name == "-":
            file_name = "/dev/stdin"
        return self.file_system.read(self.resolve_path(file_name))

    def write_stdout(self, text: str) -> None:
        self.file_system.append(self.streams.get("1", DEV_NULL), text)

    def apply_redirect(self, descriptor: str, operator: str, target: str) -> None:
        if operator == "<<":
            path = self.file_system.create_pipe(target)
        elif operator in ("<&", ">&") and target.isdigit():
            path = self.streams.get(target, DEV_NULL)
        else:
            path = self.resolve_path(target)
            should_truncate = operator != "<" and not operator.endswith(">>") and not target.startswith("/dev/")
            if should_truncate:
                self.file_system.write(path, "")
        self.streams[descriptor] = path

    def create_snapshot(self) -> StateSnapshot:
        return StateSnapshot(dict(self.variables), dict(self.file_system.written_files))

    def restore_snapshot(self, snapshot: StateSnapshot) -> None:
        self.variables = dict(snapshot.variables)
        self.file_system.written_files = dict(snapshot.written_files)

    def merge_snapshot(self, snapshot: StateSnapshot) -> None:
        """Join two control flow paths: each variable and file that differs in `snapshot` becomes unknown."""
        for name in self.variables.keys() | snapshot.variables.keys():
            if self.variables.get(name) != snapshot.variables.get(name):
                self.variables[name] = [self.file_system.create_unique_unknown(f"${name} depends on a condition")]
        for path, _ in self.file_system.written_files.items() ^ snapshot.written_files.items():
            self.file_system.write(path, create_unknown("the file's content depends on a condition"))
