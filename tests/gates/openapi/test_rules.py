"""Every rule, run on specs in which a marker comment declares each expected finding."""

import json
import pkgutil
import re
import shutil

import pytest

from anchorgate.core.rules import Rule
from anchorgate.gates.openapi import check, checks, rules
from anchorgate.parsers.data.document import Document
from support.project import ROOT, Project

FIXTURE_DIRECTORY = ROOT / "fixtures" / "openapi" / "marked"
SPEC_NAMES = sorted(path.name for path in FIXTURE_DIRECTORY.glob("*.yaml"))
FILE_NAMES = sorted(path.relative_to(FIXTURE_DIRECTORY).as_posix() for path in FIXTURE_DIRECTORY.rglob("*.yaml"))
MARKER_COMMENT = re.compile(r"# (error|warning) ([a-z-]+)$")


def read_expected_findings(name):
    lines = (FIXTURE_DIRECTORY / name).read_text(encoding="utf-8").splitlines()
    return [
        (line_number, *match.groups())
        for line_number, line in enumerate(lines, 1)
        if (match := MARKER_COMMENT.search(line))
    ]


def copy_fixtures(directory):
    shutil.copytree(FIXTURE_DIRECTORY, directory, dirs_exist_ok=True)
    return Project(directory)


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    result = copy_fixtures(tmp_path_factory.mktemp("marked")).run_json("openapi", *SPEC_NAMES)
    assert (result.exit_code, result.stderr) == (1, "")
    return result.json["findings"]


@pytest.mark.parametrize("name", FILE_NAMES)
def test_findings_match_the_marker_comments(name, findings):
    actual = [
        (finding["line"], finding["severity"], finding["rule"]) for finding in findings if finding["path"] == name
    ]
    assert actual == read_expected_findings(name)


def test_every_rule_has_a_marker_comment():
    marked_rule_ids = {rule for name in FILE_NAMES for _, _, rule in read_expected_findings(name)}
    assert {rule.id for rule in rules.RULES} - marked_rule_ids == {"unknown-version", "house-rule"}


def test_every_rule_constant_is_listed():
    assert [value for value in vars(rules).values() if isinstance(value, Rule)] == list(rules.RULES)


def test_every_check_module_is_imported_and_registers_a_check():
    module_names = {module.name for module in pkgutil.iter_modules(checks.__path__)}
    assert module_names <= vars(check).keys()
    assert module_names == {function.__module__.rpartition(".")[2] for function in check.CHECKS}


def test_bom_and_crlf_give_the_same_findings(findings, tmp_path):
    project = copy_fixtures(tmp_path)
    project.write({name: ("\ufeff" + project.read(name).replace("\n", "\r\n")).encode() for name in FILE_NAMES})
    assert project.run_json("openapi", *SPEC_NAMES).json["findings"] == findings


def test_json_gives_the_same_messages_as_yaml(findings, tmp_path):
    project = copy_fixtures(tmp_path)
    names = [name for name in SPEC_NAMES if name.startswith(("structure", "operations", "contradictions"))]
    for name in names:
        project.write({f"{name}.json": json.dumps(Document(name, project.read(name)).data, indent=1)})
    actual = project.run_json("openapi", *(f"{name}.json" for name in names)).json["findings"]
    expected = sorted(finding["message"] for finding in findings if finding["path"] in names)
    assert sorted(finding["message"] for finding in actual) == expected
