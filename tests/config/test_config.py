import json

import jsonschema_rs
import pytest

from support.project import ROOT

NO_BODY_GATE = "[pr]\nenabled = false\n"
TICKET_COMMENT = "# Slow until #4321 is done.\n"


def test_the_shipped_schema_is_a_valid_schema():
    jsonschema_rs.meta.validate(json.loads((ROOT / "hooks/anchorgate/config/schema.json").read_bytes()))


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("[pr", "invalid TOML"),
        ("# Trunk\nbase =\u00a0'main'", "(at line 2, column 7); the character there is NO-BREAK SPACE"),
        ("base = \u201cmain\u201d", "LEFT DOUBLE QUOTATION MARK"),
        ("[reveiw]", 'did you mean "review"'),
        ("[pr]\nresolve = 'linked'", 'did you mean "resolves"'),
        ("[pr]\nresolves = 'maybe'", '"required"'),
        ("base = 2020-01-01", "base"),
        ("[pr]\nvisible = [{ heading = 'A', label = 'B' }]", "together"),
        ("[pr]\nvisible = [{ heading = 'Plan' }]\nhidden = [{ heading = 'plan' }]", "is an anchor twice"),
        ("[pr]\ntemplate = 'gone.md'", 'file "gone.md" not found'),
        ("[[lockstep]]\nspec = 'a'", "pointer"),
        ("[rules]\nticket-refs = 'off'", 'did you mean "ticket-ref"'),
        ("[rules]\nparse-error = 'off'", "is not configurable"),
        ("# caf\xe9".encode("latin-1"), "is not UTF-8"),
    ],
)
def test_invalid_config_exits_2_with_the_cause(project, config, cause):
    result = project.write({"anchorgate.toml": config}).run_json("pr-body")
    assert (result.exit_code, result.json["ok"]) == (2, False)
    assert cause in result.stderr


@pytest.mark.parametrize(
    "files",
    [
        {"anchorgate.toml": NO_BODY_GATE},
        {"anchorgate.toml": b"\xef\xbb\xbf" + NO_BODY_GATE.replace("\n", "\r\n").encode()},
        {"pyproject.toml": "[tool.anchorgate.pr]\nenabled = false"},
        {"anchorgate.toml": NO_BODY_GATE, "pyproject.toml": "[tool.anchorgate]", "sub/pyproject.toml": "[broken"},
    ],
)
def test_the_config_is_found_from_a_subdirectory(repo, files):
    assert repo.write(files | {"sub/a.txt": ""}).run_json("pr-body", cwd="sub").json["skipped"] == {"disabled": 1}


def test_a_config_above_the_repository_does_not_count(repo):
    (repo.path.parent / "anchorgate.toml").write_text(NO_BODY_GATE)
    assert repo.run("pr-body").exit_code == 1
    assert repo.run("pr-body", "--config", "../anchorgate.toml").exit_code == 0
    assert repo.run("pr-body", "--config", "gone.toml").exit_code == 2


def test_the_last_matching_override_sets_the_severity(project):
    config = """
    [rules]
    ticket-ref = "warning"

    [[overrides]]
    paths = ["src"]
    rules = { ticket-ref = "error" }

    [[overrides]]
    paths = ["src/old/**"]
    rules = { ticket-ref = "off" }
    """
    project.write(
        {"anchorgate.toml": config, "a.py": TICKET_COMMENT, "src/b.py": TICKET_COMMENT, "src/old/c.py": TICKET_COMMENT}
    )
    severities = {finding["path"]: finding["severity"] for finding in project.run_json("refs").json["findings"]}
    assert severities == {"a.py": "warning", "src/b.py": "error"}
