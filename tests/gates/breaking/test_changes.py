"""Selecting the two versions in git, accepting a break, and the entry points that run the gate."""

import json

import pytest
import yaml_rs

from support.ci import Change, get_rule_ids
from support.in_process import run_in_process
from support.mcp_client import connect_to_server
from support.project import ROOT

SPEC = """\
openapi: 3.0.3
info: {title: Orders, version: 1.2.0}
paths:
  /orders:
    post:
      operationId: createOrder
      requestBody: {$ref: '#/components/requestBodies/Order'}
      responses: {'204': {description: Done}}
    delete:
      operationId: deleteOrders
      responses: {'204': {description: Done}}
  /orders/{id}:
    put:
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody: {$ref: '#/components/requestBodies/Order'}
      responses: {'204': {description: Done}}
components:
  requestBodies:
    Order:
      content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}
  schemas:
    Order:
      additionalProperties: false
      properties:
        note: {type: string}
        status: {$ref: '#/components/schemas/Status'}
    Status:
      enum: [open, held]
    Count: {type: integer, minimum: 0}
"""
DELETE = "    delete:\n      operationId: deleteOrders\n      responses: {'204': {description: Done}}\n"
WITHOUT_VALUE = SPEC.replace("[open, held]", "[open]")
WITHOUT_OPERATION = SPEC.replace(DELETE, "")
WITHOUT_PROPERTY = SPEC.replace("        note: {type: string}\n", "")
CONFIG = '[breaking]\n[pr]\nresolves = "optional"\nvisible = [{ heading = "Summary" }]\nhidden = []\n'
BODY = "## Summary\n\nDrops a status that no client uses.\n\n"
DECLARATION = "BREAKING CHANGE: Status: held was never used\n"
ERROR, ACCEPTED = [("breaking-change", "error")], [("breaking-change", "warning")]


def create_change(repo, new_spec, old_spec=SPEC, config=None):
    files = {"anchorgate.toml": config} if config else {}
    return Change(repo, {"openapi.yaml": old_spec} | files, {"openapi.yaml": new_spec})


def run_command(repo, *arguments, **options):
    return run_in_process(repo, *(arguments or ["breaking"]), "--format", "json", **options)


def list_results(result):
    assert result.exit_code != 2, result
    return [(finding["rule"], finding["severity"]) for finding in result.json["findings"]]


def commit_message(repo, message):
    repo.run_git("commit", "-q", "--allow-empty", "-m", "Explain", "-m", message)


@pytest.mark.parametrize(
    ("new_spec", "line", "old_line", "subject"),
    [
        (WITHOUT_VALUE, 28, 28, "Status"),
        (f"{SPEC}security: [{{key: []}}]\n", 30, 5, "security"),
        (WITHOUT_PROPERTY, 25, 25, "Order.note"),
        (SPEC.replace("schemas/Status", "schemas/Count"), 26, 26, "Order.status"),
        (SPEC.replace("schema: {type: string}", "schema: {type: integer}"), 14, 14, "PUT /orders/{id}"),
        (SPEC.replace("  /orders:\n", "  /carts:\n").replace("delete:", "x-delete:"), 12, 4, "POST /orders"),
    ],
)
def test_one_edit_is_one_finding_at_the_edited_line(repo, new_spec, line, old_line, subject):
    create_change(repo, new_spec)
    [finding] = run_command(repo).json["findings"]
    assert (finding["line"], finding["related"][0]["line"]) == (line, old_line)
    assert f"`BREAKING CHANGE: {subject}: <reason>`" in finding["hint"]
    commit_message(repo, "\n".join(finding["hint"].split("`")[1::2]))
    assert list_results(run_command(repo)) == ACCEPTED


@pytest.mark.parametrize(
    ("new_spec", "message", "expected"),
    [
        (WITHOUT_VALUE, "BREAKING CHANGE: Order.status: unused", ACCEPTED),
        (WITHOUT_VALUE, "* BREAKING-CHANGE: `Status`: unused\r\n", ACCEPTED),
        (WITHOUT_VALUE, "BREAKING CHANGE: createOrder: a\nBREAKING CHANGE: put /orders/{key}: b", ACCEPTED),
        (WITHOUT_VALUE, "BREAKING CHANGE: createOrder: the other operation breaks too", ERROR),
        (WITHOUT_VALUE, "BREAKING CHANGE: Order.note: another property", ERROR),
        (WITHOUT_VALUE, "BREAKING CHANGE: Stat: a prefix", ERROR),
        (WITHOUT_VALUE, "BREAKING CHANGE: Status:", ERROR),
        (WITHOUT_VALUE, "BREAKING CHANGE: everything", ERROR),
        (WITHOUT_PROPERTY, "BREAKING CHANGE: Order: unused", ACCEPTED),
        (WITHOUT_PROPERTY, "BREAKING CHANGE: Order.status: another property", ERROR),
        (WITHOUT_OPERATION, "BREAKING CHANGE: DELETE /orders: unsafe", ACCEPTED),
        (WITHOUT_OPERATION, "BREAKING CHANGE: deleteOrders: unsafe", ACCEPTED),
        (WITHOUT_OPERATION, "BREAKING CHANGE: POST /orders: another method", ERROR),
        (None, "BREAKING CHANGE: openapi.yaml: the service is retired", ACCEPTED),
        (None, "BREAKING CHANGE: deleteOrders: one of three operations", ERROR),
    ],
)
def test_declaration_accepts_only_its_subject(repo, new_spec, message, expected):
    create_change(repo, new_spec)
    commit_message(repo, message)
    assert list_results(run_command(repo)) == expected


def test_declaration_expires_with_its_branch(repo):
    repo.commit({"openapi.yaml": SPEC})
    commit_message(repo, DECLARATION)
    create_change(repo, WITHOUT_VALUE)
    assert list_results(run_command(repo)) == ERROR


@pytest.mark.parametrize(
    ("old_version", "new_version", "expected"),
    [
        ("1.9.0", "2.0.0", ACCEPTED),
        ("v9", "v10-beta", ACCEPTED),
        ("1.2.0", "1.3.0", ERROR),
        ("2.0.0", "1.0.0", ERROR),
        ("'2025-12-01'", "'2026-01-01'", ERROR),
    ],
)
def test_only_a_major_version_accepts_a_break(repo, old_version, new_version, expected):
    create_change(repo, WITHOUT_VALUE.replace("1.2.0", new_version), SPEC.replace("1.2.0", old_version))
    assert list_results(run_command(repo)) == expected


@pytest.mark.parametrize(
    ("old_spec", "new_spec"),
    [
        (SPEC.replace("deleteOrders", "deleteOrders\n      deprecated: true"), WITHOUT_OPERATION),
        (SPEC.replace("note: {", "note: {deprecated: true, "), WITHOUT_PROPERTY),
        (SPEC.replace("[{name: id", "[{name: old, in: query, deprecated: true}, {name: id"), SPEC),
    ],
)
def test_deprecated_removal_is_a_warning_under_any_severity(repo, old_spec, new_spec):
    create_change(repo, new_spec, old_spec, '[rules]\nbreaking-change = "error"\nrisky-change = "error"\n')
    assert [severity for _, severity in list_results(run_command(repo))] == ["warning"]


def test_override_matches_the_pointer_of_the_removed_node(repo):
    override = '[[overrides]]\npaths = ["*"]\npointers = ["/paths/~1orders/%s"]\nrules = { breaking-change = "off" }\n'
    create_change(repo, WITHOUT_OPERATION, config=override % "post")
    assert list_results(run_command(repo)) == ERROR
    repo.write({"anchorgate.toml": override % "delete"})
    assert list_results(run_command(repo)) == []


def test_rewritten_spec_is_paired_without_a_git_rename(repo):
    create_change(repo, None)
    repo.write({"api/v1.json": json.dumps(yaml_rs.loads(WITHOUT_VALUE))})
    [finding] = run_command(repo).json["findings"]
    assert (finding["path"], "held" in finding["message"]) == ("api/v1.json", True)


def test_spec_removed_together_with_its_pattern_is_reported(repo):
    base = {"a.yaml": SPEC, "b.yaml": SPEC, "anchorgate.toml": '[openapi]\nfiles = ["a.yaml", "b.yaml"]\n'}
    Change(repo, base, {"b.yaml": None, "anchorgate.toml": '[openapi]\nfiles = ["a.yaml"]\n'})
    assert run_command(repo).findings == [("breaking-change", "b.yaml", 1)]


def test_edit_to_a_referenced_file_in_a_nested_project_is_reported(repo):
    spec = SPEC.replace("    Status:\n      enum: [open, held]", "    Status: {$ref: state.yaml}")
    base = {"shop/anchorgate.toml": "", "shop/openapi.yaml": spec, "shop/state.yaml": "enum: [open, held]\n"}
    Change(repo, base, {"shop/state.yaml": "enum: [open]\n"})
    assert run_command(repo).findings == [("breaking-change", "shop/state.yaml", 1)]
    commit_message(repo, DECLARATION)
    assert list_results(run_command(repo)) == ACCEPTED
    repo.write({"shop/state.yaml": "enum: [open\n"})
    assert run_command(repo).exit_code == 2


@pytest.mark.parametrize("pointer", ["paths", "components/schemas/Order/properties", "components/schemas/Status/enum"])
def test_reference_in_place_of_any_value_is_followed(repo, pointer):
    def split_spec(text):
        spec = parent = yaml_rs.loads(text.replace("'#/", "'openapi.json#/"))
        *parent_keys, key = pointer.split("/")
        for parent_key in parent_keys:
            parent = parent[parent_key]
        part, parent[key] = parent[key], {"$ref": "part.json"}
        return {"openapi.json": json.dumps(spec), "part.json": json.dumps(part)}

    new_spec = WITHOUT_VALUE.replace(DELETE, "").replace("note: {type: string}", "note: {type: integer}")
    Change(repo, split_spec(SPEC), split_spec(new_spec))
    assert list_results(run_command(repo)) == ERROR * 3


def test_invalid_spec_is_compared_and_unparsed_spec_is_never_clean(repo):
    create_change(repo, WITHOUT_VALUE.replace("title: Orders", "titel: Orders"))
    assert list_results(run_command(repo)) == ERROR
    repo.commit({"openapi.yaml": f"{SPEC}: ["})
    assert "syntax error on line" in run_command(repo).stderr
    repo.write({"openapi.yaml": SPEC})
    assert list_results(run_command(repo, "breaking", "--base", "HEAD")) == [("risky-change", "warning")]


@pytest.mark.parametrize("arguments", [[], ["a.yaml"], ["a.yaml", "missing.yaml"], ["a.yaml", "list.yaml"]])
def test_unusable_arguments_exit_with_code_2(project, arguments):
    project.write({"a.yaml": SPEC, "list.yaml": "[]"})
    assert project.run("breaking", *arguments).exit_code == 2


def test_preflight_needs_the_table_and_a_branch(repo):
    create_change(repo, WITHOUT_VALUE)
    assert list_results(run_command(repo, "preflight")) == []
    repo.write({"anchorgate.toml": CONFIG})
    assert list_results(run_command(repo, "preflight")) == ERROR
    staged = run_command(repo, "preflight", "--staged", "--base", "main")
    assert (list_results(staged), "breaking changes were not checked" in staged.stdout) == ([], True)
    result = repo.run_json("preflight", "--pr-body", "-", stdin=BODY + DECLARATION)
    assert list_results(result) == ACCEPTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [("", ERROR), (DECLARATION, ACCEPTED), (f"<!--\n{DECLARATION}-->", ERROR), (f"```\n{DECLARATION}```", ERROR)],
)
def test_ci_reads_declarations_from_the_pr_body(repo, text, expected):
    change = create_change(repo, WITHOUT_VALUE, config="[breaking]\n")
    assert list_results(change.run_pr_event(BODY + text)) == expected
    assert list_results(change.run_gitlab_pipeline(BODY + text)) == expected


def test_unreadable_pr_body_does_not_block_a_break_that_a_commit_accepts(repo):
    change = create_change(repo, WITHOUT_VALUE, config="[breaking]\n")
    truncated_body = "text " * 600
    assert list_results(change.run_gitlab_pipeline(truncated_body)) == ERROR
    commit_message(repo, DECLARATION)
    change.commit_files({})
    result = change.run_gitlab_pipeline(truncated_body)
    assert (list_results(result), "the PR body was not read" in result.stdout) == (ACCEPTED, True)


def test_removing_the_table_is_a_weakened_policy(repo):
    change = Change(repo, {"anchorgate.toml": "[breaking]\n"}, {"anchorgate.toml": ""})
    assert get_rule_ids(change.run_pr_event()) == ["weakened-policy"]


def test_mcp_preflight_reads_declarations_from_the_pr_body(repo):
    create_change(repo, WITHOUT_VALUE, config=CONFIG)
    with connect_to_server(repo) as server:
        results = [server.call_tool("preflight", pr_body=body)["ok"] for body in (BODY, BODY + DECLARATION)]
    assert results == [False, True]


@pytest.mark.parametrize("hook_id", ["breaking-changes", "anchorgate"])
def test_push_is_compared_with_the_base_branch(repo, tmp_path, hook_id):
    hooks = yaml_rs.loads((ROOT / ".pre-commit-hooks.yaml").read_text())
    hook = next(hook for hook in hooks if hook["id"] == hook_id) | {"language": "system"}
    repo.env["PRE_COMMIT_HOME"] = str(tmp_path / "cache")
    config = yaml_rs.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})
    base = {"openapi.yaml": SPEC, "anchorgate.toml": "[breaking]\n", ".pre-commit-config.yaml": config}
    change = Change(repo, base, {"openapi.yaml": SPEC.replace("held]", "held, draft]")})
    repo.run_git("init", "-q", "--bare", tmp_path / "remote.git")
    repo.run_git("remote", "add", "origin", tmp_path / "remote.git")
    repo.run_git("push", "-q", "origin", "main", "feature")
    assert repo.call("pre-commit", "install", "-t", "pre-push").exit_code == 0

    change.commit_files({"openapi.yaml": SPEC})  # The removed value existed only on this branch.
    repo.run_git("push", "origin", "feature")
    change.commit_files({"openapi.yaml": WITHOUT_VALUE})
    assert "breaking-change" in repo.call("git", "push", "origin", "feature").stdout
    commit_message(repo, DECLARATION)
    repo.run_git("push", "origin", "feature")


@pytest.mark.parametrize(
    ("spec", "values", "is_breaking"),
    [
        (SPEC, '["open"]', True),
        (SPEC, '["open", "held", "paid"]', False),
        (SPEC.replace("status: {", "status: {readOnly: true, "), '["open"]', False),
        (SPEC.replace("3.0.3", "3.1.0").replace("paths:", "webhooks:"), '["open"]', False),
    ],
)
def test_lockstep_fix_says_when_it_removes_a_value_that_requests_accept(project, spec, values, is_breaking):
    binding = "[open, held]\n      x-lockstep: status.py#STATUSES"
    project.write({"openapi.yaml": spec.replace("[open, held]", binding), "status.py": f"STATUSES = {values}\n"})
    result = run_in_process(project, "lockstep", "--fix")
    assert "1 enum fixed" in result.stdout
    assert ("requests accept this enum" in result.stdout) == is_breaking
