"""Checks of fields that are valid but have no effect, or are probably misspelled."""

from collections.abc import Iterator

from anchorgate.core.messages import find_closest_match, format_value, join_words
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.checks.references import find_misplaced_references
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.violation import Violation
from anchorgate.parsers.json_schema.json_types import get_declared_types
from anchorgate.parsers.json_schema.keywords import LIMITS
from anchorgate.parsers.openapi.object_types import FIELDS
from anchorgate.parsers.openapi.spec import Spec

# Many tools display these next to a `$ref`, and none of them affects validation.
ANNOTATION_KEYWORDS = {"description", "summary", "title", "example", "examples"}
KNOWN_KEYWORDS = {
    *FIELDS["schema"],
    *LIMITS,
    *ANNOTATION_KEYWORDS,
    *("$ref", "$id", "$schema", "$anchor", "$dynamicRef", "$dynamicAnchor", "$comment", "$vocabulary"),
    *("type", "enum", "const", "default", "format", "pattern", "multipleOf", "required", "dependentRequired"),
    *("uniqueItems", "minContains", "maxContains", "contentEncoding", "contentMediaType", "dependencies"),
    *("readOnly", "writeOnly", "deprecated", "xml", "nullable"),
}
METHODS_WITHOUT_BODY = ("get", "head", "delete", "trace")
APPLICABLE_TYPE_BY_KEYWORD = {"properties": "object", "items": "array"}
# Each of these may define properties outside the schema's `properties`.
PROPERTY_SOURCE_KEYWORDS = {"allOf", "anyOf", "oneOf", "$ref", "patternProperties"}
MAX_COMPARED_PROPERTY_COUNT = 200
MAX_TYPO_SEARCH_COUNT = 500
MAX_COMPARED_NAME_LENGTH = 100
MIN_TYPO_LENGTH = 4
MAX_DIFFERING_CHARACTER_COUNT = 2


@register_check
def check_ref_siblings(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report fields that are ignored because a sibling `$ref` replaces their object."""
    misplaced_ids = {id(reference.parent.value) for reference in find_misplaced_references(spec)}
    for reference in spec.references:
        node = reference.parent
        allows_siblings = reference.kind == "path-item" or (reference.kind == "schema" and spec.has_json_schema)
        if len(node.value) == 1 or allows_siblings or id(node.value) in misplaced_ids:
            continue
        siblings = [key for key in node.value if key not in ANNOTATION_KEYWORDS and not key.startswith(("x-", "$ref"))]
        if not siblings:
            continue
        message = f"fields next to $ref are ignored: {join_words(map(format_value, siblings), 'and')}"
        if reference.kind == "schema":
            message += "; wrap the $ref in allOf"
        yield Violation(rules.IGNORED_FIELD, message, node, key=(siblings[0],))


@register_check
def check_inapplicable_keywords(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report `properties` or `items` in a schema whose type they do not apply to."""
    for keyword, applicable_type in APPLICABLE_TYPE_BY_KEYWORD.items():
        for schema in spec.get_schemas_with(keyword):
            if schema.value.get("type") == applicable_type:  # Fast path.
                continue
            types = get_declared_types(schema.value)
            if types and applicable_type not in types:
                message = f"{format_value(keyword)} is ignored for type {join_words(types)}"
                yield Violation(rules.IGNORED_FIELD, message, schema, key=(keyword,))


@register_check
def check_obsolete_nullable(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """From 3.1, report `nullable: true` in a schema whose type excludes null."""
    if not spec.has_json_schema:
        return
    for schema in spec.get_schemas_with("nullable"):
        types = get_declared_types(schema.value)
        if schema.value["nullable"] is True and types and "null" not in types:
            message = '"nullable" is ignored from OpenAPI 3.1; add "null" to the type'
            yield Violation(rules.IGNORED_FIELD, message, schema, key=("nullable",))


@register_check
def check_ignored_request_bodies(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """In 3.0, report the request body of a method for which HTTP defines none."""
    if spec.version != "3.0":
        return
    for path_item in spec.path_items:
        for method, operation in path_item.operations_by_method.items():
            if method in METHODS_WITHOUT_BODY and "requestBody" in operation.value:
                message = f'"requestBody" is ignored for {method.upper()} before OpenAPI 3.1'
                yield Violation(rules.IGNORED_FIELD, message, operation, key=("requestBody",))


@register_check
def check_misspelled_keywords(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """From 3.1, report an unknown keyword that resembles a known one. Earlier meta-schemas reject unknown keywords."""
    if not spec.has_json_schema:
        return
    unknown_keywords = [
        key for key in spec.schemas_by_keyword if key not in KNOWN_KEYWORDS and not key.startswith("x-")
    ]
    for keyword in unknown_keywords[:MAX_TYPO_SEARCH_COUNT]:
        suggestion = _find_typo_correction(keyword, KNOWN_KEYWORDS)
        if not suggestion:
            continue
        message = f"unknown keyword {format_value(keyword)} is ignored; did you mean {format_value(suggestion)}?"
        for schema in spec.get_schemas_with(keyword):
            if suggestion not in schema.value:
                yield Violation(rules.LIKELY_TYPO, message, schema, key=(keyword,))


@register_check
def check_misspelled_required(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report an undefined required property that resembles an optional one. An open schema allows any name."""
    search_count = 0
    for schema in spec.get_schemas_with("required"):
        required_names = schema.get("required", list)
        properties = schema.get("properties", dict)
        if not required_names or not properties or len(properties) > MAX_COMPARED_PROPERTY_COUNT:
            continue
        if schema.value.get("additionalProperties") is False or not PROPERTY_SOURCE_KEYWORDS.isdisjoint(schema.value):
            continue
        for index, name in enumerate(required_names):
            if not isinstance(name, str) or name in properties:
                continue
            search_count += 1
            if search_count > MAX_TYPO_SEARCH_COUNT:
                return
            optional_names = {key for key in properties if key not in required_names}
            if suggestion := _find_typo_correction(name, optional_names):
                message = f"required property {format_value(name)} is not in properties"
                message += f"; did you mean {format_value(suggestion)}?"
                yield Violation(rules.LIKELY_TYPO, message, schema, key=("required", index))


def _find_typo_correction(name: str, known_names: set[str]) -> str | None:
    """Return the known name that `name` misspells. Stricter than a suggestion: similarity is the only evidence."""
    if len(name) < MIN_TYPO_LENGTH:
        return None
    candidates = sorted(known_name for known_name in known_names if abs(len(known_name) - len(name)) <= 1)
    match = find_closest_match(name[:MAX_COMPARED_NAME_LENGTH], candidates)
    if match and len(set(match.lower()) ^ set(name.lower())) <= MAX_DIFFERING_CHARACTER_COUNT:
        return match
    return None
