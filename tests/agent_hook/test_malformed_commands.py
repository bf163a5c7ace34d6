"""Property test on randomly edited shell commands."""

import json

from hypothesis import given
from hypothesis import strategies as st

from anchorgate.agent_hook.command_line import extract_command_requests
from anchorgate.agent_hook.prefilter import can_post_body
from anchorgate.agent_hook.shell.interpreter.unknown_value import is_known
from support.shell_commands import PR_COMMANDS, REASON_BY_UNKNOWN_BODY_COMMAND, REVIEW_COMMANDS, UNRELATED_COMMANDS

SYNTAX_FRAGMENTS = [
    *"\n\t '\"`$\\(){}[]<>|&;#=!\0\r~é\ud800\ufdd0\ufdd2\ufdd3",
    "<<",
    "<<<",
    "<<EOF",
    "$(",
    "${",
    " do ",
    " fi ",
]


@st.composite
def generate_mutated_command(draw):
    command = draw(
        st.sampled_from([*PR_COMMANDS, *REVIEW_COMMANDS, *UNRELATED_COMMANDS, *REASON_BY_UNKNOWN_BODY_COMMAND])
    )
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(command)))
        end = start + draw(st.integers(0, 3))
        command = command[:start] + draw(st.sampled_from(["", *SYNTAX_FRAGMENTS])) + command[end:]
    return command


@given(generate_mutated_command(), st.booleans())
def test_mutated_command_does_not_crash_and_prefilter_has_no_false_negative(command, prefers_powershell):
    requests = extract_command_requests(command, "/nonexistent", prefers_powershell=prefers_powershell)
    has_known_body = any(is_known(request.body) for request in requests)
    if has_known_body and "gh" in command.split():
        assert can_post_body(json.dumps({"command": command}).encode())
