"""The states that a repository can be in."""

import os
import shlex
import sys

import pytest

from support.project import COMMAND, Project
from support.ticket_sources import NEW_TICKET_LINE, OLD_TICKET_SOURCE, get_finding_locations

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links, or names that Windows forbids")


def install_hook(repo, name):
    hook = repo.path / ".git/hooks" / name
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\nexec {shlex.join(COMMAND)} refs --new\n", encoding="utf-8", newline="\n")
    hook.chmod(0o755)


def create_diverging_commits(branch, ours, theirs):
    branch.commit(ours)
    branch.run_git("checkout", "-q", "main")
    branch.commit(theirs)
    branch.run_git("checkout", "-q", "work")


@posix_only
def test_special_characters_in_file_names(repo):
    names = sorted(
        ["a b.js", "line\nbreak.js", "größe.js", "-dash.js", "tab\t.js", '"q".js', ":(top)x.js", "[id]/*.js"]
    )
    repo.commit(dict.fromkeys(names, OLD_TICKET_SOURCE))
    repo.write(dict.fromkeys(names, OLD_TICKET_SOURCE + NEW_TICKET_LINE)).run_git("add", "-A")
    expected = [(name, 12) for name in names]
    assert get_finding_locations(repo.run_json("preflight")) == expected
    assert get_finding_locations(repo.run_json("refs", "--new", "--hook", *names)) == expected
    assert get_finding_locations(repo.run_json("refs", "[id]")) == [("[id]/*.js", 1), ("[id]/*.js", 12)]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf_8(repo):
    repo.write({os.fsdecode(b"caf\xe9.js"): NEW_TICKET_LINE, ".gitattributes": "vendor/** linguist-vendored"}).run_git(
        "add", "-A"
    )
    result = repo.run("refs", "--staged")
    assert (result.exit_code, result.stderr) == (1, "")


def test_before_the_first_commit_everything_is_new(repo):
    repo.write({"staged.js": NEW_TICKET_LINE}).run_git("add", "-A")
    repo.write({"untracked.js": NEW_TICKET_LINE})
    assert get_finding_locations(repo.run_json("refs", "--new")) == [("staged.js", 1)]
    assert get_finding_locations(repo.run_json("preflight")) == [("staged.js", 1), ("untracked.js", 1)]


def test_a_merge_in_progress_adds_only_what_neither_side_had(branch):
    create_diverging_commits(
        branch,
        {"old.js": OLD_TICKET_SOURCE + "// ours #3003\n"},
        {"old.js": OLD_TICKET_SOURCE + "// theirs #4004\n", "theirs.js": NEW_TICKET_LINE},
    )
    assert branch.call("git", "merge", "main").exit_code == 1
    unresolved = branch.run("refs", "--staged")
    assert unresolved.exit_code == 2
    assert "old.js: has an unresolved conflict" in unresolved.stderr
    assert get_finding_locations(branch.run_json("preflight")) == [("old.js", 13)]

    branch.write({"old.js": f"{OLD_TICKET_SOURCE}// ours #3003\n// theirs #4004\n{NEW_TICKET_LINE}"}).run_git(
        "add", "-A"
    )
    assert get_finding_locations(branch.run_json("refs", "--new")) == [("old.js", 14)]
    assert get_finding_locations(branch.run_json("preflight")) == [("old.js", 12), ("old.js", 14)]


def test_a_clean_merge_passes_the_pre_merge_commit_hook(branch):
    create_diverging_commits(branch, {"ours.js": NEW_TICKET_LINE}, {"theirs.js": NEW_TICKET_LINE})
    install_hook(branch, "pre-merge-commit")
    result = branch.call("git", "merge", "--no-edit", "main")
    assert result.exit_code == 0, result
    assert "Checked 0 source files" in result.stderr


@pytest.mark.parametrize("selection", ["-a", "old.js"])
def test_a_commit_that_stages_into_a_temporary_index(branch, selection):
    install_hook(branch, "pre-commit")
    result = branch.write({"old.js": OLD_TICKET_SOURCE + NEW_TICKET_LINE}).call(
        "git", "commit", "-m", "Change", selection
    )
    assert result.exit_code == 1
    assert "old.js:12:8: ticket-ref" in result.stderr


def test_a_linked_worktree(branch, tmp_path):
    install_hook(branch, "pre-commit")
    branch.run_git("worktree", "add", "-qb", "other", tmp_path / "other")
    other = Project(tmp_path / "other").write({"old.js": OLD_TICKET_SOURCE + NEW_TICKET_LINE})
    assert get_finding_locations(other.run_json("preflight")) == [("old.js", 12)]
    assert "old.js:12:8: ticket-ref" in other.call("git", "commit", "-am", "Change").stderr


def test_a_submodule_is_checked_only_when_named(branch, tmp_path):
    library = Project(tmp_path / "library").init()
    library.commit({"a.js": NEW_TICKET_LINE})
    branch.run_git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.path, "chart.js")
    branch.write({"chart.js/b.js": NEW_TICKET_LINE})
    for command in (("preflight",), ("refs", "--staged"), ("refs", "--new", "--hook", "chart.js")):
        assert get_finding_locations(branch.run_json(*command)) == []
    assert get_finding_locations(branch.run_json("refs", "--all")) == [("old.js", 1)]
    assert get_finding_locations(branch.run_json("refs", "chart.js")) == [("chart.js/a.js", 1), ("chart.js/b.js", 1)]


@posix_only
def test_symlinks_are_followed_only_when_named(branch, tmp_path):
    for name, target in {"link.js": "old.js", "broken.js": "nowhere", "loop": ".", "replaced.js": "old.js"}.items():
        (branch.path / name).symlink_to(target)
    branch.commit()
    assert get_finding_locations(branch.run_json("preflight")) == []
    assert get_finding_locations(branch.run_json("refs")) == [("old.js", 1)]
    assert get_finding_locations(branch.run_json("refs", "link.js")) == [("link.js", 1)]

    (branch.path / "replaced.js").unlink()
    branch.write({"replaced.js": OLD_TICKET_SOURCE}).run_git("add", "-A")
    (tmp_path / "alias").symlink_to(branch.path)
    assert get_finding_locations(branch.run_json("refs", "--new", tmp_path / "alias/replaced.js")) == [
        ("replaced.js", 1)
    ]


def test_a_shallow_clone_says_how_to_get_a_merge_base(branch, tmp_path):
    create_diverging_commits(branch, {"ours.js": NEW_TICKET_LINE}, {"theirs.js": NEW_TICKET_LINE})
    branch.run_git("clone", "-q", "--depth=1", "--no-single-branch", branch.path.as_uri(), tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    result = clone.run("refs", "--base", "origin/main")
    assert result.exit_code == 2
    assert "git fetch --unshallow" in result.stderr
    clone.run_git("fetch", "-q", "--unshallow")
    assert get_finding_locations(clone.run_json("refs", "--base", "origin/main")) == [("ours.js", 1)]


def test_a_sparse_checkout_still_has_its_commits_checked(branch):
    branch.commit({"here/a.js": NEW_TICKET_LINE, "away/a.js": NEW_TICKET_LINE})
    branch.run_git("sparse-checkout", "set", "here")
    assert get_finding_locations(branch.run_json("preflight")) == [("away/a.js", 1), ("here/a.js", 1)]


def test_a_run_from_a_subdirectory_with_a_users_diff_settings(branch):
    settings = "diff.noprefix diff.relative diff.mnemonicPrefix color.ui=always diff.external=false diff.renames=copies"
    for name, _, value in (setting.partition("=") for setting in settings.split()):
        branch.run_git("config", name, value or "true")
    branch.run_git("config", "status.showUntrackedFiles", "no")
    branch.write(
        {"old.js": OLD_TICKET_SOURCE + NEW_TICKET_LINE, "sub/a.js": NEW_TICKET_LINE, ".gitattributes": "*.js -diff"}
    )
    expected = [("../old.js", 12), ("a.js", 1)]
    assert get_finding_locations(branch.run_json("preflight", cwd="sub")) == expected
    assert get_finding_locations(branch.run_json("refs", cwd="sub")) == [("a.js", 1)]
    branch.run_git("add", "-A")
    assert get_finding_locations(branch.run_json("refs", "--new", cwd="sub")) == expected


def test_a_project_in_a_subdirectory_sees_only_itself(branch):
    branch.write(
        {"old.js": OLD_TICKET_SOURCE + NEW_TICKET_LINE, "sub/a.js": NEW_TICKET_LINE, "sub/anchorgate.toml": ""}
    )
    assert get_finding_locations(branch.run_json("preflight", cwd="sub")) == [("a.js", 1)]


def test_a_broken_repository_or_a_missing_git_exits_2(branch):
    assert "cannot run git" in branch.run("preflight", env={"PATH": str(branch.path)}).stderr
    branch.write({".git/index": "broken"})
    result = branch.run("refs", "--staged")
    assert result.exit_code == 2
    assert "git diff failed" in result.stderr


@posix_only
def test_the_index_is_read_through_its_own_symlinks(repo):
    spec = "openapi: 3.1.0\ninfo: {title: A, version: '1'}\ncomponents: {schemas: {A: {$ref: 'shared/a.yaml'}}}\n"
    repo.write({"openapi.yaml": spec, "real/a.yaml": "type: string"})
    (repo.path / "shared").symlink_to("real")
    repo.run_git("add", "-A")
    (repo.path / "shared").unlink()
    assert get_finding_locations(repo.run_json("preflight", "--staged")) == []

    repo.run_git("add", "-A")
    (repo.path / "shared").symlink_to("real")
    assert get_finding_locations(repo.run_json("preflight", "--staged")) == [("openapi.yaml", 3)]
