"""A run from the repository root applies each nested config to its own files."""

import pytest

from support.ci import LOCKSTEP_FILES, TICKET_COMMENT, Change

SPEC = 'openapi: 3.1.0\ninfo: {title: Shop, version: "1"}\ncomponents: {schemas: {A: {enum: [a, a]}}}\n'
LENIENT_CONFIG = '[rules]\nticket-ref = "off"\nduplicate-enum-value = "off"\n'
SERVICE_FILES = {f"orders/{name}": content for name, content in LOCKSTEP_FILES.items()}


def get_rules_and_paths(result):
    return [(rule, path) for rule, path, _ in result.findings]


def test_nested_bindings_are_checked_by_every_entry_point(repo):
    change = Change(repo, SERVICE_FILES, {"orders/status.py": 'STATUSES = ["open"]\n'})
    for result in (repo.run_json("preflight"), repo.run_json("lockstep"), change.run_pr_event()):
        assert get_rules_and_paths(result) == [("enum-drift", "orders/openapi.yaml")]
    assert "1 enum fixed" in repo.run("lockstep", "--fix").stdout
    assert repo.run("lockstep").exit_code == 0


@pytest.mark.parametrize("arguments", [(), ("--all",), (".",)])
def test_nearest_config_applies(repo, arguments):
    files = {
        f"{directory}/{name}": content
        for directory in (".", "a", "a/b", "ab")
        for name, content in (("s.yaml", SPEC), ("s.py", TICKET_COMMENT))
    }
    repo.write(files | {"a/anchorgate.toml": LENIENT_CONFIG, "a/b/pyproject.toml": "[tool.anchorgate]\n"})
    result = repo.run_json("preflight", *arguments)
    assert {path for _, path, _ in result.findings} == {
        f"{prefix}s.{suffix}" for prefix in ("", "a/b/", "ab/") for suffix in ("py", "yaml")
    }
    assert result.json["checked"]["specs"] == 4


def test_named_files_and_directories_use_the_nested_config(repo):
    repo.write({"a/anchorgate.toml": LENIENT_CONFIG, "a/s.yaml": SPEC, "a/s.py": TICKET_COMMENT, "root.toml": ""})
    for arguments in (("refs", "a/s.py"), ("openapi", "a/s.yaml"), ("openapi", "a"), ("openapi", ".")):
        result = repo.run_json(*arguments)
        assert (result.exit_code, list(result.json["checked"].values())) == (0, [1]), result
        assert repo.run(*arguments, "--config", "root.toml").exit_code == 1


def test_change_to_a_shared_part_checks_the_specs_of_other_projects(repo):
    spec = SPEC.replace("enum: [a, a]", "$ref: ../shared/a.yaml")
    repo.commit({"a/anchorgate.toml": "", "a/s.yaml": spec, "shared/a.yaml": "type: object\n"})
    repo.write({"shared/a.yaml": "type: objekt\n"})
    assert get_rules_and_paths(repo.run_json("preflight")) == [("invalid-value", "shared/a.yaml")]
    assert get_rules_and_paths(repo.run_json("preflight", cwd="a")) == [("invalid-value", "../shared/a.yaml")]


def test_invalid_nested_config_does_not_stop_other_projects(repo):
    result = repo.write({"a/anchorgate.toml": "bse = 1", "s.py": TICKET_COMMENT}).run_json("preflight")
    assert (result.exit_code, get_rules_and_paths(result)) == (2, [("ticket-ref", "s.py")])
    assert "a/anchorgate.toml" in result.stderr


def test_config_in_test_data_is_skipped_and_counted(repo):
    result = repo.write({"tests/invalid/anchorgate.toml": "bse = 1"}).run_json("preflight")
    assert (result.exit_code, result.json["skipped"]["config"]) == (0, 1)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ({"orders/anchorgate.toml": ""}, 1),
        ({"orders/anchorgate.toml": None}, 1),
        ({"billing/anchorgate.toml": LENIENT_CONFIG}, 2),
        ({"billing/anchorgate.toml": ""}, 0),
    ],
)
def test_ci_reports_weakenings_of_nested_configs(repo, head, expected):
    result = Change(repo, SERVICE_FILES | LOCKSTEP_FILES, head).run_pr_event()
    assert [rule for rule, _, _ in result.findings] == ["weakened-policy"] * expected
