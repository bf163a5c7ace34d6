"""Resolution of a CI event's commits in the clone, which may be shallow or on another branch."""

from collections.abc import Sequence
from functools import cache, cached_property, partial

from anchorgate.ci.event import Event
from anchorgate.core.errors import CannotCheck
from anchorgate.files.base_branch import DEFAULT_BRANCH_NAMES, list_base_refs
from anchorgate.files.git import Git
from anchorgate.files.partial_clone import prefetch_blobs
from anchorgate.files.scope import Scope, diff_against, select_paths
from anchorgate.files.snapshots import GitSnapshot, Snapshot, WorkingTreeSnapshot

NULL_SHA = "0" * 40  # Resolves to no commit.


class NoCommitRange:
    """Used instead of `CommitRange` outside a git repository, for an event that names no commit."""

    has_head = True
    base_snapshot = None
    head_snapshot = WorkingTreeSnapshot()

    def select_changes(self, root: str, base_branch: str | None) -> Scope:
        """Return all files under `root`."""
        return select_paths([root])._replace(description="not in a git repository, so all files")


class CommitRange:
    """The base and head commits of an event."""

    def __init__(self, repository_root: str, event: Event, unshallow_hint: str, notes: list[str]) -> None:
        """`unshallow_hint` says how to fetch the full history on this platform. Fallbacks are appended to `notes`."""
        self._git = Git(repository_root)
        self._event = event
        self._load_snapshot = cache(partial(GitSnapshot, self._git))  # Each snapshot lists its whole tree.
        self._unshallow_hint = unshallow_hint
        self._notes = notes
        event_revisions = [revision or NULL_SHA for revision in (event.base_sha, event.head_sha, event.target_tip)]
        self._checkout_sha, first_parent, second_parent, self._base_sha, self._head_sha, self._target_tip_sha = (
            self._git.resolve_commits("HEAD", "HEAD^1", "HEAD^2", *event_revisions)
        )
        is_merge_of_head = second_parent is not None and second_parent == self._head_sha
        # GitHub creates its test merge commit on the target's tip, which may be newer than the event's base.
        if event.pull_request and is_merge_of_head and event.checkout_sha in (None, self._checkout_sha):
            self._base_sha, self._head_sha = first_parent, self._checkout_sha
        if event.head_sha:
            self.has_head = self._head_sha is not None
        else:
            # The head is the working tree, including uncommitted changes, unless that contains the base.
            self.has_head = not event.checks_out_base

    @property
    def base_snapshot(self) -> Snapshot | None:
        """The snapshot whose policy applies to a pull request, or None before the first commit."""
        if not self._base_commit:
            return None
        # The policy is read first, so a blobless clone fetches the blobs for the file gates in the same request.
        if self._head_sha and self._git.promisor_remote:
            merge_base = self._git.find_merge_base(self._base_commit, self._head_sha) or self._base_commit
            prefetch_blobs(self._git, list({self._base_commit, merge_base, self._head_sha}))
        return self._load_snapshot(self._base_commit)

    @cached_property
    def head_snapshot(self) -> Snapshot:
        """The head's files. The working tree is preferred, because it also has submodules and generated files."""
        if not self.has_head:
            raise self._build_missing_head_error()
        if self._head_sha is None or (self._head_sha == self._checkout_sha and not self._git.is_sparse()):
            return WorkingTreeSnapshot()
        return self._load_snapshot(self._head_sha)

    def select_changes(self, root: str, base_branch: str | None) -> Scope:
        """Return the files under `root` that the event's commits changed, without those that the job created."""
        head_snapshot = self.head_snapshot
        if start_sha := self._find_start(base_branch):
            scope = diff_against(self._git, root, [start_sha], self._head_sha, f"changes since {start_sha[:10]}")
        else:
            scope = diff_against(self._git, root, [], self._head_sha, "no earlier commit, so all files")
        if self._head_sha:
            return scope._replace(snapshot=head_snapshot)
        return scope

    @cached_property
    def _base_commit(self) -> str | None:
        """The newest known commit of the target branch, or None before the first commit."""
        event = self._event
        if self._base_sha:
            tip_sha = self._target_tip_sha
            if tip_sha and self._git.find_merge_base(tip_sha, self._base_sha) == self._base_sha:
                return tip_sha
            return self._base_sha
        if event.base_sha:
            raise self._build_missing_error(f"the base commit {event.base_sha}")
        if self._checkout_sha is None:
            return None
        target_branch = event.branch
        if event.pull_request:
            target_branch = event.pull_request.target_branch
        ref_name, sha = self._resolve_branch(target_branch or event.default_branch)
        if sha is None:
            raise self._build_missing_error(f"the base branch {ref_name}, and the event names no base commit")
        self._notes.append(f"the event names no base commit, so {ref_name} was used")
        return sha

    def _resolve_branch(self, branch: str | None) -> tuple[str, str | None]:
        """Return the ref name and tip (None if missing) of `branch`, or of the default branch."""
        # The event's branch is on the remote that the job cloned, even if the job added an `upstream`.
        ref_names = sorted(list_base_refs(self._git, branch), key=lambda name: not name.startswith("origin/"))
        if ref_names:
            return ref_names[0], self._git.resolve_commits(ref_names[0])[0]
        return branch or "main or master", None

    def _find_start(self, base_branch: str | None) -> str | None:
        """Return the commit to compare the head with, or None if every file is new."""
        head_sha = self._head_sha or self._checkout_sha
        if not head_sha:
            return None
        if self._event.is_push:
            return self._find_push_start(head_sha, base_branch or self._event.default_branch)
        merge_base = self._base_commit and self._git.find_merge_base(self._base_commit, head_sha)
        if not merge_base:
            raise self._build_missing_error("the merge base of the head and base commits")
        return merge_base

    def _find_push_start(self, head_sha: str, base_branch: str | None) -> str | None:
        fork_point = self._find_fork_point(head_sha, base_branch)
        # The whole branch is checked, as in preflight. Otherwise an empty push would make a failing branch pass.
        if fork_point and fork_point != head_sha:
            return fork_point
        if self._base_sha and (merge_base := self._git.find_merge_base(self._base_sha, head_sha)):
            return merge_base
        # A push without a branch name may be to the base branch, so it cannot be assumed to add no commits.
        if fork_point and self._event.branch:
            return fork_point
        if self._git.is_shallow():
            raise self._build_missing_error("the commit that this push started from")
        return None

    def _find_fork_point(self, head_sha: str, base_branch: str | None) -> str | None:
        """Return the merge base of `head_sha` and `base_branch`, or None for a push to the base or default branch."""
        base_branch_names: Sequence[str | None] = DEFAULT_BRANCH_NAMES
        if base_branch:
            base_branch_names = (base_branch, self._event.default_branch)
        if self._event.branch and self._event.branch in base_branch_names:
            return None
        _, tip_sha = self._resolve_branch(base_branch)
        return tip_sha and self._git.find_merge_base(tip_sha, head_sha)

    def _build_missing_head_error(self) -> CannotCheck:
        if self._event.head_sha:
            hint = f"run `git fetch origin {self._event.head_sha}` first"
            if self._git.is_shallow():
                hint = f"{self._unshallow_hint}, and {hint}"
        else:
            hint = "the event must name it in pull_request.head.sha"
        return CannotCheck(f"the files were not checked, because the clone does not have the head commit; {hint}")

    def _build_missing_error(self, description: str) -> CannotCheck:
        return CannotCheck(f"the clone does not have {description}; {self._unshallow_hint}")
