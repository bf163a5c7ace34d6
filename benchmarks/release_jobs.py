"""The jobs that compare this checkout with a released anchorgate, on large repositories."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from measure import Command, Job
from tools import create_anchorgate_command

RELEASE_TIMEOUT_SECONDS = 40
# The config for `--suggest`. Release 0.1.0 does not find n8n's spec without one.
CONFIG_BY_CHECKOUT = {
    "n8n": 'openapi.files = ["packages/cli/src/public-api/v1/openapi.yml"]\n',
    "gravitino": 'openapi.files = ["docs/open-api/openapi.yaml"]\n',
    "moby": "",
}


def iter_release_jobs(work_directory: Path, checkouts_directory: Path | None, release: Path | None) -> Iterator[Job]:
    """`checkouts_directory` has the keys of `CONFIG_BY_CHECKOUT`, and `release` is an `anchorgate` executable."""

    def create_job(name: str, directory: Path, command: Command, skip_reason: str = "", target: str = "") -> Job:
        # The wording differs between versions, so only the release's exit code is checked.
        peer = command._replace(tool="the release", argv=[str(release), *command.argv[1:]], expected_output="")
        if release is None:
            skip_reason = skip_reason or "needs --release"
        return Job(
            name,
            directory,
            command,
            [peer],
            target=target,
            peer_timeout_seconds=RELEASE_TIMEOUT_SECONDS,
            skip_reason=skip_reason,
        )

    for arguments in ("preflight", "preflight --staged"):
        command = create_anchorgate_command(*arguments.split(), expected_output="1 source file")
        yield create_job(f"`{arguments}`: one line in 50,000 files", work_directory / "large", command, target="1")

    for name, config_text in CONFIG_BY_CHECKOUT.items():
        checkout = (checkouts_directory or work_directory) / name
        skip_reason = _find_checkout_error(checkout) if checkouts_directory else "needs --checkouts"
        config = work_directory / f"{name}.toml"
        config.write_text(config_text, encoding="utf-8")
        # Exit code 2 is accepted because a part of gravitino's spec is not valid YAML.
        suggest = create_anchorgate_command(
            "lockstep", "--suggest", "--config", str(config), expected_exit_codes=(0, 2), expected_output="[[lockstep]]"
        )
        yield create_job(f"`lockstep --suggest`: {name}", checkout, suggest, skip_reason, "5")
        init = create_anchorgate_command("init", expected_exit_codes=(0, 2), expected_output="anchorgate.toml")
        init_job = create_job(f"`init`: {name}", checkout, init, skip_reason, "5")
        yield init_job._replace(cleanup_argv=["git", "clean", "-fdq"])
        preflight = create_anchorgate_command("preflight", "--base", "HEAD~1", expected_output="Checked")
        yield create_job(f"`preflight`: the last commit of {name}", checkout, preflight, skip_reason, "1")


def _find_checkout_error(checkout: Path) -> str:
    """Return why `checkout` cannot be used, or "". The cleanup after `init` deletes every untracked file."""
    if not (checkout / ".git").exists():
        return f"{checkout} is not a git checkout"
    if subprocess.check_output(["git", "status", "--porcelain", "--untracked-files=normal"], cwd=checkout):
        return f"{checkout} has modified or untracked files"
    return ""
