"""Compares the body that the hook extracts from a PowerShell command with the one that real PowerShell passes."""

import json

import pytest

from anchorgate.agent_hook import payloads
from anchorgate.agent_hook.command_line import extract_command_requests
from anchorgate.agent_hook.shell.interpreter.unknown_value import is_known
from anchorgate.agent_hook.shell.powershell import is_powershell
from anchorgate.agent_hook.tool_call import extract_body_requests
from support.shell_commands import PR_COMMANDS, REVIEW_COMMANDS
from support.tools import POWERSHELL_ENVIRONMENT, require_program

FILES = {"b.md": "outer\nfile\n", "sub/b.md": "inner\n", "sub/my docs/b.md": "nested\n"}
# Prints the body and a NUL. A backslash separates a path only on Windows, so it is converted.
GH_STUB_SCRIPT = r"""#!/bin/sh
while [ $# -gt 0 ]; do
  case $1 in
    -b | --body) printf %s "$2" ;;
    -F | --body-file) cat "$(printf %s "$2" | tr '\\' /)" ;;
  esac
  shift
done >> "$RECORD"
printf '\0' >> "$RECORD"
"""
KNOWN_BODY_COMMANDS = [
    r"gh pr create -F .\b.md",
    r'gh pr create -F "sub\my docs\b.md"',
    r"gh pr create -F 'sub\b.md' 2>&1 | Out-Null",
    "gh pr create `\r\n  --title 'T' `\r\n  --body-file b.md",
    "Set-Location sub; gh pr create -F b.md",
    r"set-location -LiteralPath '.\sub\my docs' -ErrorAction Stop && gh pr create -F ..\b.md",
    "Push-Location -Path sub\nPop-Location\ngh pr create -F b.md # It's done",
    r"sl sub; & gh pr create -F $PWD\b.md",
    r"""$Dir = 'sub'; gh pr create -F "$dir\b.md" """,
    "$body = @'\n## It's `code`\n\n\"$x\" <<EOF\n'@\ngh pr create --body $body",
    '$n = \'x\'\ngh pr create --body @"\nA "$n" ""`$n`" ${n}y\n\nB\n"@',
    "@'\npiped\n'@ | gh pr create -F -",
    "@'\nnew\n'@ | Set-Content -Path n.md -Encoding utf8; gh pr create -F n.md",
    "'new' | Out-File -FilePath m.md; gh pr create -F m.md",
    'gh pr create --body "A`n`nB ``c`` ""d"" C:\\dir"',
    "gh pr create --body 'It''s a\\nb'",
    "gh pr create --body (Get-Content b.md -Raw)",
    '$b = Get-Content -Raw -Path b.md; $b += ""; gh pr create --body "$b"',
    'gh pr create --body "$(Get-Content b.md -Raw)"',
    "Get-Content b.md | gh pr create -F -",
    "$ErrorActionPreference = 'Stop'; if (Test-Path b.md) { $url = gh pr create -F b.md } else { Write-Host 'no' }",
    "try { gh pr create -t (Get-Date) -F b.md } catch { exit 1 }",
    'Invoke-Expression "gh pr create -F sub/b.md"',
    "$command = 'gh pr create -b text'; iex $command",
]
UNKNOWN_BODY_COMMANDS = [
    "gh pr create --body (Get-Content b.md)",
    "gh pr create --body $env:BODY",
    "$b = 'a' + 'b'; gh pr create --body $b",
    "$b = 'a'; gh pr create --body $b.ToUpper()",
    "$b = 'a'; gh pr create --body ($b -replace 'a', 'b')",
    "$p = @{ body = 'x' }; gh pr edit 4 @p",
    "if ($x) { Set-Location sub }; gh pr create -F b.md",
    "Set-Content b.md -Value 'x'; gh pr create -F b.md",
    "Add-Content .\\b.md 'x'; gh pr create -F b.md",
    "[IO.File]::WriteAllText('b.md', 'x'); gh pr create -F b.md",
    "gh pr create --body 'never closed",
]


def extract_body(command, project):
    [request] = extract_command_requests(command, str(project.path), prefers_powershell=True)
    return request.body


def test_extracted_bodies_equal_bodies_passed_by_powershell(project):
    project.write(FILES | {"bin/gh": GH_STUB_SCRIPT})
    (project.path / "bin/gh").chmod(0o755)
    bodies = [extract_body(command, project).rstrip("\n") for command in KNOWN_BODY_COMMANDS]

    # One process runs every command, because PowerShell is slow to start.
    project.write({"all.ps1": f"\nSet-Location '{project.path}'\n".join(KNOWN_BODY_COMMANDS).encode()})
    environment = {"PATH": f"{project.path}/bin:{project.env['PATH']}", "RECORD": f"{project.path}/record"}
    project.call(require_program("pwsh"), "-NoProfile", "all.ps1", env=POWERSHELL_ENVIRONMENT | environment)
    assert bodies == [body.rstrip("\n") for body in project.read("record").split("\0")[:-1]]


@pytest.mark.parametrize("program", ["GH", "Gh.exe", r"& 'C:\GitHub CLI\GH.EXE'"])
def test_program_name_is_case_insensitive(project, program):
    assert extract_body(f"{program} pr create -b text", project) == "text"


@pytest.mark.parametrize("command", UNKNOWN_BODY_COMMANDS)
def test_unsupported_expression_is_unknown(project, command):
    assert not is_known(extract_body(command, project.write(FILES)))


@pytest.mark.parametrize("command", [*KNOWN_BODY_COMMANDS[:1], *KNOWN_BODY_COMMANDS[3:7], *KNOWN_BODY_COMMANDS[8:13]])
def test_powershell_is_detected_by_syntax(command):
    assert is_powershell(command, is_default=False)


def test_bash_is_not_detected_as_powershell():
    assert [command for command in PR_COMMANDS + REVIEW_COMMANDS if is_powershell(command, is_default=False)] == []


@pytest.mark.parametrize(("codex_fields", "expected_body"), [({"turn_id": "1"}, "a\nb"), ({}, "ab")])
def test_bash_tool_on_windows_is_powershell_only_in_codex(monkeypatch, codex_fields, expected_body):
    monkeypatch.setattr(payloads, "IS_WINDOWS", True)
    command = 'gh pr create -b "a`nb"' if codex_fields else r"gh pr create -b a\b"
    call = {"tool_name": "Bash", "tool_input": {"command": command}} | codex_fields
    [request] = extract_body_requests(json.dumps(call).encode())
    assert request.body == expected_body
