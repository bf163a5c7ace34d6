"""The shell commands that run the agent hook.

A settings file is committed, so it also runs where anchorgate is not installed. Some agents deny every tool call
after a failed hook, so each command prints a notice and exits with code 0 if anchorgate is not on PATH.
"""

import json

# `systemMessage` is shown to the user and grants no permission.
NOTICE = json.dumps({"systemMessage": "anchorgate is not on PATH, so PR and review bodies are not checked"})


def build_posix_command(hook_command: str) -> str:
    # Double quotes, because `build_portable_command` encloses the result in single quotes.
    return f"command -v anchorgate >/dev/null && exec {hook_command}; echo {json.dumps(NOTICE)}"


def build_powershell_command(hook_command: str) -> str:
    # Without `exit`, PowerShell converts every nonzero exit code to 1.
    condition = "Get-Command anchorgate -ErrorAction Ignore"
    return f"if ({condition}) {{ {hook_command}; exit $LASTEXITCODE }}; echo '{NOTICE}'; exit 0"


def build_portable_command(hook_command: str) -> str:
    """Return one command for both POSIX shells and PowerShell, for a settings file that has one field for both.

    A POSIX shell reads the text between the backticks as a comment. PowerShell runs that text and exits before `eval`.
    Cursor passes the tool call in the command line: in PowerShell it pipes it to the first statement, which stores it
    in `$call`, and in a POSIX shell it appends a heredoc to the last statement.
    """
    powershell_command = build_powershell_command(f"if ($call) {{ $call | {hook_command} }} else {{ {hook_command} }}")
    return f"set call; set comment `#; {powershell_command}; `:; eval '{build_posix_command(hook_command)}'"
