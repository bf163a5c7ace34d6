"""Runs the steps of `anchorgate init`. Each step changes nothing if it is repeated."""

import os
import shutil
from typing import NamedTuple

from anchorgate.config.loader import load_config
from anchorgate.core.messages import format_path, join_words
from anchorgate.core.report import Report
from anchorgate.files.code_host import is_on_gitlab
from anchorgate.files.git import Git
from anchorgate.files.paths import find_repository_root
from anchorgate.files.reading import read_text
from anchorgate.gates.body.metadata import BODY_DISPLAY_NAMES
from anchorgate.init import ci_jobs
from anchorgate.init.agent_settings import install_hook
from anchorgate.init.initial_config import write_initial_config
from anchorgate.init.installation import find_install_origin
from anchorgate.init.pre_commit_config import PRE_COMMIT_CONFIG_NAME, add_pre_commit_hook
from anchorgate.init.spec_selection import select_specs
from anchorgate.init.summary import Summary, format_items
from anchorgate.init.survey import describe_specs, survey_bindings


class InitOptions(NamedTuple):
    reviews: bool
    pre_commit: bool
    ci: bool
    bindings: bool
    agent_names: list[str]


class Initializer:
    """Sets up the project of the working directory, and records each step in `summary`."""

    def __init__(self, options: InitOptions) -> None:
        self.summary = Summary()
        self._options = options
        self._config = load_config(None)
        repository_root = find_repository_root(self._config.root)
        remote_urls = Git(repository_root).list_remote_urls() if repository_root else []
        self._repository_root = repository_root or self._config.root
        self._on_gitlab = is_on_gitlab(self._config.root, remote_urls)
        self._origin = find_install_origin()
        self._has_unwritten_bindings = False

    def run_steps(self, report: Report) -> None:
        """Run the selected steps. The error of one is added to `report`, and does not stop the others."""
        steps = [self._set_up_config]
        if self._options.pre_commit:
            steps.append(self._add_pre_commit_hook)
        if self._options.ci:
            steps.append(self._add_ci_job)
        if self._options.agent_names:
            steps.append(self._add_agent_hooks)
        for step in steps:
            with report.catch_errors():
                step()
        needs_command = self._options.agent_names or (self._options.pre_commit and self._origin is None)
        if needs_command and not shutil.which("anchorgate"):
            self.summary.warnings.append("anchorgate is not on PATH, so no hook will find it. Install it with pipx.")
        if not report.errors:
            self.summary.next_step = self._describe_next_step()

    def _set_up_config(self) -> None:
        options, path = self._options, self._config.path
        is_new_project = path is None or not read_text(path).strip()
        if not is_new_project and options.reviews and "review" not in self._config.tables:
            self.summary.warnings.append("the config already exists. To check reviews, add a [review] table to it.")
        if not (is_new_project or options.bindings):
            self.summary.changes.append(f"{os.path.basename(path or '')} already has settings, and was not changed.")
            if options.pre_commit or options.ci or options.agent_names:
                return
        specs = select_specs(self._config, exclude_copies=is_new_project)
        self.summary.discoveries.append(describe_specs(specs))
        if is_new_project:
            write_initial_config(
                self._config, specs, self.summary, with_reviews=options.reviews, on_gitlab=self._on_gitlab
            )
            self._config = load_config(None)
        self._has_unwritten_bindings = survey_bindings(self._config, self.summary, write_bindings=options.bindings)

    def _add_pre_commit_hook(self) -> None:
        if not add_pre_commit_hook(self._repository_root, self._origin):
            self.summary.changes.append(f"{PRE_COMMIT_CONFIG_NAME} already runs anchorgate.")
            return
        self.summary.changes.append(f"Added the anchorgate hook to {PRE_COMMIT_CONFIG_NAME}.")
        if self._origin is None:
            self.summary.warnings.append(
                "the hook runs anchorgate from PATH, so each contributor and CI job must install it."
            )
        elif self._origin.is_local:
            self.summary.warnings.append(
                f"the hook's repo is {self._origin.url}, which CI and other machines cannot reach."
            )
        if paths := list(ci_jobs.iter_shallow_pre_commit_workflows(self._repository_root)):
            self.summary.warnings.append(
                f"the hook needs the git history. Add `fetch-depth: 0` to the checkout in {self._format_paths(paths)}."
            )

    def _add_ci_job(self) -> None:
        if path := ci_jobs.find_ci_job(self._repository_root, on_gitlab=self._on_gitlab):
            self.summary.changes.append(f"{self._format_paths([path])} already runs anchorgate.")
            return
        write_jobs = ci_jobs.write_gitlab_job if self._on_gitlab else ci_jobs.write_github_workflows
        names = self._format_paths(write_jobs(self._config, self._repository_root, self._origin))
        self.summary.changes.append(f"Wrote the CI job to {names}.")
        if advice := ci_jobs.get_origin_advice(self._origin):
            source = (self._origin or ci_jobs.PLACEHOLDER_ORIGIN).url
            self.summary.warnings.append(f"the CI job installs {source}. {advice}")

    def _add_agent_hooks(self) -> None:
        for agent_name in dict.fromkeys(self._options.agent_names):
            self.summary.changes.append(install_hook(agent_name, self._config.root))
        if kinds := [kind for kind in BODY_DISPLAY_NAMES if kind not in self._config.tables]:
            self.summary.changes[-1] += "".join(
                f" The hook checks no {BODY_DISPLAY_NAMES[kind]} until the config has a [{kind}] table."
                for kind in kinds
            )

    def _describe_next_step(self) -> str:
        options = self._options
        if options.pre_commit:
            return "run `pre-commit install`, and commit these files."
        if options.ci:
            return "commit these files, and make the job a required check."
        if options.agent_names:
            return "commit these files."
        descriptions_by_flag = {"--pre-commit": "the hook", "--ci": "the CI job"}
        if self._has_unwritten_bindings:
            descriptions_by_flag["--bindings"] = "the bindings"
        descriptions = join_words(descriptions_by_flag.values(), "and")
        return f"run `anchorgate init {' '.join(descriptions_by_flag)}` to add {descriptions}."

    def _format_paths(self, paths: list[str]) -> str:
        return format_items([format_path(path, self._repository_root) for path in paths])
