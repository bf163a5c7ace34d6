"""Renders the config that `anchorgate init` writes."""

import json
from collections.abc import Iterator

from anchorgate.gates.body.policy import Anchor, BodyPolicy
from anchorgate.init.spec_selection import SpecSelection

TABLE_COMMENTS = {
    "pr": "# A PR body needs its author's own text at each of these anchors, which come from the template.",
    "review": "# A review needs its author's own text at each of these anchors. A comment with none is skipped.",
}
RESOLVES_SETTING = 'resolves = "optional"  # "any" requires a ticket, and "required" a line `Resolves #N`'
BUNDLER_RULES = '[rules]\nmisplaced-ref = "off"  # a spec has references that only a bundler resolves'
REFS_EXAMPLE = """\
# Comments are checked for ticket references, except in vendored and generated files.
# [refs]
# allow-external = true  # allows another project's tickets, such as the bug behind a workaround
# exclude = ["test/", "tests/", "__tests__/", "test_*", "*_test.*", "*_spec.*", "*.test.*", "*.spec.*"]  # skips tests
"""


def render_config(policies: list[BodyPolicy], specs: SpecSelection) -> str:
    """Return the config as TOML."""
    tables = [table for policy in policies for table in _render_body_tables(policy)]
    if specs.uses_bundler:
        tables.append(BUNDLER_RULES)
    if specs.exclude_patterns:
        rows = "".join(f"  {_render_value(pattern)},\n" for pattern in specs.exclude_patterns)
        comment = f"# These are frozen versions or copies. The live specs are {_render_value(specs.live_paths)}."
        tables.append(f"{comment}\n[openapi]\nfiles = [\n{rows}]")
    elif specs.live_paths:
        comment = "# These specs are found without this list."
        tables.append(f"{comment}\n# [openapi]\n# files = {_render_value(specs.live_paths)}")
    tables.append(REFS_EXAMPLE)
    return "\n\n".join(tables)


def _render_body_tables(policy: BodyPolicy) -> Iterator[str]:
    lines = [TABLE_COMMENTS[policy.kind], f"[{policy.kind}]", _render_template_keys(policy)]
    if policy.kind == "pr":
        lines.append(RESOLVES_SETTING)
    yield "\n".join(lines)
    for variant in policy.variants:
        when_setting = f"when = {_render_value(variant.when)}  # the heading that selects this template"
        yield f"[[{policy.kind}.variants]]\n{when_setting}\n{_render_template_keys(variant)}"


def _render_template_keys(policy: BodyPolicy) -> str:
    """Return the `template` and `visible` keys of `policy`."""
    template_setting = f"template = {_render_value(policy.template)}"
    if not policy.visible:
        return f"{template_setting}\nvisible = []  # the template requires no section, so any text by the author passes"
    rows = "".join(f"  {_render_anchor(anchor)},\n" for anchor in policy.visible)
    return f"{template_setting}\nvisible = [\n{rows}]"


def _render_anchor(anchor: Anchor) -> str:
    fields = {
        anchor.form: anchor.name,
        "aliases": anchor.aliases,
        "range": anchor.range,
        "one-of": anchor.one_of,
        "checklist": anchor.checklist,
        "lead": anchor.lead,
    }
    pairs = ", ".join(f"{key} = {_render_value(value)}" for key, value in fields.items() if value)
    return f"{{ {pairs} }}"


def _render_value(value: object) -> str:
    # JSON's syntax for strings, numbers and arrays is valid TOML.
    return json.dumps(value, ensure_ascii=False)
