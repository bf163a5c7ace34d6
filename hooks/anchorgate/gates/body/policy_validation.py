"""Validates that an author can satisfy a policy by following its template."""

from collections.abc import Iterator

from anchorgate.gates.body.anchor_matching import AnchorMatcher, split_words
from anchorgate.gates.body.metadata import BodyMetadata
from anchorgate.gates.body.patterns import find_pattern_error
from anchorgate.gates.body.policy import Anchor, BodyPolicy
from anchorgate.gates.body.policy_selection import has_heading, select_variant
from anchorgate.gates.body.template import Template


def find_policy_errors(policy: BodyPolicy, variant: BodyPolicy, template: Template) -> Iterator[str]:
    """Yield a message for each error in `variant`, which is `policy` itself or one of its variants."""
    for _, message in find_anchor_errors(variant, template):
        yield message
    for pattern in filter(None, (variant.ticket_pattern, *(anchor.pattern for anchor in variant.anchors))):
        if error := find_pattern_error(pattern):
            yield f"the pattern {pattern} {error}"
    if variant is not policy and not variant.when:
        return  # An author or a label selects it, whatever its template contains.
    lines = template.outline.lines
    if variant.when and not has_heading(lines, variant.when):
        yield f'the `when` heading "{variant.when}" is not in {variant.template} (add it there, or change `when`)'
    elif variant.template and (selected_variant := select_variant(policy, lines, BodyMetadata())) is not variant:
        yield (
            f'{variant.template} has the heading "{selected_variant.when}", which selects {selected_variant.template} '
            "(remove the heading, or change `when`)"
        )
    if variant.when and AnchorMatcher(policy.hidden + variant.hidden).match_heading(variant.when):
        yield f'"{variant.when}" cannot be both a `when` heading and a hidden anchor'


def find_anchor_errors(policy: BodyPolicy, template: Template) -> Iterator[tuple[Anchor, str]]:
    """Yield each anchor of `policy` that is a duplicate or that `template` does not support, with a message."""
    keys = [(anchor.form == "heading", split_words(anchor.name)) for anchor in policy.anchors]
    for anchor, key in zip(policy.anchors, keys, strict=True):
        if keys.count(key) > 1:
            yield anchor, f'"{anchor.name}" is an anchor twice (remove one)'
        elif policy.template and (message := _find_template_mismatch(anchor, template, policy.template)):
            yield anchor, message


def _find_template_mismatch(anchor: Anchor, template: Template, template_path: str) -> str | None:
    if not template.outline.has_anchor(anchor) and not anchor.lead:
        return f'the {anchor.form} "{anchor.name}" is not in {template_path} (add it there, or remove the anchor)'
    if anchor.checklist and not any(line.has_checkbox for line in template.get_placeholders(anchor)):
        return f'"{anchor.name}" has no checkboxes in {template_path} (add them there, or remove `checklist`)'
    return None
