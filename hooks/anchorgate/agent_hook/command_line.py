"""Extracts the body requests that a shell command line would send through `gh` or `glab`."""

import re

from anchorgate.agent_hook.body_request import BodyRequest
from anchorgate.agent_hook.gh.api import extract_api_requests
from anchorgate.agent_hook.gh.pr import extract_pr_request
from anchorgate.agent_hook.glab import extract_mr_request
from anchorgate.agent_hook.shell.interpreter.interpreter import Interpreter
from anchorgate.agent_hook.shell.interpreter.state import ShellState
from anchorgate.agent_hook.shell.interpreter.unknown_value import create_unknown
from anchorgate.agent_hook.shell.parser.nodes import ComplexityLimitError
from anchorgate.agent_hook.shell.powershell import is_powershell, translate_to_bash
from anchorgate.files.reading import MAX_BODY_BYTES

MAX_COMMAND_LENGTH = 2 * MAX_BODY_BYTES
WRITE_COMMAND_PATTERN = (
    r"\b(?:gh|glab)\b\S{0,5}[\s\\`]+(?:(?:-R|--repo)\S*\s+(?:\S+\s+)?)?"
    r"(api|[pm]r[\s\\`]+(?:create|new|edit|update|revert|review|-))"
)
EXTRACTOR_BY_COMMAND = {"pr": extract_pr_request, "mr": extract_mr_request}


def extract_command_requests(
    command_line: str, working_directory: str, *, prefers_powershell: bool = False
) -> list[BodyRequest]:
    """Return the requests that `command_line` sends when it starts in `working_directory`.

    A part that cannot be analyzed gives a request with an unknown body if it appears to post one.
    """
    requests: list[BodyRequest] = []

    def record_client_call(arguments: list[str], state: ShellState) -> None:
        for request in _extract_client_requests(arguments, state, command_line):
            requests.append(request._replace(directory=state.get_value("PWD")))

    interpreter = Interpreter(record_client_call)
    try:
        if len(command_line) > MAX_COMMAND_LENGTH:
            raise ComplexityLimitError(f"it is longer than {MAX_COMMAND_LENGTH // MAX_BODY_BYTES} MiB")
        script = command_line.encode(errors="replace").decode()
        if is_powershell(script, is_default=prefers_powershell):
            script = translate_to_bash(script)
        interpreter.run_text(script, ShellState(working_directory))
    except ComplexityLimitError as error:
        return _build_unknown_requests([command_line], str(error))
    except RecursionError:
        return _build_unknown_requests([command_line], "it is nested too deeply")
    reason = "it has a syntax error, or syntax that the Bash parser does not support"
    return _build_unknown_requests(interpreter.misparsed_texts, reason) or requests


def _build_unknown_requests(unanalyzed_texts: list[str], reason: str) -> list[BodyRequest]:
    """Return one request for each kind of body that a command in `unanalyzed_texts` can post."""
    kinds = set()
    for text in unanalyzed_texts:
        for command in re.findall(WRITE_COMMAND_PATTERN, text):
            if command == "api" or command.endswith("review"):
                kinds.add("review")
            if not command.endswith("review"):
                kinds.add("pr")
    body = create_unknown(f"{reason}, so post the body in a separate tool call")
    return [BodyRequest(kind, body) for kind in sorted(kinds)]


def _extract_client_requests(arguments: list[str], state: ShellState, command_line: str) -> list[BodyRequest]:
    command, command_arguments = _split_subcommand(arguments)
    if command == "api":
        return extract_api_requests(command_arguments, state.read_file, command_line)
    if command not in EXTRACTOR_BY_COMMAND:
        return []
    subcommand, subcommand_arguments = _split_subcommand(command_arguments)
    if request := EXTRACTOR_BY_COMMAND[command](subcommand, subcommand_arguments, state.read_file):
        return [request]
    return []


def _split_subcommand(arguments: list[str]) -> tuple[str, list[str]]:
    """Return the first of `arguments` that is neither a flag nor a flag's value ("" if none), and the others."""
    index = 0
    while index < len(arguments):
        argument = arguments[index]
        if not argument.startswith("-"):
            return argument, arguments[:index] + arguments[index + 1 :]
        index += 1
        if _has_separate_value(argument):
            index += 1
    return "", arguments


def _has_separate_value(flag: str) -> bool:
    if "=" in flag or flag == "--help":
        return False
    return flag.startswith("--") or len(flag) == 2
