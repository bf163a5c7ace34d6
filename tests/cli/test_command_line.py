import os
import signal
import subprocess

import pytest

from anchorgate import __version__
from anchorgate.cli import main
from anchorgate.commands.parser import COMMANDS
from support.bodies import GOOD_PR
from support.project import COMMAND

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


def test_version(project):
    result = project.run("--version")
    assert (result.exit_code, result.stdout) == (0, f"anchorgate {__version__}\n")


def test_help_lists_every_command(project):
    result = project.run("--help")
    assert result.exit_code == 0
    assert set(COMMANDS) <= set(result.stdout.split())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as exit_info:
        main([command, "--help"])
    assert exit_info.value.code == 0
    assert capsys.readouterr().out.startswith(f"usage: anchorgate {command}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "COMMAND"),
        (("prefligt",), 'did you mean "preflight"?'),
        (("xyzzy",), "xyzzy"),
        (("pr-body", "--form", "json"), "--form"),
        (("pr-body", "--format", "xml"), "xml"),
        (("template",), "kind"),
    ],
)
def test_usage_error_exits_2_and_names_the_cause(project, arguments, cause):
    result = project.run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr.splitlines()[-1]


def test_file_arguments_can_surround_options_and_start_with_a_dash(project):
    project.write({"a.md": GOOD_PR, "b.md": GOOD_PR, "-c.md": GOOD_PR})
    result = project.run("pr-body", "a.md", "--format", "json", "b.md", "--", "-c.md")
    assert sorted(body["path"] for body in result.json["bodies"]) == ["-c.md", "a.md", "b.md"]


def start_command(project, **streams):
    streams = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen([*COMMAND, "pr-body"], cwd=project.path, env=project.env, **streams)


@posix_only
def test_closed_pipe_exits_2_without_output(project):
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    with start_command(project, stdout=write_descriptor) as process:
        os.close(write_descriptor)
        assert process.communicate(GOOD_PR.encode())[1] == b""
    assert process.returncode == 2


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_reported(project):
    with open("/dev/full", "wb") as full, start_command(project, stdout=full) as process:
        assert process.communicate(GOOD_PR.encode())[1].startswith(b"anchorgate: cannot write the result")
    assert process.returncode == 2


@posix_only
def test_sigint_exits_130_without_output(project):
    # A shell makes its background jobs ignore the signal, and their children inherit that.
    with start_command(project, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        # More than a pipe holds, so the command is reading by the time that the write returns.
        process.stdin.write(b"x" * 500_000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == b""
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("env", "expected_text"),
    [
        ({"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, "Prüfung"),
        ({"PYTHONIOENCODING": "ascii"}, "Pr\\xfcfung"),
    ],
)
def test_non_utf_8_locale_does_not_change_the_result(project, env, expected_text):
    project.write({"anchorgate.toml": '[pr]\nvisible = [{ heading = "Prüfung" }]\nresolves = "optional"'})
    assert project.run("pr-body", stdin="## Prüfung\n\nLäuft.\n", env=env).exit_code == 0
    result = project.run("pr-body", stdin="Läuft.\n", env=env)
    assert result.exit_code == 1
    assert expected_text in result.stdout
