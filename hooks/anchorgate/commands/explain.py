"""`anchorgate explain`."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from textwrap import fill, indent
from typing import NamedTuple

from anchorgate.commands.rule_examples import FAILING_PREFIX, FIXED_PREFIX, RuleExample, extract_version, load_examples
from anchorgate.core.errors import CannotCheck
from anchorgate.core.messages import add_article, format_suggestion, format_value
from anchorgate.core.report import Report
from anchorgate.core.rules import GATE_TITLES, Rule, load_all_rules, load_rules

LINE_WIDTH = 100
PAGE_HEADER = """\
# Rules

`anchorgate explain RULE` prints one of these, and `anchorgate explain --markdown` prints this page.
An error fails the run and a warning does not. `[rules]` and `[[overrides]]` in the [config](config.md) set a rule to
`error`, `warning` or `off`, unless it is "always" at one level.

Each example is an input for which its command reports the rule. The fix removes the `-` lines and adds the `+` lines.
"""


class Listing(NamedTuple):
    """One input of an example."""

    title: str
    language: str
    text: str


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule id, as a finding shows it; default: list all")
    parser.add_argument("--markdown", action="store_true", help="print Markdown; with no rule, the whole rule page")


def run(args: Namespace, report: Report) -> str:
    if args.rule is None and args.markdown:
        return _render_page()
    if args.rule is None:
        return _render_overview()
    rules = load_all_rules()
    if args.rule not in rules:
        hint = format_suggestion(args.rule, rules) or "; `anchorgate explain` lists the rules"
        raise CannotCheck(f"unknown rule {format_value(args.rule)}{hint}")
    rule = rules[args.rule]
    example = load_examples()[rule.id]
    if args.markdown:
        return _render_section(rule, example)
    return _render_text(rule, example)


def _render_text(rule: Rule, example: RuleExample) -> str:
    paragraphs = [
        f"{rule.id} ({_describe_severity(rule)})\n",
        f"{rule.summary}\n",
        "".join(f"{fill(line, LINE_WIDTH, break_on_hyphens=False)}\n" for line in rule.explanation.splitlines()),
        f'Example for `{example.command}`. The fix removes the "-" lines and adds the "+" lines.\n',
        *(f"{listing.title}:\n{indent(listing.text, '    ')}" for listing in _iter_listings(example)),
    ]
    return "\n".join(paragraphs)


def _render_overview() -> str:
    id_width = max(map(len, load_all_rules()))
    sections = []
    for gate_name, title in GATE_TITLES.items():
        rows = (
            f"  {rule.id:{id_width}}  {rule.default_severity:7}  {rule.summary}\n" for rule in load_rules(gate_name)
        )
        sections.append(f"{title}\n{''.join(rows)}")
    return "\n".join(sections)


def _render_page() -> str:
    examples = load_examples()
    sections = [PAGE_HEADER]
    for gate_name, title in GATE_TITLES.items():
        sections.append(f"## {title}\n")
        sections += (_render_section(rule, examples[rule.id]) for rule in load_rules(gate_name))
    return "\n".join(sections)


def _render_section(rule: Rule, example: RuleExample) -> str:
    paragraphs = [
        f"### {rule.id}\n",
        f"{rule.summary} Level: {_describe_severity(rule)}.\n",
        f"{rule.explanation}\n",
        f"Example for `{example.command}`:\n",
        *(f"{listing.title}\n\n```{listing.language}\n{listing.text}```\n" for listing in _iter_listings(example)),
    ]
    return "\n".join(paragraphs)


def _iter_listings(example: RuleExample) -> Iterator[Listing]:
    for path, diff in example.base.items():
        yield _create_listing(f"`{path}` on the base branch", path, diff)
    for path, diff in example.files.items():
        yield _create_listing(f"`{path}`", path, diff)
    if example.pull_request:
        yield Listing("The pull request on GitHub", "diff", example.pull_request)


def _create_listing(title: str, path: str, diff: str) -> Listing:
    """A file that the fix does not change is listed as plain content."""
    content = extract_version(diff, FAILING_PREFIX)
    if content != extract_version(diff, FIXED_PREFIX):
        return Listing(title, "diff", diff)
    return Listing(title, os.path.splitext(path)[1].removeprefix("."), content)


def _describe_severity(rule: Rule) -> str:
    if rule.is_configurable:
        return rule.default_severity
    return f"always {add_article(rule.default_severity)}"
