"""A temporary directory in which tests run the real command and real git."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "anchorgate"]

# The tests may themselves run in a hook or in CI, whose variables would affect the command under test.
EXCLUDED_ENV_PREFIXES = (
    "GIT_",
    "GITHUB_",
    "GITLAB_",
    "GH_",
    "CI",
    "PRE_COMMIT",
    "NO_COLOR",
    "FORCE_COLOR",
    "ANCHORGATE_",
)
# For a subprocess whose imports or file size limit are under test: coverage.py imports modules and writes a file.
WITHOUT_COVERAGE = {"COVERAGE_PROCESS_CONFIG": ""}
IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "test"), ("EMAIL", "test@example.com"))
}


def build_clean_environment():
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(EXCLUDED_ENV_PREFIXES)}
    isolated = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "ANCHORGATE_DEBUG": "1"}
    # `.venv/bin/pytest` does not activate the environment that has the commands.
    isolated["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    # Each of many processes would compile the package again.
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)
    return inherited | IDENTITY | isolated


class Result:
    def __init__(self, process):
        self.exit_code = process.returncode
        self.stdout = process.stdout.decode()
        self.stderr = process.stderr.decode()

    def __repr__(self):
        return f"exit {self.exit_code}\n{self.stdout}{self.stderr}"

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def findings(self):
        """Each finding as (rule, path, line)."""
        return [(finding["rule"], finding["path"], finding["line"]) for finding in self.json["findings"]]


class Project:
    def __init__(self, path):
        self.path = Path(path).resolve()
        self.path.mkdir(parents=True, exist_ok=True)
        self.env = build_clean_environment()

    def write(self, files):
        """Text is dedented; bytes are written as they are."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def call(self, *command, stdin="", cwd=".", env=None):
        process = subprocess.run(
            list(map(str, command)),
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            cwd=self.path / cwd,
            env=self.env | (env or {}),
            capture_output=True,
            check=False,
        )
        return Result(process)

    def run(self, *arguments, **options):
        result = self.call(*COMMAND, *arguments, **options)
        assert "Traceback (most recent call last)" not in result.stderr, result
        return result

    def run_json(self, command, *arguments, **options):
        """Run a command with JSON output."""
        return self.run(command, "--format", "json", *arguments, **options)

    def run_git(self, *arguments):
        result = self.call("git", *arguments)
        assert result.exit_code == 0, result
        return result.stdout.strip()

    def init(self):
        self.run_git("init", "-q", "-b", "main")
        return self

    def commit(self, files=None):
        self.write(files or {})
        self.run_git("add", "-A")
        self.run_git("commit", "-q", "--allow-empty", "-m", "Change")
        return self.run_git("rev-parse", "HEAD")
