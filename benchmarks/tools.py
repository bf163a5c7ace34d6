"""Installs anchorgate and its pinned peers outside the checkout. Requires npm and micromamba."""

import os
import subprocess
import sys
from pathlib import Path

from measure import Command

REPOSITORY_ROOT = Path(__file__).parents[1]
CONDA_PACKAGES = ["vacuum=0.25.5", "vale=3.13.1", "time=1.10"]
NPM_PACKAGES = ["@redocly/cli@2.83.0", "@stoplight/spectral-cli@6.16.3", "commander@15.0.0", "yaml@2.8.1"]
# `redocly diff` needs a later Redocly and Node than the other jobs use, so it has its own directories.
DIFF_NODE_PACKAGE = "nodejs=22"
DIFF_NPM_PACKAGE = "@redocly/cli@2.98.0"
PIP_PACKAGES = ["openapi-spec-validator==0.9.0", "check-jsonschema==0.40.0", "pre-commit>=4,<5"]
TELEMETRY_OPT_OUTS = {
    "DO_NOT_TRACK": "1",
    "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true",
    "REDOCLY_TELEMETRY": "off",
    "SCARF_ANALYTICS": "false",
}


def install_tools(work_directory: Path) -> dict[str, str]:
    """Install the tools in `work_directory`, and return the environment variables to run them with."""
    work_directory.mkdir(parents=True, exist_ok=True)
    bin_directories = [work_directory / name / "bin" for name in ("anchorgate", "peers", "conda")]
    bin_directories.append(work_directory / "node_modules" / ".bin")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "GIT", "GH_"))}
    environment |= TELEMETRY_OPT_OUTS | {"PRE_COMMIT_HOME": str(work_directory / "pre-commit")}
    environment["PATH"] = os.pathsep.join([*map(str, bin_directories), environment["PATH"]])

    def run_command(*command: object) -> None:
        subprocess.run(list(map(str, command)), cwd=work_directory, env=environment, stdout=sys.stderr, check=True)

    if not (work_directory / "tools-installed").exists():
        run_command("micromamba", "create", "-qy", "-p", work_directory / "conda", "-c", "conda-forge", *CONDA_PACKAGES)
        run_command("npm", "install", "--silent", "--ignore-scripts", "--prefix", work_directory, *NPM_PACKAGES)
        for name in ("anchorgate", "peers"):
            run_command(sys.executable, "-m", "venv", name)
        run_command(work_directory / "peers/bin/pip", "install", "-q", *PIP_PACKAGES)
        (work_directory / "tools-installed").touch()
    if not (work_directory / "redocly-diff/node_modules").exists():
        run_command(
            "micromamba", "create", "-qy", "-p", work_directory / "node", "-c", "conda-forge", DIFF_NODE_PACKAGE
        )
        run_command("npm", "install", "--silent", "--ignore-scripts", "--prefix", "redocly-diff", DIFF_NPM_PACKAGE)
    # Reinstall on each run, so that the current checkout is measured.
    run_command(work_directory / "anchorgate/bin/pip", "install", "-q", f"{REPOSITORY_ROOT}[mcp]")
    return environment


def create_anchorgate_command(
    *arguments: str, expected_exit_codes: tuple[int, ...] = (0, 1), expected_output: str = ""
) -> Command:
    """Return the command that runs anchorgate with `arguments`."""
    return Command("anchorgate", ["anchorgate", *arguments], expected_exit_codes, expected_output)


def build_redocly_diff_argv(work_directory: Path) -> list[str]:
    return [
        str(work_directory / "node/bin/node"),
        str(work_directory / "redocly-diff/node_modules/.bin/redocly"),
        "diff",
    ]


def create_noop_python_command(work_directory: Path) -> Command:
    """Return the command that only starts the Python interpreter."""
    return Command("`python -c pass`", [str(work_directory / "anchorgate/bin/python"), "-c", "pass"])
