"""Interprets a script abstractly, command by command, and reports each `gh` or `glab` call."""

from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile

from anchorgate.agent_hook.shell.interpreter.builtins import COMMAND_HANDLERS, UnsupportedCommandError
from anchorgate.agent_hook.shell.interpreter.expansion import WordExpander, is_assignment
from anchorgate.agent_hook.shell.interpreter.external_commands import build_external_call, is_read_only
from anchorgate.agent_hook.shell.interpreter.state import ShellState, StateSnapshot
from anchorgate.agent_hook.shell.interpreter.unknown_value import is_fully_unknown
from anchorgate.agent_hook.shell.interpreter.wrapper_commands import (
    SHELL_PROGRAMS,
    find_shell_script,
    find_wrapped_command,
    get_program_name,
)
from anchorgate.agent_hook.shell.parser.nodes import (
    Command,
    ComplexityLimitError,
    Compound,
    Conditional,
    Function,
    Group,
    Loop,
    Script,
    Text,
)
from anchorgate.agent_hook.shell.parser.script import ScriptParser
from anchorgate.agent_hook.shell.parser.tree import BashParser

MAX_COMMAND_COUNT = 2000
DECLARATION_COMMANDS = {"export", "declare", "typeset", "local", "readonly"}
# Every other command is assumed to succeed, so the command after its `&&` always runs.
CONDITION_COMMANDS = {"test", "[", "false", "!", "grep", "rg", "diff", "cmp", "which", "type", "command"}


class Interpreter:
    """Calls `on_client_call` with the arguments and the shell state of each `gh` or `glab` call."""

    def __init__(self, on_client_call: Callable[[list[str], ShellState], None]) -> None:
        self.misparsed_texts: list[str] = []
        self._on_client_call = on_client_call
        self._bash_parser = BashParser()
        self._command_count = 0

    def run_text(self, text: str, state: ShellState) -> None:
        """Parse the script `text` and apply its effects to `state`. Raises `ComplexityLimitError` at a limit."""
        parser = ScriptParser(state.file_system.count_toward_limit(text), self._bash_parser)
        self.misparsed_texts += parser.misparsed_texts
        self._run_script(parser.script, state)

    def _run_script(self, script: Script, state: ShellState) -> None:
        # The state at each point where the current `&&` list can short-circuit.
        short_circuit_snapshots: list[StateSnapshot] = []
        can_previous_fail = False
        for operator, commands in script:
            while short_circuit_snapshots and operator != "&&":
                state.merge_snapshot(short_circuit_snapshots.pop())
            if operator == "||" or (operator == "&&" and can_previous_fail):
                short_circuit_snapshots.append(state.create_snapshot())
            self._run_pipeline(commands, state)
            if operator == "||":
                state.merge_snapshot(short_circuit_snapshots.pop())
            can_previous_fail = any(_get_command_name(command) in CONDITION_COMMANDS for command in commands)
        while short_circuit_snapshots:
            state.merge_snapshot(short_circuit_snapshots.pop())

    def _run_pipeline(self, commands: list[Command], state: ShellState) -> None:
        if len(commands) == 1:
            self._run_command(commands[0], state)
            return
        input_path = state.streams["0"]
        for command in commands:
            subshell = state.create_subshell()
            subshell.streams["0"] = input_path
            if command is not commands[-1]:
                input_path = subshell.streams["1"] = state.file_system.create_pipe()
            self._run_command(command, subshell)

    def _run_command(self, command: Command, state: ShellState) -> None:
        self._command_count += 1
        if self._command_count > MAX_COMMAND_COUNT:
            raise ComplexityLimitError(f"it runs more than {MAX_COMMAND_COUNT:,} commands")
        expander = WordExpander(state, self._run_script)
        assignments = list(takewhile(is_assignment, command.words))
        words = command.words[len(assignments) :]
        if _get_command_name(command) in DECLARATION_COMMANDS:
            expander.apply_declaration(words)
            return
        argv = expander.expand_fields(words)
        saved_streams = state.streams
        state.streams = dict(saved_streams)
        for descriptor, operator, target in command.redirects:
            state.apply_redirect(descriptor, operator, expander.expand_text(target))
        saved_variables = dict(state.variables)
        assigned_names = {expander.apply_assignment(word) for word in assignments}
        if command.compound:
            self._run_compound(command.compound, expander, state)
        elif argv:
            with state.export_temporarily(assigned_names, saved_variables):
                self._run_program(argv, state)
        state.streams = saved_streams

    def _run_compound(self, compound: Compound, expander: WordExpander, state: ShellState) -> None:
        match compound:
            case Group(script, is_subshell=True):
                self._run_script(script, state.create_subshell())
            case Group(script):
                self._run_script(script, state)
            case Function(name, script):
                state.functions[name] = script
            case Conditional():
                self._run_conditional(compound, state)
            case Loop():
                self._run_loop(compound, expander, state)

    def _run_conditional(self, conditional: Conditional, state: ShellState) -> None:
        """Run every branch of `conditional` from the same state, and merge the results into `state`."""
        self._run_script(conditional.condition, state)
        initial_snapshot = state.create_snapshot()
        branch_snapshots = []
        for branch in conditional.branches:
            state.restore_snapshot(initial_snapshot)
            self._run_script(branch, state)
            branch_snapshots.append(state.create_snapshot())
        for snapshot in branch_snapshots[:-1]:
            state.merge_snapshot(snapshot)

    def _run_loop(self, loop: Loop, expander: WordExpander, state: ShellState) -> None:
        if loop.variable:
            values = expander.expand_fields(loop.values)
        else:
            values = [state.file_system.create_unique_unknown("the value is assigned by a loop")]
        for value in values:
            state.variables[loop.variable or "_"] = [value]
            if is_fully_unknown(value):
                self._run_unbounded_loop(loop.script, state)
            else:
                self._run_script(loop.script, state)

    def _run_unbounded_loop(self, script: Script, state: ShellState) -> None:
        """Approximate any number of iterations of `script` by two: the second sees the effects of the first."""
        for _ in range(2):
            snapshot = state.create_snapshot()
            self._run_script(script, state)
            state.merge_snapshot(snapshot)

    def _run_program(self, argv: list[str], state: ShellState) -> None:
        command_name, *arguments = argv
        program = get_program_name(command_name)
        state.file_system.count_toward_limit("".join(arguments))
        if command_name in state.functions:
            self._call_function(state.functions[command_name], arguments, state)
            return
        if program in COMMAND_HANDLERS:
            with suppress(UnsupportedCommandError):
                COMMAND_HANDLERS[program](arguments, state)
                return
        if nested_script := _find_nested_script(program, argv, state):
            self.run_text(*nested_script)
            return
        if _is_client_call(program, arguments):
            self._on_client_call(arguments, state)
        elif wrapped_command := find_wrapped_command(argv, state):
            self._run_program(*wrapped_command)
            return
        elif not is_read_only(program, arguments):
            state.file_system.external_calls.append(build_external_call(program, argv, state))
        state.write_stdout(state.file_system.create_unique_unknown(f"it depends on the output of `{program}`"))

    def _call_function(self, script: Script, arguments: list[str], state: ShellState) -> None:
        caller_arguments = state.get_items("@")
        state.variables["@"] = arguments
        self._run_script(script, state)
        state.variables["@"] = caller_arguments


def _find_nested_script(program: str, argv: list[str], state: ShellState) -> tuple[str, ShellState] | None:
    """Return the script that `argv` runs through `eval`, `source` or a new shell, and the state in which it runs."""
    command_name, *arguments = argv
    if program == "eval":
        return " ".join(arguments), state
    if program in ("source", ".") and arguments and state.is_written_file(arguments[0]):
        return state.read_file(arguments[0]), state
    if program in SHELL_PROGRAMS or "/" in command_name:
        return find_shell_script(argv, state)
    return None


def _is_client_call(program: str, arguments: list[str]) -> bool:
    if is_fully_unknown(program) and arguments:
        return arguments[0] in ("pr", "api", "mr")  # As in `$(which gh) pr create`.
    return program == "gh" or (program == "glab" and "mr" in arguments)


def _get_command_name(command: Command) -> str:
    """Return the literal start of the first word of `command` that is not an assignment, or ""."""
    first_part = next((word[0] for word in command.words if not is_assignment(word)), None)
    if isinstance(first_part, Text):
        return first_part.text
    return ""
