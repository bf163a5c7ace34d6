"""Runs both versions of each rule's example through the real command."""

import shlex

import pytest
from ruamel.yaml import YAML

from anchorgate.commands.rule_examples import (
    COMMON_PREFIX,
    FAILING_PREFIX,
    FIXED_PREFIX,
    extract_version,
    load_examples,
)
from anchorgate.core.rules import load_all_rules
from support.ci import Change, get_rule_ids
from support.pull_requests import build_review, serve_pull_request

EXAMPLES = load_examples()
parametrize_rules = pytest.mark.parametrize("rule_id", EXAMPLES)


def extract_files(diffs, prefix):
    """A file that has no line in the selected version does not exist in it."""
    return {path: content for path, diff in diffs.items() if (content := extract_version(diff, prefix))}


def serve_example_pull_request(github, summary):
    fields = YAML(typ="safe").load(summary)
    reviews = [build_review(approval["reviewer"], commit_id=approval["commit"]) for approval in fields["approvals"]]
    serve_pull_request(github, fields["author"], reviews=reviews, head={"sha": fields["head"]})


@pytest.fixture
def run_example(repo, request):
    def run(example, prefix):
        change = Change(repo, extract_files(example.base, prefix), extract_files(example.files, prefix))
        if example.pull_request:
            serve_example_pull_request(request.getfixturevalue("github"), extract_version(example.pull_request, prefix))
        program, command, *arguments = shlex.split(example.command)
        assert program == "anchorgate"
        if command == "ci":
            repo.env |= change.prepare_github_variables("pull_request", {"pull_request": change.build_pull_request()})
        return repo.run_json(command, *arguments)

    return run


def test_every_rule_has_an_example():
    assert sorted(EXAMPLES) == sorted(load_all_rules())


@parametrize_rules
def test_failing_version_reports_only_its_rule(run_example, rule_id):
    result = run_example(EXAMPLES[rule_id], FAILING_PREFIX)
    # Every rejected body also has a `body-template` finding.
    assert set(get_rule_ids(result)) in ({rule_id}, {rule_id, "body-template"}), result
    assert result.json["problems"] == []


@parametrize_rules
def test_fixed_version_is_checked_and_clean(run_example, rule_id):
    result = run_example(EXAMPLES[rule_id], FIXED_PREFIX)
    assert (result.exit_code, result.findings) == (0, []), result
    assert any(result.json["checked"].values())


def test_every_line_has_a_diff_prefix():
    for example in EXAMPLES.values():
        lines = "".join([*example.base.values(), *example.files.values(), example.pull_request or ""]).splitlines()
        assert [line for line in lines if not line.startswith((FAILING_PREFIX, FIXED_PREFIX, COMMON_PREFIX))] == []
