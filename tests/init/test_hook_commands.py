"""Runs the command of each agent's settings entry in the shells that the agent uses."""

import json
import os
import shutil

import pytest

from anchorgate.init.agent_settings import AGENTS, render_settings_snippet
from support.bodies import GOOD_PR
from support.tools import POWERSHELL_ENVIRONMENT, require_program

GEMINI_SUFFIX = "; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"
CURSOR_POWERSHELL_WRAPPER = "Get-Content -LiteralPath call.json -Raw | & { $input | COMMAND }"
# Each is the agent, the key of the command, the shell, and the text in which the agent embeds the command.
INVOCATIONS = [
    ("claude", "command", "sh", "COMMAND"),
    ("claude", "command", "pwsh", "COMMAND"),
    ("codex", "command", "bash", "COMMAND"),
    ("codex", "commandWindows", "pwsh", "COMMAND"),
    ("copilot", "bash", "bash", "COMMAND"),
    ("copilot", "powershell", "pwsh", "COMMAND"),
    ("cursor", "command", "sh", "COMMAND <<'EOF'\nPAYLOAD\nEOF"),
    ("cursor", "command", "pwsh", CURSOR_POWERSHELL_WRAPPER),
    ("gemini", "command", "bash", "COMMAND"),
    ("gemini", "command", "pwsh", f"COMMAND{GEMINI_SUFFIX}"),
    ("windsurf", "command", "bash", "COMMAND"),
    ("windsurf", "command", "pwsh", "COMMAND"),
]


@pytest.mark.parametrize(("agent", "key", "shell", "wrapper"), INVOCATIONS)
def test_entry_blocks_only_invalid_body_and_only_if_anchorgate_is_installed(project, agent, key, shell, wrapper):
    [entry] = json.loads(render_settings_snippet(agent))["hooks"][AGENTS[agent].events[0]]
    [hook] = entry.get("hooks", [entry])
    shell_arguments = [require_program(shell), "-c"]
    if shell == "pwsh":
        shell_arguments.insert(1, "-NoProfile")

    def run_entry(body, search_path):
        call = {"tool_name": "create_pull_request", "tool_input": {"body": body}}
        payload = json.dumps(call, ensure_ascii=False)
        project.write({"call.json": payload})
        command = wrapper.replace("COMMAND", hook[key]).replace("PAYLOAD", payload)
        stdin = payload if agent != "cursor" else ""
        return project.call(*shell_arguments, command, stdin=stdin, env=POWERSHELL_ENVIRONMENT | {"PATH": search_path})

    full_path = project.env["PATH"]
    allowed = run_entry(f"Prüfung.\n\n{GOOD_PR}", full_path)
    assert (allowed.exit_code, allowed.stdout, allowed.stderr) == (0, "", "")
    blocked = run_entry("Small tidy-up.", full_path)
    assert (blocked.exit_code, blocked.stdout, "does not follow" in blocked.stderr) == (2, "", True)

    directories = [path for path in full_path.split(os.pathsep) if not shutil.which("anchorgate", path=path)]
    missing = run_entry("Small tidy-up.", os.pathsep.join(directories))
    assert (missing.exit_code, missing.stderr, list(missing.json)) == (0, "", ["systemMessage"])
    assert "not on PATH" in missing.json["systemMessage"]
