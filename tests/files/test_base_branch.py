"""The base revision of a branch, of a push and of a CI checkout."""

import pytest

from support.ci import Change
from support.project import Project
from support.ticket_sources import get_finding_locations

THEIRS = {"theirs.py": "# Works around #4821.\n"}
MINE = {"mine.py": "# Works around #5932.\n"}
ONLY_MINE = [("mine.py", 1)]
HOOK_COMMANDS = (("preflight", "--hook"), ("refs", "--new", "--hook"))


def set_remote_ref(repo, name, revision="HEAD"):
    repo.run_git("update-ref", f"refs/remotes/{name}", revision)


def assert_hook_findings(repo, expected, env):
    for command in HOOK_COMMANDS:
        assert get_finding_locations(repo.run_json(*command, env=env)) == expected, command


@pytest.mark.parametrize("arguments", [(), ("--base", "main")])
@pytest.mark.parametrize(
    ("current_ref", "stale_ref"),
    [("origin/main", None), ("company/main", None), ("upstream/main", "origin/main"), ("origin/main", "upstream/main")],
)
def test_newest_remote_tracking_branch_is_the_base(branch, current_ref, stale_ref, arguments):
    if stale_ref:
        set_remote_ref(branch, stale_ref)
    set_remote_ref(branch, current_ref, branch.commit(THEIRS))
    assert get_finding_locations(branch.write(MINE).run_json("preflight", *arguments)) == ONLY_MINE


def test_commits_on_the_main_branch_of_a_fork_are_in_scope(repo):
    set_remote_ref(repo, "upstream/main", repo.commit(THEIRS))
    set_remote_ref(repo, "origin/main", repo.commit(MINE))
    assert get_finding_locations(repo.run_json("preflight")) == ONLY_MINE


def test_configured_base_is_found_on_the_remote(branch):
    set_remote_ref(branch, "origin/develop", branch.commit(THEIRS | {"anchorgate.toml": 'base = "develop"'}))
    assert get_finding_locations(branch.write(MINE).run_json("preflight")) == ONLY_MINE


def test_base_option_head_is_not_the_remote_head(branch):
    set_remote_ref(branch, "origin/HEAD")
    branch.commit(THEIRS)
    assert get_finding_locations(branch.write(MINE).run_json("preflight", "--base", "HEAD")) == ONLY_MINE


@pytest.mark.parametrize("update", ["rebase", "merge"])
def test_push_omits_the_commits_of_the_base_branch(repo, update):
    change = Change(repo, {"a.py": ""}, {"b.py": ""})
    set_remote_ref(repo, "origin/main", change.advance_main(THEIRS))
    repo.run_git(update, "-q", "main")
    push = {"PRE_COMMIT_REMOTE_NAME": "origin", "PRE_COMMIT_FROM_REF": change.head}
    assert_hook_findings(repo, ONLY_MINE, push | {"PRE_COMMIT_TO_REF": repo.commit(MINE)})


def test_push_of_the_base_branch_itself_is_checked(repo):
    push = {"PRE_COMMIT_REMOTE_NAME": "origin", "PRE_COMMIT_LOCAL_BRANCH": "refs/heads/main"}
    first = repo.commit(THEIRS)
    assert_hook_findings(repo, [("theirs.py", 1)], push)
    assert_hook_findings(repo, ONLY_MINE, push | {"PRE_COMMIT_FROM_REF": first, "PRE_COMMIT_TO_REF": repo.commit(MINE)})


def test_hook_checks_the_index_in_a_commit_and_otherwise_the_tracked_changes(branch):
    branch.commit(THEIRS)
    assert_hook_findings(branch, [], {"GIT_INDEX_FILE": ".git/index"})
    branch.write(MINE).run_git("add", "-A")
    branch.write({"untracked.py": "# Works around #6043.\n"})
    assert_hook_findings(branch, ONLY_MINE, {"GIT_INDEX_FILE": ".git/index"})
    assert get_finding_locations(branch.run_json("preflight", "--hook")) == [*ONLY_MINE, ("theirs.py", 1)]


def create_ci_checkout(repo, tmp_path, depth):
    """Return a detached, shallow checkout of the test merge, and the commit that it was merged into."""
    change = Change(repo, {"a.py": ""}, MINE)
    base = change.advance_main(THEIRS)
    merge = change.create_test_merge()
    clone = Project(tmp_path / "checkout").init()
    clone.run_git("remote", "add", "origin", repo.path.as_uri())
    clone.run_git("fetch", "-q", f"--depth={depth}", "origin", merge)
    clone.run_git("checkout", "-q", merge)
    return clone, base


@pytest.mark.parametrize("env", [{}, {"GITHUB_ACTIONS": "true", "GITHUB_BASE_REF": "main"}])
def test_depth_2_checkout_uses_the_first_parent(repo, tmp_path, env):
    clone, _ = create_ci_checkout(repo, tmp_path, 2)
    assert_hook_findings(clone, ONLY_MINE, env)


@pytest.mark.parametrize(("platform", "line"), [("GITHUB_ACTIONS", "fetch-depth: 0"), ("GITLAB_CI", 'GIT_DEPTH: "0"')])
def test_depth_1_checkout_needs_only_the_base_commit(repo, tmp_path, platform, line):
    clone, base = create_ci_checkout(repo, tmp_path, 1)
    variable = {"GITHUB_ACTIONS": {"GITHUB_BASE_REF": "main"}, "GITLAB_CI": {"CI_MERGE_REQUEST_DIFF_BASE_SHA": base}}
    env = {platform: "true"} | variable[platform]
    for command in HOOK_COMMANDS:
        result = clone.run(*command, env=env)
        assert (result.exit_code, line in result.stderr) == (2, True), result
    clone.run_git("fetch", "-q", "--depth=1", "origin", "main")
    assert_hook_findings(clone, ONLY_MINE, env)


def test_merge_that_is_not_the_test_merge_is_not_compared_with_its_parent(repo, tmp_path):
    clone, _ = create_ci_checkout(repo, tmp_path, 2)
    assert clone.run("preflight", "--hook", env={"GITHUB_BASE_REF": "main", "GITHUB_SHA": "1" * 40}).exit_code == 2


def test_job_for_a_push_to_the_base_branch_checks_the_pushed_commits(repo, tmp_path):
    before = repo.commit(THEIRS)
    set_remote_ref(repo, "origin/main", repo.commit(MINE))
    (tmp_path / "event.json").write_text(f'{{"before": "{before}"}}')
    assert_hook_findings(
        repo, ONLY_MINE, {"GITHUB_EVENT_NAME": "push", "GITHUB_EVENT_PATH": str(tmp_path / "event.json")}
    )
    assert_hook_findings(repo, ONLY_MINE, {"CI_COMMIT_BEFORE_SHA": before})
    assert_hook_findings(repo, [], {"CI_COMMIT_BEFORE_SHA": "0" * 40})
