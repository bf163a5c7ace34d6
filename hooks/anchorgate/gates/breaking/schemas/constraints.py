"""Compares the keywords that restrict a value without subschemas: bounds, lengths, patterns and formats."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from anchorgate.core.findings import Severity
from anchorgate.core.messages import format_value
from anchorgate.gates.breaking.comparison import Change, Pair
from anchorgate.gates.breaking.schemas.keywords import create_change, describe_edit, describe_nodes, find_nodes
from anchorgate.gates.breaking.schemas.variant import Variant
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.keywords import EXCLUSIVE_KEYWORDS

NUMBER_TYPES = ("integer", "number")
LIMIT_KEYWORDS = {
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
    "object": ("minProperties", "maxProperties"),
}
UNRESTRICTIVE_FORMATS = frozenset({"binary", "password"})
# These name the machine type that most clients use anyway, so imposing one is not certain to break any.
STORAGE_FORMATS = frozenset({"int64", "float", "double"})
ANCHORED_WILDCARD = r"\^\[(\\s\\S|\\S\\s|\\w\\W|\\W\\w|\\d\\D|\\D\\d|\^)\]\*\$"
CONTEXT_ASSERTION = r"\(\?<?[=!]|\\[bBAzZ]"


class Violation(NamedTuple):
    """A constraint of the target that the source does not imply. `schema` is the constraint as JSON Schema."""

    change: Change
    schema: dict[str, Any]


class Limit(NamedTuple):
    """A bound. An upper bound's `strictness` is negated, so that a greater one is always stricter."""

    strictness: tuple[float, bool]
    value: float
    is_exclusive: bool
    node: DocumentNode | None

    def format_text(self) -> str | None:
        if self.node is None:
            return None
        return format_value(self.value) + (" (exclusive)" if self.is_exclusive else "")


def compare_constraints(variants: Pair[Variant], type_name: str, values: Sequence[Any] | None) -> list[Change]:
    """Return the target's constraints that a source value can violate. `values` lists those if they are finite."""
    violations = list(_find_violations(variants, type_name))
    return [change for change, schema in violations if values is None or not _are_all_valid(schema, values)]


def find_integer_range(variant: Variant) -> range | None:
    """Return the integers within the bounds of `variant`, or None if it lacks a bound."""
    lower, negated_upper = (find_limit(variant, keyword, "integer").strictness[0] for keyword in EXCLUSIVE_KEYWORDS)
    if type(lower) is not int or type(negated_upper) is not int:
        return None
    return range(lower, 1 - negated_upper)


def has_only_integers(variant: Variant) -> bool:
    """Return whether a `multipleOf` of `variant` excludes all numbers but integers."""
    return any(_is_multiple(node.value, 1) for node in variant.get_nodes("multipleOf", int, float))


def _find_violations(variants: Pair[Variant], type_name: str) -> Iterator[Violation]:
    for keyword in LIMIT_KEYWORDS.get(type_name, ()):
        yield from _compare_limits(variants, keyword, type_name)
    if type_name in NUMBER_TYPES:
        yield from _compare_multiples(variants, type_name)
    if type_name in (*NUMBER_TYPES, "string"):
        yield from _compare_texts(variants, "format", variants.map_items(_get_formats))
    if type_name == "string":
        yield from _compare_texts(variants, "pattern", variants.map_items(_get_patterns))
    if type_name == "array" and _has_unique_items(variants.target) and not _has_unique_items(variants.source):
        nodes = find_nodes(variants, "uniqueItems")
        yield _create_violation(variants, nodes, variants.constraint_severity, "uniqueItems", value=True)


def _compare_limits(variants: Pair[Variant], keyword: str, type_name: str) -> Iterator[Violation]:
    limits = variants.map_items(lambda variant: find_limit(variant, keyword, type_name))
    if limits.target.node is None or limits.target.strictness <= limits.source.strictness:
        return
    message = describe_edit(keyword, limits.old.format_text(), limits.new.format_text())
    nodes = limits.map_items(lambda limit: limit.node)
    change = create_change(variants, nodes, variants.constraint_severity, keyword, message)
    schema_keyword = EXCLUSIVE_KEYWORDS[keyword] if limits.target.is_exclusive else keyword
    yield Violation(change, {schema_keyword: limits.target.value})


def find_limit(variant: Variant, keyword: str, type_name: str) -> Limit:
    return max(_iter_limits(variant, keyword, type_name), key=lambda limit: limit.strictness)


def _iter_limits(variant: Variant, keyword: str, type_name: str) -> Iterator[Limit]:
    """Yield the declared limits of the kind `keyword`, then the limit that applies without any."""
    sign = 1 if keyword.startswith("min") else -1
    exclusive_keyword = EXCLUSIVE_KEYWORDS.get(keyword, "")
    # Before 3.1, the exclusive keyword is a flag beside the bound.
    flags = {flag.pointer[:-1]: flag for flag in variant.get_nodes(exclusive_keyword, bool) if flag.value}
    bounds = [(node, flags.get(node.pointer[:-1])) for node in variant.get_nodes(keyword, int, float)]
    bounds += ((node, node) for node in variant.get_nodes(exclusive_keyword, int, float))
    for node, exclusive_node in bounds:
        value, is_exclusive = sign * node.value, exclusive_node is not None
        strictness = (value, is_exclusive)
        if type_name == "integer" and -math.inf < value < math.inf:
            strictness = (math.floor(value) + 1 if is_exclusive else math.ceil(value), False)
        yield Limit(strictness, node.value, is_exclusive, node)
    default = -math.inf
    if keyword == "minProperties":
        default = len(variant.required)
    elif sign > 0 and type_name not in NUMBER_TYPES:
        default = 0
    yield Limit((default, False), default, is_exclusive=False, node=None)


def _compare_multiples(variants: Pair[Variant], type_name: str) -> Iterator[Violation]:
    source_nodes = variants.source.get_nodes("multipleOf", int, float)
    source_factors = [node.value for node in source_nodes]
    if type_name == "integer":
        source_factors.append(1)
    for node in variants.target.get_nodes("multipleOf", int, float):
        if 0 < node.value < math.inf and not any(_is_multiple(factor, node.value) for factor in source_factors):
            nodes = variants.create_pair(next(iter(source_nodes), None), node)
            yield _create_violation(variants, nodes, variants.constraint_severity, "multipleOf", node.value)


def _is_multiple(value: float, factor: float) -> bool:
    from fractions import Fraction  # noqa: PLC0415

    return 0 < value < math.inf and Fraction(str(value)) % Fraction(str(factor)) == 0


def _compare_texts(variants: Pair[Variant], keyword: str, texts: Pair[dict[str, DocumentNode]]) -> Iterator[Violation]:
    """Compare patterns or formats. Whether one includes another is not determined, so a replacement is a warning."""
    replaced_node = next((node for text, node in texts.source.items() if text not in texts.target), None)
    for text, node in texts.target.items():
        if text in texts.source:
            continue
        is_uncertain = replaced_node is not None or (keyword == "format" and text in STORAGE_FORMATS)
        severity = "warning" if is_uncertain else variants.constraint_severity
        yield _create_violation(variants, variants.create_pair(replaced_node, node), severity, keyword, text)


def _get_patterns(variant: Variant) -> dict[str, DocumentNode]:
    return {node.value: node for node in variant.get_nodes("pattern", str) if not _matches_every_string(node.value)}


def _matches_every_string(pattern: str) -> bool:
    """Return True only if `pattern` is proved to restrict nothing."""
    if "$" in pattern and "^" in pattern.replace("[^", ""):
        return re.fullmatch(ANCHORED_WILDCARD, pattern) is not None
    # An empty match that depends on at most one end of the string exists in every string.
    return not re.search(CONTEXT_ASSERTION, pattern) and _are_all_valid({"pattern": pattern}, [""])


def _get_formats(variant: Variant) -> dict[str, DocumentNode]:
    formats = {node.value: node for node in variant.get_nodes("format", str) if node.value not in UNRESTRICTIVE_FORMATS}
    formats.update((node.value, node) for node in variant.get_nodes("contentEncoding", str))
    if "byte" in formats:  # 3.1 writes this format as `contentEncoding: base64`.
        formats["base64"] = formats.pop("byte")
    return formats


def _has_unique_items(variant: Variant) -> bool:
    return any(node.value for node in variant.get_nodes("uniqueItems", bool))


def _create_violation(
    variants: Pair[Variant], nodes: Pair[DocumentNode | None], severity: Severity, keyword: str, value: object
) -> Violation:
    change = create_change(variants, nodes, severity, keyword, describe_nodes(keyword, nodes))
    return Violation(change, {keyword: value})


def _are_all_valid(schema: dict[str, Any], values: Sequence[Any]) -> bool:
    from anchorgate.parsers.json_schema.library import validator_for  # noqa: PLC0415

    try:
        return all(map(validator_for(schema, validate_formats=True).is_valid, values))
    except ValueError:  # The constraint is malformed, which the OpenAPI gate reports.
        return False
