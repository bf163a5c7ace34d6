"""Which lines count under `--staged`, `--base`, `--new` and `preflight`."""

import pytest

from support.ticket_sources import NEW_TICKET_LINE, OLD_TICKET_SOURCE, get_finding_locations


def test_staged_reads_whole_files_from_the_index(branch):
    branch.write({"old.js": OLD_TICKET_SOURCE + "a();\n", "staged.js": NEW_TICKET_LINE, "edited.js": "a();\n"}).run_git(
        "add", "-A"
    )
    branch.write({"staged.js": "a();\n", "edited.js": NEW_TICKET_LINE, "untracked.js": NEW_TICKET_LINE})
    (branch.path / "old.js").unlink()
    assert get_finding_locations(branch.run_json("refs", "--staged")) == [("old.js", 1), ("staged.js", 1)]
    assert get_finding_locations(branch.run_json("refs", "--staged", "staged.js")) == [("staged.js", 1)]
    for command in (("refs", "--new"), ("refs", "--staged", "--base", "main"), ("preflight", "--staged")):
        assert get_finding_locations(branch.run_json(*command)) == [("staged.js", 1)]


def test_branch_scope_includes_committed_staged_unstaged_and_untracked_lines(branch):
    branch.commit({"committed.js": NEW_TICKET_LINE, ".gitignore": "ignored.js\n"})
    branch.write({"staged.js": NEW_TICKET_LINE}).run_git("add", "-A")
    branch.write(
        {"old.js": OLD_TICKET_SOURCE + NEW_TICKET_LINE, "untracked.js": NEW_TICKET_LINE, "ignored.js": NEW_TICKET_LINE}
    )
    expected = [("committed.js", 1), ("old.js", 12), ("staged.js", 1), ("untracked.js", 1)]
    assert get_finding_locations(branch.run_json("preflight")) == expected
    assert get_finding_locations(branch.run_json("refs", "--base", "main")) == expected
    assert get_finding_locations(branch.run_json("refs", "--all")) == sorted([*expected, ("old.js", 1)])


def test_later_base_branch_commits_are_not_in_scope(branch):
    branch.run_git("checkout", "-q", "main")
    branch.commit({"old.js": "a();\n", "theirs.js": NEW_TICKET_LINE})
    branch.run_git("checkout", "-q", "work")
    assert get_finding_locations(branch.run_json("preflight")) == []


def test_spacing_line_ends_and_order_add_nothing_but_a_copy_does(repo):
    repo.commit(dict.fromkeys(("indented.js", "windows.js", "moved.js", "copied.js"), OLD_TICKET_SOURCE))
    repo.commit({"reworded.js": "// see #3003\n"})
    first, rest = OLD_TICKET_SOURCE.split("\n", 1)
    repo.write(
        {
            "indented.js": b"{\n\t//  old #1001 \n}\n",
            "windows.js": b"\xef\xbb\xbf" + OLD_TICKET_SOURCE.replace("\n", "\r\n").encode(),
            "moved.js": f"{rest}{first}\n",
            "copied.js": f"{first}\na();\n{OLD_TICKET_SOURCE}",
            "reworded.js": "// also see #3003\n",
        }
    )
    assert get_finding_locations(repo.run_json("preflight")) == [("copied.js", 1), ("reworded.js", 1)]


def test_a_rename_adds_nothing_whether_or_not_git_sees_it(branch):
    (branch.path / "old.js").unlink()
    branch.write({"lib/new.js": OLD_TICKET_SOURCE + NEW_TICKET_LINE})
    assert get_finding_locations(branch.run_json("preflight")) == [("lib/new.js", 12)]
    branch.run_git("add", "-A")
    assert get_finding_locations(branch.run_json("refs", "--new", "--hook", "lib/new.js")) == [("lib/new.js", 12)]
    branch.commit()
    assert get_finding_locations(branch.run_json("refs", "--base", "main", "lib")) == [("lib/new.js", 12)]


def test_removing_a_marker_adds_the_line(repo):
    repo.commit({"a.js": "// #1001 ticket-ref-ok\n// stale ticket-ref-ok\n"})
    repo.write({"a.js": "// #1001\n// stale ticket-ref-ok\n"})
    assert get_finding_locations(repo.run_json("preflight")) == [("a.js", 1)]


def test_new_selects_the_range_then_the_index_then_the_branch(branch):
    first = branch.commit({"first.js": NEW_TICKET_LINE})
    second = branch.commit({"second.js": NEW_TICKET_LINE})
    branch.commit({"third.js": NEW_TICKET_LINE})
    assert get_finding_locations(branch.run_json("refs", "--new")) == [
        ("first.js", 1),
        ("second.js", 1),
        ("third.js", 1),
    ]
    branch.write({"staged.js": "// staged #3003\n", "second.js": "a();\n"}).run_git("add", "-A")
    assert get_finding_locations(branch.run_json("refs", "--new")) == [("staged.js", 1)]
    pushed = {"PRE_COMMIT_FROM_REF": first, "PRE_COMMIT_TO_REF": second}
    assert get_finding_locations(branch.run_json("refs", "--new", env=pushed)) == [("second.js", 1)]


def test_base_branch_is_the_configured_base_then_the_remote_head_then_main(branch):
    branch.run_git("update-ref", "refs/remotes/origin/develop", branch.commit({"first.js": NEW_TICKET_LINE}))
    branch.run_git("branch", "release", branch.commit({"second.js": NEW_TICKET_LINE}))
    branch.commit({"third.js": NEW_TICKET_LINE})
    assert len(get_finding_locations(branch.run_json("preflight"))) == 3
    branch.run_git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop")
    assert len(get_finding_locations(branch.run_json("preflight"))) == 2
    assert len(get_finding_locations(branch.write({"anchorgate.toml": 'base = "release"'}).run_json("preflight"))) == 1


@pytest.mark.parametrize("base", ["gone", "--output=written", "main\nmain", "main:old.js"])
def test_base_that_is_not_a_commit_exits_2(branch, base):
    result = branch.run("refs", f"--base={base}")
    assert result.exit_code == 2
    assert "not found; fetch it" in result.stderr


def test_changes_need_a_repository(project):
    result = project.write({"a.js": NEW_TICKET_LINE}).run("refs", "--staged")
    assert result.exit_code == 2
    assert "not in a git repository" in result.stderr


def test_ignored_files_are_checked_only_where_they_or_their_ignored_directory_are_named(repo):
    repo.write({".gitignore": "build/\n*.own.js\n", "build/lib/a.js": NEW_TICKET_LINE, "src/a.own.js": NEW_TICKET_LINE})
    assert get_finding_locations(repo.run_json("refs", ".", "src")) == []
    assert get_finding_locations(repo.run_json("refs", "build/lib", "src/a.own.js")) == [
        ("build/lib/a.js", 1),
        ("src/a.own.js", 1),
    ]
