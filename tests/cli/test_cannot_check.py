"""An unusable command line, config, input or environment gives exit code 2 and its cause, never a pass."""

import os
import sys

import pytest

from support.project import COMMAND


def assert_cannot_check(result, cause):
    assert result.exit_code == 2, result
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--all", "--staged"), "--all cannot be combined with --staged or --base"),
        (("--base", ""), "--base is empty"),
        (("--all", "--config", "pyproject.toml"), "no [tool.anchorgate] table found"),
    ],
)
def test_invalid_options(repo, arguments, cause):
    repo.commit({"pyproject.toml": '[project]\nname = "shop"\n'})
    assert_cannot_check(repo.run("preflight", *arguments), cause)


def test_config_that_is_a_dangling_symlink(project):
    (project.path / "anchorgate.toml").symlink_to("missing.toml")
    assert_cannot_check(project.run("lockstep"), "anchorgate.toml: no such file")


def test_config_that_is_a_directory(project):
    (project.path / "config").mkdir()
    assert_cannot_check(project.run("lockstep", "--config", "config"), "is a directory")


def test_config_that_is_a_named_pipe(project):
    os.mkfifo(project.path / "pipe.toml")
    assert_cannot_check(project.run("lockstep", "--config", "pipe.toml"), "is not a regular file")


def test_closed_standard_output(project):
    result = project.call("sh", "-c", '"$@" >&-', "sh", *COMMAND, "explain")
    assert_cannot_check(result, "standard output is closed")


def test_deleted_working_directory(project):
    script = "import os, sys; from anchorgate.cli import main; os.rmdir(os.getcwd()); sys.exit(main(['lockstep']))"
    assert_cannot_check(project.call(sys.executable, "-c", script), "the working directory no longer exists")


def test_internal_error_shows_a_traceback_only_with_the_debug_variable(project):
    script = (
        "import sys; from anchorgate.cli import main; from anchorgate.commands import explain; "
        "explain.load_all_rules = None; sys.exit(main(['explain']))"
    )
    result = project.call(sys.executable, "-c", script, env={"ANCHORGATE_DEBUG": ""})
    assert_cannot_check(result, "internal error: TypeError")
    assert "Traceback" not in result.stderr
    assert "Traceback" in project.call(sys.executable, "-c", script, env={"ANCHORGATE_DEBUG": "1"}).stderr
