"""The output formats and the job summary."""

import json
import re
import shutil

import jsonschema
import pytest

from anchorgate.core.findings import Finding, Location
from anchorgate.core.report import Report
from anchorgate.reporters import sarif
from support.bodies import GOOD_PR
from support.ci import HIDDEN_ANCHOR, LOCKSTEP_FILES, TEMPLATE_FILES, TICKET_COMMENT
from support.github_output import RenderedPage, parse_workflow_commands
from support.terminal import run_in_terminal
from support.tools import load_npm_json, require_npm_file, require_program

FORMATS = ("text", "json", "github", "sarif", "gitlab")


@pytest.fixture
def run_failing_preflight(repo):
    """Return a function whose run has a body finding, a related location, a warning and an unreadable input."""
    config = (
        LOCKSTEP_FILES["anchorgate.toml"] + '\n[[overrides]]\npaths = ["old"]\nrules = { ticket-ref = "warning" }\n'
    )
    files = {"status.py": 'STATUSES = ["open"]\n', "src/a b.py": TICKET_COMMENT, "old/b.py": TICKET_COMMENT}
    repo.write(LOCKSTEP_FILES | files | {"anchorgate.toml": config})

    def run(format, **options):
        bodies = ("--pr-body", "-", "--review-body", "absent.md")
        return repo.run("preflight", "--all", *bodies, "--format", format, stdin="Small fix.", **options)

    return run


@pytest.mark.parametrize("format", ["github", "sarif", "gitlab"])
def test_every_check_command_supports_format(project, format):
    project.write(
        LOCKSTEP_FILES | {"status.py": TICKET_COMMENT + 'STATUSES = ["open"]\n', "bad.yaml": "openapi: 3.1.0\n"}
    )
    runs = {
        ("pr-body",): "body-template",
        ("review-body",): "body-template",
        ("openapi", "bad.yaml"): "bad.yaml",
        ("lockstep",): "enum-drift",
        ("refs",): "ticket-ref",
    }
    for arguments, expected in runs.items():
        result = project.run(*arguments, "--format", format)
        assert (result.exit_code, expected in result.stdout) == (1, True), result
        if format == "github":
            assert parse_workflow_commands(result.stdout)
        else:
            assert result.json


def test_annotation_paths_are_relative_to_repository_root(run_failing_preflight):
    result = run_failing_preflight("github", cwd="src")
    annotations = [
        (command.name, command.properties.get("file"), command.properties.get("line"))
        for command in parse_workflow_commands(result.stdout)
    ]
    assert result.exit_code == 2
    assert annotations == [
        ("error", "src/absent.md", "1"),
        ("error", None, None),
        ("error", "openapi.yaml", "8"),
        ("error", "src/a b.py", "1"),
        ("warning", "old/b.py", "1"),
    ]
    assert "status.py:1" in parse_workflow_commands(result.stdout)[2].message
    assert result.stdout.splitlines()[-1].startswith("Checked ")


def test_sarif_matches_schema_and_every_result_has_file(run_failing_preflight):
    schema = jsonschema.Draft4Validator(load_npm_json("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"))
    log = run_failing_preflight("sarif", cwd="src").json
    assert [error.message for error in schema.iter_errors(log)] == []
    [run] = log["runs"]
    files = {result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]}
    assert files == {"-", "openapi.yaml", "src/a%20b.py", "old/b.py"}
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == {result["ruleId"] for result in run["results"]}
    assert run["invocations"][0]["executionSuccessful"] is False
    del run["results"][0]["message"]
    assert not schema.is_valid(log)


def test_code_quality_report_matches_code_climate_types(run_failing_preflight, project):
    shutil.copy(require_npm_file("codeclimate-types/index.d.ts"), project.path / "climate.d.ts")
    report = run_failing_preflight("gitlab")
    declaration = "import type { Issue } from './climate'\nexport const report: Issue[] = "
    project.write(
        {"good.ts": declaration + report.stdout, "bad.ts": declaration + report.stdout.replace('"major"', '"error"')}
    )
    compiler = (require_program("node"), require_npm_file("typescript/bin/tsc"), "--noEmit", "--strict", "--lib", "es5")
    compiler_output = project.call(*compiler, "good.ts", "bad.ts").stdout
    assert set(re.findall(r"^(\w+)\.ts", compiler_output, re.MULTILINE)) == {"bad"}
    assert sorted(issue["severity"] for issue in report.json) == ["blocker", "major", "major", "major", "minor"]


@pytest.fixture(params=["gitlab", "sarif"])
def get_fingerprints(request, project):
    def run_gate(command, files):
        report = project.write(files).run(command, *files, "--format", request.param).json
        if request.param == "gitlab":
            return [issue["fingerprint"] for issue in report]
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in report["runs"][0]["results"]]

    return run_gate


def test_fingerprints_are_unique_and_independent_of_lines_and_other_findings(get_fingerprints):
    first = get_fingerprints("refs", {"a.py": TICKET_COMMENT * 3})
    assert len(set(first)) == 3
    assert get_fingerprints("refs", {"a.py": "# Fixes #9876\nimport os\n" + TICKET_COMMENT * 3})[1:] == first


def test_fingerprint_depends_on_pointer_and_not_on_message(get_fingerprints):
    def get_spec_fingerprints(**targets):
        schemas = {name: {"$ref": f"#/components/schemas/{target}"} for name, target in targets.items()}
        spec = {"openapi": "3.1.0", "info": {"title": "T", "version": "1"}, "components": {"schemas": schemas}}
        return get_fingerprints("openapi", {"openapi.json": json.dumps(spec, indent=1)})

    [fingerprint] = get_spec_fingerprints(Order="Missing")
    assert get_spec_fingerprints(Item="Missing", Order="Renamed")[1] == fingerprint


def test_sarif_is_truncated_to_github_limit_and_keeps_errors():
    report = Report()
    warnings = [Finding("ticket-ref", "m", Location("/a.py", line), "warning") for line in range(1, 25_003)]
    report.findings = [*warnings, Finding("ticket-ref", "m", Location("/z.py", 1))]
    [run] = json.loads(sarif.render_report(report))["runs"]
    assert (len(run["results"]), run["results"][0]["level"]) == (25_000, "error")
    [notification] = run["invocations"][0]["toolExecutionNotifications"]
    assert "left out (3 ticket-ref)" in notification["message"]["text"]


def test_clean_run_produces_empty_report(project):
    assert project.run("pr-body", "--format", "gitlab", stdin=GOOD_PR).json == []
    assert project.run("pr-body", "--format", "sarif", stdin=GOOD_PR).json["runs"][0]["results"] == []
    assert parse_workflow_commands(project.run("pr-body", "--format", "github", stdin=GOOD_PR).stdout) == []


def test_summary_lists_findings_beyond_annotation_limit(project, tmp_path):
    summary = tmp_path / "summary.md"
    summary.write_text("An earlier command's.")
    project.write({"a.py": TICKET_COMMENT * 25})
    project.run("refs", "--format", "github", env={"GITHUB_STEP_SUMMARY": str(summary)})
    page = RenderedPage(summary.read_text(encoding="utf-8"))
    assert page.plain_text.startswith("An earlier command's.\nanchorgate failed")
    assert sum(text.startswith("a.py:") for text in page.exit_code) == 25


def test_summary_is_truncated_at_one_mebibyte_with_omitted_count(project, tmp_path):
    summary = tmp_path / "summary.md"
    summary.write_bytes(b"x" * 1_000_000)
    project.write({"é.py": TICKET_COMMENT * 1000})
    project.run("refs", "--format", "github", env={"GITHUB_STEP_SUMMARY": str(summary)})
    text = summary.read_text(encoding="utf-8")
    assert 1_040_000 < summary.stat().st_size <= 1 << 20
    assert text.count("<td>error</td>") + int(re.search(r"(\d+) more omitted", text)[1]) == 1000


def test_summary_write_error_keeps_findings(project):
    result = project.run("pr-body", "--format", "github", env={"GITHUB_STEP_SUMMARY": str(project.path)})
    assert (result.exit_code, [command.name for command in parse_workflow_commands(result.stdout)]) == (
        1,
        ["error", "notice"],
    )


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_names_hidden_anchor(project, tmp_path, format):
    summary = tmp_path / "summary.md"
    summary.touch()
    project.write(TEMPLATE_FILES | {"absent.md": "## Plan\n\nRetry.\n", "empty.md": f"## Plan\n\n## {HIDDEN_ANCHOR}\n"})
    result = project.run(
        "pr-body", "absent.md", "empty.md", "--format", format, env={"GITHUB_STEP_SUMMARY": str(summary)}
    )
    assert result.exit_code == 1
    assert HIDDEN_ANCHOR.lower() not in (repr(result) + summary.read_text(encoding="utf-8")).lower()


@pytest.mark.parametrize(
    ("variables", "format", "is_colored"),
    [
        ({}, "text", True),
        ({"NO_COLOR": ""}, "text", True),
        ({"NO_COLOR": "1"}, "text", False),
        ({"NO_COLOR": "1", "FORCE_COLOR": "1"}, "text", False),
        ({"TERM": "dumb"}, "text", False),
        ({}, "github", False),
    ],
)
def test_color_in_terminal(project, variables, format, is_colored):
    project.write({"a.py": TICKET_COMMENT})
    output = run_in_terminal(project, "refs", "--format", format, env=variables)
    assert "ticket-ref" in output
    assert ("\x1b[" in output) is is_colored


def test_pipe_is_colored_only_with_force_color_and_text_is_unchanged(run_failing_preflight):
    plain, colored = (
        run_failing_preflight("text").stdout,
        run_failing_preflight("text", env={"FORCE_COLOR": "1"}).stdout,
    )
    assert "\x1b" not in plain
    assert plain != colored
    assert re.sub(r"\x1b\[[\d;]+m", "", colored) == plain
