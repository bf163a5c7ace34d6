"""Loads the rule examples that `explain` shows, from each gate's `examples.toml`.

Each text of an example is a diff with a two-character prefix on every line: "- " for a line of only the failing
version, "+ " for a line of only the fixed version, and two spaces for a line of both.
"""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from types import MappingProxyType
from typing import NamedTuple

from anchorgate.config.model import to_keyword_arguments
from anchorgate.core.rules import GATE_TITLES

FAILING_PREFIX = "- "
FIXED_PREFIX = "+ "
COMMON_PREFIX = "  "


class RuleExample(NamedTuple):
    """The field names are the keys of a rule's table in `examples.toml`."""

    command: str
    files: Mapping[str, str]  # The diff of each file on the checked branch, by path.
    base: Mapping[str, str] = MappingProxyType({})  # The same for the base branch, if the rule compares with it.
    pull_request: str | None = None  # The diff of a YAML summary of the pull request, if the rule reads it from GitHub.


def load_examples() -> dict[str, RuleExample]:
    """Return the example of every rule, by rule id."""
    examples = {}
    for gate_name in GATE_TITLES:
        text = files("anchorgate.gates").joinpath(gate_name, "examples.toml").read_text(encoding="utf-8")
        for rule_id, table in tomllib.loads(text).items():
            examples[rule_id] = RuleExample(**to_keyword_arguments(table))
    return examples


def extract_version(diff: str, prefix: str) -> str:
    """Return the failing or the fixed version of `diff`, as selected by `prefix`."""
    lines = diff.splitlines(keepends=True)
    return "".join(line[len(prefix) :] for line in lines if line.startswith((prefix, COMMON_PREFIX)))
