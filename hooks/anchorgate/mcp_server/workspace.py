"""The config, the GitHub client and the command runner that all MCP tools share."""

from collections.abc import Callable
from typing import NamedTuple

from anchorgate.config.loader import load_config
from anchorgate.config.model import Config
from anchorgate.core.report import Report
from anchorgate.github.client import GitHubClient


class Workspace(NamedTuple):
    config_path: str | None
    github_client: GitHubClient
    run_command: Callable[[list[str]], Report]  # Runs an anchorgate command in this process.

    def load_config(self) -> Config:
        """Load the config on each call, so that an edit needs no restart."""
        return load_config(self.config_path)
