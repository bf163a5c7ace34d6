"""Builds a change from the keywords of two variants."""

from collections.abc import Iterable

from anchorgate.core.findings import Severity
from anchorgate.core.messages import format_value, join_words
from anchorgate.gates.breaking.comparison import Change, Pair
from anchorgate.gates.breaking.schemas.variant import Variant
from anchorgate.parsers.data.references import DocumentNode

MAX_LISTED_VALUE_COUNT = 8


def create_change(
    variants: Pair[Variant], nodes: Pair[DocumentNode | None], severity: Severity, topic: str, message: str
) -> Change:
    """Return a change at `nodes`. A side that has no node is located at the subschema that would contain it."""
    old = nodes.old or variants.old.find_counterpart(nodes.new)
    new = nodes.new or variants.new.find_counterpart(nodes.old)
    return Change(severity, topic, message, old, new, is_removal=nodes.old is not None and nodes.new is None)


def create_overlap_change(source: Variant, overlapping_variant: Variant) -> Change:
    message = "this oneOf branch may overlap another, and a value that matches both is rejected"
    return Change("warning", "branch", message, source.branch_node, overlapping_variant.branch_node)


def find_nodes(variants: Pair[Variant], *keywords: str) -> Pair[DocumentNode | None]:
    return variants.map_items(lambda variant: variant.find_node(*keywords))


def describe_edit(keyword: str, old_text: str | None, new_text: str | None) -> str:
    """Return the message that `keyword` was added, removed or changed. None means that it is absent."""
    if old_text is None:
        return f"{keyword} {new_text} was added"
    if new_text is None:
        return f"{keyword} {old_text} was removed"
    return f"{keyword} changed from {old_text} to {new_text}"


def describe_nodes(keyword: str, nodes: Pair[DocumentNode | None]) -> str:
    texts = nodes.map_items(lambda node: format_value(node.value) if node else None)
    return describe_edit(keyword, texts.old, texts.new)


def describe_values(noun: str, values: Iterable[object], verb: str) -> str:
    """Return a message such as `enum values "a" and "b" were removed`."""
    texts = list(map(format_value, values))
    if len(texts) == 1:
        return f"{noun} {texts[0]} was {verb}"
    return f"{noun}s {abbreviate_list(texts)} were {verb}"


def abbreviate_list(texts: list[str]) -> str:
    """Return "a, b and c", with a count instead of the items after `MAX_LISTED_VALUE_COUNT`."""
    if len(texts) > MAX_LISTED_VALUE_COUNT:
        texts = [*texts[:MAX_LISTED_VALUE_COUNT], f"{len(texts) - MAX_LISTED_VALUE_COUNT:,} more"]
    return join_words(texts, "and")
