import pytest

from support.bodies import GOOD_PR, GOOD_REVIEW

SPEC = """\
openapi: 3.1.0
info: {title: Orders, version: "1"}
components:
  schemas:
    Status:
      enum: [open, paid]
      x-lockstep: status.py#STATUSES
"""
SOURCE = '# Kept short since #1234.\nSTATUSES = ["open", "paid"]\n'
TICKET_COMMENT = "// Slow until #4321 is done.\n"


@pytest.fixture
def branch(repo):
    repo.commit({"openapi.yaml": SPEC, "status.py": SOURCE})
    repo.run_git("switch", "-qc", "topic")
    return repo


def test_default_scope_is_the_branch_changes(branch):
    branch.commit({"committed.js": TICKET_COMMENT})
    branch.write(
        {"untracked.js": TICKET_COMMENT, "status.py": SOURCE.replace('"paid"', '"paid", "lost"'), "logo.bin": b"\0"}
    )
    assert branch.run_json("preflight").findings == [
        ("ticket-ref", "committed.js", 1),
        ("enum-drift", "openapi.yaml", 6),
        ("ticket-ref", "untracked.js", 1),
    ]
    assert (
        "Checked 0 specs, 1 binding, 3 source files (changes since main): 3 errors." in branch.run("preflight").stdout
    )


def test_preexisting_references_are_reported_only_for_whole_files(branch):
    assert branch.run("preflight").exit_code == 0
    assert branch.run_json("preflight", "--all").findings == [("ticket-ref", "status.py", 1)]
    assert branch.run_json("preflight", "status.py").findings == [("ticket-ref", "status.py", 1)]


def test_staged_reads_the_index_for_every_gate(branch):
    branch.write({"openapi.yaml": SPEC.replace("title: Orders, ", "").replace("paid", "lost"), "a.js": TICKET_COMMENT})
    branch.run_git("add", "-A")
    branch.write({"openapi.yaml": SPEC, "a.js": ""})
    rules = {rule for rule, *_ in branch.run_json("preflight", "--staged").findings}
    assert rules == {"missing-field", "enum-drift", "ticket-ref"}
    assert branch.run("preflight").exit_code == 0


def test_bodies_are_checked_in_the_same_run(branch):
    (branch.path.parent / "review.md").write_text(GOOD_REVIEW)
    result = branch.run_json("preflight", "--pr-body", "-", "--review-body", "../review.md", stdin=GOOD_PR[:60])
    assert [(body["kind"], body["ok"]) for body in result.json["bodies"]] == [("pr", False), ("review", True)]
    assert result.exit_code == 1


def test_missing_input_exits_2_and_other_findings_are_reported(branch):
    result = branch.write({"a.js": TICKET_COMMENT}).run_json("preflight", "gone.py", "a.js", "--pr-body", "gone.md")
    assert (result.exit_code, result.findings) == (2, [("ticket-ref", "a.js", 1)])
    assert [problem["path"] for problem in result.json["problems"]] == ["gone.md", "gone.py"]


def test_a_body_given_as_a_plain_file_gets_a_note(branch):
    assert "put --pr-body" in branch.write({"pr-body.md": "Trust me."}).run("preflight", "pr-body.md").stdout


def test_file_arguments_are_required_outside_git(project):
    result = project.write({"a.js": TICKET_COMMENT}).run("preflight")
    assert result.exit_code == 2
    assert "not in a git repository" in result.stderr
    assert project.run("preflight", "a.js").exit_code == 1
