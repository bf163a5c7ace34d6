"""Runs the examples in the README and the docs."""

import re
import shlex
import shutil
import sys

import pyromark
import pytest

from anchorgate.commands.parser import parse_arguments
from anchorgate.config.loader import load_config
from anchorgate.gates.body.defaults import DEFAULT_POLICIES
from support.project import ROOT

README = ROOT / "README.md"
DOC_PAGES = sorted(ROOT.glob("docs/*.md"))
PAGES = [README, ROOT / "CONTRIBUTING.md", *DOC_PAGES]
parametrize_pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read_page(page):
    return page.read_text(encoding="utf-8")


def find_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", read_page(page), re.MULTILINE | re.DOTALL)


def test_the_readme_shows_what_its_first_command_prints(project):
    shutil.copytree(ROOT / "fixtures/example", project.path, dirs_exist_ok=True)
    arguments = re.search(r"bin/anchorgate (.*)\)", find_code_blocks(README, "sh")[0])[1].split()
    result = project.run(*arguments)
    assert (result.exit_code, result.stdout) == (1, find_code_blocks(README, "text")[0])


def test_the_rule_page_is_what_explain_prints(project):
    assert project.run("explain", "--markdown").stdout == read_page(ROOT / "docs/rules.md")


def test_python_examples_run(project):
    examples = [example for page in PAGES for example in find_code_blocks(page, "python")]
    assert examples
    for example in examples:
        result = project.call(sys.executable, "-c", example)
        assert result.exit_code == 0, result


def test_config_examples_load(project):
    examples = [example for page in PAGES for example in find_code_blocks(page, "toml")]
    assert examples
    for example in examples:
        assert load_config(None, directory=str(project.write({"anchorgate.toml": example}).path)).path


def test_command_examples_are_valid_usage():
    lines = [
        line
        for page in PAGES
        for kind in ("sh", "console")
        for line in "".join(find_code_blocks(page, kind)).splitlines()
    ]
    commands = [match[1] for line in lines if (match := re.match(r"(?:\$ )?anchorgate ([^|<>]*)", line))]
    assert commands
    for command in commands:
        assert parse_arguments(shlex.split(command, comments=True)).run


@parametrize_pages
def test_links_resolve(page):
    def list_heading_slugs(path):
        titles = re.findall(r"^#+ (.*)", read_page(path), re.MULTILINE)
        return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]

    for target, fragment in re.findall(r'<a href="(?!https?:)([^"#]*)#?([^"]*)"', pyromark.html(read_page(page))):
        path = page.parent / target if target else page
        assert path.exists()
        assert not fragment or fragment in list_heading_slugs(path)


@parametrize_pages
def test_no_page_names_a_built_in_hidden_anchor(page):
    text = read_page(page).lower()
    assert [
        anchor.name for policy in DEFAULT_POLICIES.values() for anchor in policy.hidden if anchor.name.lower() in text
    ] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in DOC_PAGES if f"(docs/{page.name})" not in read_page(README)] == []
