"""Replays each `fixtures/<gate>/<case>/expected.txt`: a command, what it prints, and its exit code."""

import shlex
import shutil

import pytest

from support.project import ROOT

FIXTURES = ROOT / "fixtures"
PROMPT = "$ anchorgate "
TRANSCRIPTS = sorted(FIXTURES.glob("*/*/expected.txt"))


@pytest.mark.parametrize("transcript", TRANSCRIPTS, ids=lambda path: path.parent.relative_to(FIXTURES).as_posix())
def test_fixture(transcript, project):
    shutil.copytree(transcript.parent, project.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(transcript.name))
    expected = transcript.read_text(encoding="utf-8")
    commands = [line for line in expected.splitlines() if line.startswith(PROMPT)]
    assert commands
    actual = ""
    for command in commands:
        result = project.run(*shlex.split(command.removeprefix(PROMPT)))
        actual += f"{command}\n{result.stderr}{result.stdout}[exit {result.exit_code}]\n"
    assert actual == expected
