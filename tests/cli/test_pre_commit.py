"""The hooks, installed by the real pre-commit from a git URL and run by a real `git commit`."""

import shutil
import sys

import pytest

from support.bodies import GOOD_PR, GOOD_REVIEW
from support.project import ROOT, Project

HOOKS = ["openapi", "enum-lockstep", "ticket-refs", "new-ticket-refs", "pr-body", "review-body"]
SPEC = """\
openapi: 3.1.0
info:
  title: Orders
  version: "1"
components:
  schemas:
    Order:
      $ref: order.yaml
    Status:
      enum: [open, paid]
      x-lockstep: ../status.py#STATUSES
"""
CLEAN_FILES = {
    "api/openapi.yaml": SPEC,
    "api/order.yaml": "type: object\n",
    "status.py": 'STATUSES = ["open", "paid"]\n',
    "-odd näme.py": "# Nothing to see.\n",
    "pr-body.md": GOOD_PR,
    "review-body.md": GOOD_REVIEW,
    "templates/pr-body.md": "## To fill in\n",
}
TICKET_COMMENT = "# Slow until #4321 is done.\n"
REJECTED_CHANGES = [
    ({"api/openapi.yaml": SPEC.replace("  title: Orders\n", "")}, ["openapi"], "api/openapi.yaml:2:1: missing-field"),
    ({"api/order.yaml": "type: objekt\n"}, ["openapi"], "api/order.yaml:1:"),
    ({"api/order.yaml": None}, ["openapi"], "api/openapi.yaml:8:7: broken-ref"),
    ({"status.py": 'STATUSES = ["open"]\n'}, ["enum-lockstep"], "api/openapi.yaml:10:20: enum-drift"),
    ({"status.py": None}, ["enum-lockstep"], "stale-binding"),
    ({"-odd näme.py": f"x = 1\n{TICKET_COMMENT}"}, ["ticket-refs", "new-ticket-refs"], "-odd näme.py:2:14: ticket-ref"),
    ({"pr-body.md": "Trust me."}, ["pr-body"], "pr-body.md: body-template"),
    ({"review-body.md": "LGTM"}, ["review-body"], "review-body.md: body-template"),
]


def build_hooks_config(hook_repository, hooks):
    hook_lines = "".join(f"      - id: {hook}\n" for hook in hooks)
    commit = hook_repository.run_git("rev-parse", "HEAD")
    return f"repos:\n  - repo: {hook_repository.path.as_uri()}\n    rev: {commit}\n    hooks:\n{hook_lines}"


@pytest.fixture
def hook_repository(tmp_path):
    """The files under test as a repository, whether or not they are committed here."""
    copy = Project(tmp_path / "anchorgate")
    shutil.copytree(ROOT / "hooks", copy.path / "hooks", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, copy.path)
    copy.init().commit()
    return copy


def parse_failed_hooks(output):
    return [line.removeprefix("- hook id: ") for line in output.splitlines() if line.startswith("- hook id: ")]


# One test, because installing the hooks takes far longer than running them.
def test_installed_hooks_reject_bad_commits(repo, hook_repository, tmp_path):
    def run_pre_commit(*arguments):
        return repo.call(sys.executable, "-m", "pre_commit", *arguments)

    repo.env["PRE_COMMIT_HOME"] = str(tmp_path / "pre-commit")
    repo.write({".pre-commit-config.yaml": build_hooks_config(hook_repository, HOOKS)})
    installed = run_pre_commit("install", "--install-hooks")
    assert installed.exit_code == 0, installed
    first = repo.commit(CLEAN_FILES)

    for change, hooks, finding in REJECTED_CHANGES:
        for name, content in change.items():
            if content is None:
                (repo.path / name).unlink()
            else:
                repo.write({name: content})
        result = repo.call("git", "commit", "-am", "Change")
        assert (result.exit_code, parse_failed_hooks(result.stderr)) == (1, hooks), result
        assert finding in result.stderr
        repo.run_git("reset", "-q", "--hard")

    # A pre-existing reference does not block an edit of its file, in a commit or in a range.
    repo.write(
        {
            ".pre-commit-config.yaml": build_hooks_config(hook_repository, ["new-ticket-refs"]),
            "status.py": TICKET_COMMENT,
        }
    )
    repo.run_git("commit", "-qam", "Old", "--no-verify")
    repo.commit({"status.py": f"{TICKET_COMMENT}LIMIT = 2\n"})
    assert run_pre_commit("run", "--from-ref", "HEAD~", "--to-ref", "HEAD").exit_code == 0
    assert parse_failed_hooks(run_pre_commit("run", "--from-ref", first, "--to-ref", "HEAD").stdout) == [
        "new-ticket-refs"
    ]

    assert_combined_hook_checks_the_change(repo, hook_repository, tmp_path)


def assert_combined_hook_checks_the_change(repo, hook_repository, tmp_path):
    def assert_rejected(result, finding):
        output = result.stdout + result.stderr
        assert (result.exit_code, parse_failed_hooks(output)) == (1, ["anchorgate"]), result
        assert finding in output
        assert "old.py" not in output

    config = build_hooks_config(hook_repository, ["anchorgate"])
    repo.write(CLEAN_FILES | {".pre-commit-config.yaml": config, "old.py": "# See #1001.\n"}).run_git("add", "-A")
    repo.run_git("commit", "-qm", "Adopt", "--no-verify")
    repo.run_git("clone", "-q", "--bare", ".", tmp_path / "origin.git")
    repo.run_git("remote", "add", "origin", tmp_path / "origin.git")
    repo.run_git("fetch", "-q", "origin")
    repo.run_git("switch", "-qc", "work")
    repo.commit({"old.py": "limit = 2  # See #1001.\n"})

    repo.write({"status.py": f'STATUSES = ["open"]\n{TICKET_COMMENT}', "api/order.yaml": "type: objekt\n"})
    assert_rejected(repo.call("git", "commit", "-am", "Change"), "3 errors")
    repo.run_git("commit", "-qam", "Change", "--no-verify")
    pre_commit = (sys.executable, "-m", "pre_commit")
    assert_rejected(repo.call(*pre_commit, "run", "--all-files"), "3 errors")
    repo.call(*pre_commit, "install", "--hook-type", "pre-push")
    assert_rejected(repo.call("git", "push", "origin", "work"), "3 errors")

    checkout = Project(tmp_path / "checkout")
    checkout.env = repo.env | {"GITHUB_ACTIONS": "true", "GITHUB_BASE_REF": "main"}
    checkout.run_git("clone", "-q", "--depth=1", repo.path.as_uri(), ".")
    checkout.run_git("checkout", "-q", "--detach")
    assert_rejected(checkout.call(*pre_commit, "run", "--all-files"), "fetch-depth: 0")
