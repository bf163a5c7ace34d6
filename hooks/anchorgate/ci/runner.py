"""Runs the gates that apply to one CI event."""

import os
from contextlib import suppress
from functools import cache

from anchorgate.ci.commit_range import CommitRange, NoCommitRange
from anchorgate.ci.config_selection import ConfigSelector
from anchorgate.ci.github_actions import GitHubActions
from anchorgate.ci.gitlab_ci import GitLabCi
from anchorgate.core.errors import CannotCheck, ConfigError
from anchorgate.core.messages import format_value
from anchorgate.core.report import Report
from anchorgate.files.paths import find_repository_root
from anchorgate.gates.base import RunContext
from anchorgate.gates.body.metadata import BODY_DISPLAY_NAMES, BODY_PATHS
from anchorgate.github.models import PullRequest
from anchorgate.project.monorepo import list_changed_project_roots, load_effective_config

Platform = GitHubActions | GitLabCi


class CiRunner:
    """Checks the event of `platform` and adds the results to `report`. A gate is imported only if it applies."""

    def __init__(self, platform: Platform, config_path: str | None, report: Report) -> None:
        self._platform = platform
        self._event = platform.event
        self._report = report
        repository_root = find_repository_root(os.getcwd())
        self._commit_range = self._create_commit_range(repository_root)
        self._configs = ConfigSelector(self._commit_range, config_path, repository_root or os.getcwd(), self._add_note)
        # The body gate and the file gates need the same diff and the same pull request.
        self._select_changes = cache(self._commit_range.select_changes)
        self._fetch_current_pull_request = cache(platform.fetch_pull_request)

    def check(self, *, skip_files: bool, skip_mandate: bool) -> None:
        """Check the body, the mandate and the files. An error in one check does not stop the others."""
        event = self._event
        if event.is_deletion:
            self._add_note("a branch or tag was deleted, so there is nothing to check")
            return
        if event.pull_request:
            with self._report.catch_errors():
                self._check_body(event.pull_request)
            with self._report.catch_errors():
                self._check_mandate(event.pull_request, skip_mandate)
        if skip_files:
            self._add_note("the files were not checked, because of --skip-files")
        elif not event.review:
            with self._report.catch_errors():
                self._check_files()

    def _create_commit_range(self, repository_root: str | None) -> CommitRange | NoCommitRange:
        event = self._event
        if repository_root:
            return CommitRange(repository_root, event, self._platform.unshallow_hint, self._report.notes)
        if event.head_sha or event.base_sha or event.checks_out_base:
            raise CannotCheck("not in a git repository; check out the repository before this step")
        return NoCommitRange()

    def _check_body(self, event_pull_request: PullRequest) -> None:
        """Check the review's body for a review event, and the pull request's body for any other event."""
        platform, review = self._platform, self._event.review
        kind = "review" if review else "pr"
        targets_other_branch = self._has_non_default_target(event_pull_request)
        config = self._configs.select_body_config(kind)
        if kind not in config.tables:
            if isinstance(platform, GitHubActions) and platform.has_token and targets_other_branch:
                self._fetch_pull_request(event_pull_request)  # It may now target a branch that has a policy.
            self._add_note(f"the {BODY_DISPLAY_NAMES[kind]} was skipped, because the config has no [{kind}] table")
            return
        from anchorgate.ci import posted_bodies  # noqa: PLC0415
        from anchorgate.gates.body.diff_loader import Diff  # noqa: PLC0415
        from anchorgate.gates.body.runner import load_body_checker  # noqa: PLC0415

        pull_request = self._fetch_pull_request(event_pull_request)
        checker = load_body_checker(config, kind)
        path = BODY_PATHS[kind]
        diff = Diff(config.root, lambda: self._select_changes(config.root, config.base))
        self._report.merge(checker.create_report())
        if review and isinstance(platform, GitHubActions):
            review = platform.fetch_review(pull_request, review)
            if posted_bodies.is_active_review(review):
                self._report.merge(posted_bodies.check_review(checker, pull_request, review, path, diff))
            else:
                self._add_note(f"the review body was skipped, because the review is {review.state.lower()}")
            return
        body_report = posted_bodies.check_pull_request(checker, pull_request, path, diff)
        self._report.merge(body_report)
        for body in body_report.bodies:
            if body.closes and targets_other_branch:
                self._add_note("no ticket will close, because the target is not the default branch")
                body.closes.clear()

    def _has_non_default_target(self, pull_request: PullRequest) -> bool:
        """Return whether the target branch and the default branch are both known and differ."""
        default_branch = self._event.default_branch
        return default_branch is not None and pull_request.target_branch not in (None, default_branch)

    def _fetch_pull_request(self, event_pull_request: PullRequest) -> PullRequest:
        """Return the current pull request, or raise `CannotCheck` if its target branch changed after the event."""
        pull_request = self._fetch_current_pull_request(event_pull_request)
        old_target, new_target = event_pull_request.target_branch, pull_request.target_branch
        if old_target and new_target and old_target != new_target:
            # A pass under the old target's policy would set a successful status on the same commit.
            raise CannotCheck(
                f"this run is for the target branch {format_value(old_target)}, "
                f"but the pull request now targets {format_value(new_target)}"
            )
        return pull_request

    def _check_mandate(self, pull_request: PullRequest, skip_mandate: bool) -> None:
        config, platform = self._configs.select_mandate_config(), self._platform
        if "mandate" not in config.tables:
            return
        if skip_mandate:
            self._add_note("the review mandate was not checked, because of --skip-mandate")
            return
        if not isinstance(platform, GitHubActions):
            raise CannotCheck("[mandate] works only on GitHub; pass --skip-mandate on GitLab", config.path)
        if not platform.has_token:
            raise CannotCheck("[mandate] needs the pull request's reviews; set GH_TOKEN for this step")
        if not pull_request.number:
            raise CannotCheck("[mandate] needs pull_request.number, which is missing from the event")
        from anchorgate.gates.mandate.gate import check_mandate  # noqa: PLC0415

        review_config = self._configs.select_body_config("review")
        self._report.merge(check_mandate(platform.client, pull_request.number, config, review_config=review_config))

    def _check_files(self) -> None:
        from anchorgate.gates.policy.gate import check_policy_changes  # noqa: PLC0415
        from anchorgate.runner import run_file_gates  # noqa: PLC0415

        config = self._configs.head_config
        scope = self._select_changes(config.root, config.base)
        context = RunContext(config, scope, self._fetch_pr_bodies)
        self._report.merge(run_file_gates(context))
        # Compare with the merge base, not the target's tip: this change did not remove what the target added since.
        for base in scope.bases:
            with suppress(ConfigError):
                self._report.merge(check_policy_changes(self._configs.load_from_snapshot(base.snapshot), context))
            for root in list_changed_project_roots(config, scope):
                with suppress(ConfigError):
                    head = RunContext(load_effective_config(root, scope.snapshot), scope)
                    self._report.merge(check_policy_changes(load_effective_config(root, base.snapshot), head))

    def _fetch_pr_bodies(self) -> list[str]:
        if self._event.pull_request is None:
            return []
        return [self._fetch_pull_request(self._event.pull_request).body or ""]

    def _add_note(self, note: str) -> None:
        if note not in self._report.notes:
            self._report.notes.append(note)
