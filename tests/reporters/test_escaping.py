"""Escaping of user-supplied text in logs, annotations and pages."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import Finding, Location, RelatedLocation
from anchorgate.core.report import Report
from anchorgate.reporters import github, gitlab, job_summary, sarif, text
from anchorgate.reporters import json as json_format
from anchorgate.reporters.escaping import format_error_line
from support.github_output import PAGE_TAGS, RenderedPage, parse_workflow_commands

FILE_NAMES = [
    "::error::a.py",
    "  ::stop-commands::a.py",
    "a##[error]b.py",
    "a\n::error::b.py",
    "a\r::error::b.py",
    "\x1b[2Ja.py",
    "<img src=x>.py",
    "@someone #12 `x` [a](b) | *c*.py",
    "a,line=9%0A:b.py",
]
FRAGMENTS = [
    "::",
    "error",
    "##[",
    "#",
    "[",
    "]",
    "(",
    ")",
    " ",
    "\n",
    "\r",
    "\x1b[",
    "\x85",
    "%0A",
    "%",
    ",",
    "`",
    "@me",
]
special_text = st.lists(
    st.sampled_from([*FRAGMENTS, "<b>", "</code>", "&lt;", "-->", "\udcff", "\u202e"]), max_size=8
).map("".join)


@pytest.fixture
def special_names_project(project):
    if os.name == "nt":
        pytest.skip("these file names are invalid on Windows")
    return project.write(dict.fromkeys(FILE_NAMES, "# See #4821 ##[error]x \x1b[2J ::error::y\n"))


@pytest.mark.parametrize("format", ["text", "json", "sarif", "gitlab"])
def test_log_contains_no_workflow_command_or_escape_sequence(special_names_project, format):
    result = special_names_project.run("refs", ".", "##[error]absent.py", "--format", format)
    assert result.stdout.count("ticket-ref") >= len(FILE_NAMES)
    assert parse_workflow_commands(result.stdout + result.stderr) == []
    assert "\x1b" not in result.stdout + result.stderr


def test_json_preserves_file_names(special_names_project):
    assert {path for _, path, _ in special_names_project.run_json("refs").findings} == set(FILE_NAMES)


def test_each_finding_is_one_annotation_and_one_row(special_names_project, tmp_path):
    path = tmp_path / "summary.md"
    result = special_names_project.run("refs", "--format", "github", env={"GITHUB_STEP_SUMMARY": str(path)})
    annotations = parse_workflow_commands(result.stdout)
    assert [(annotation.name, annotation.properties["line"]) for annotation in annotations] == [("error", "1")] * len(
        FILE_NAMES
    )
    assert "a,line=9%0A:b.py" in {annotation.properties["file"] for annotation in annotations}
    page = RenderedPage(path.read_text(encoding="utf-8"))
    assert page.tags.count("tr") == len(FILE_NAMES) + 1
    assert set(page.tags) <= PAGE_TAGS
    assert any(code.startswith("@someone #12 `x` [a](b) | *c*.py") for code in page.exit_code)


@given(name=special_text, message=special_text, other_text=special_text)
def test_arbitrary_text_is_escaped_in_every_field(name, message, other_text):
    report = Report()
    related = (RelatedLocation(Location(other_text, 2), message),)
    report.findings.append(
        Finding("ticket-ref", message, Location(name, 1, 1), "error", related, other_text, other_text)
    )
    report.errors.append(CannotCheck(message, other_text))
    report.notes.append(other_text)
    report.checked["specs"], report.scope = 1, other_text

    structured = [module.render_report(report) for module in (json_format, sarif, gitlab)]
    assert all(map(json.loads, structured))
    for log in (*structured, text.render_report(report), format_error_line(report.errors[0])):
        assert parse_workflow_commands(log) == []
        assert log.replace("\n", "").isprintable()
    annotations = parse_workflow_commands(github.render_report(report))
    assert [annotation.name for annotation in annotations] == ["error", "error", "notice"]
    assert not any(parse_workflow_commands(annotation.message) for annotation in annotations)
    source = job_summary.render_page(report, 65_000)
    page = RenderedPage(source)
    assert set(page.tags) <= PAGE_TAGS
    assert "@" not in source
    assert "".join(page.plain_text.split()) == "anchorgatecouldnotcheckSeverityLocationMessagenotcheckednoteerror"
