"""Checks of media type names, and of the fields that depend on the media type."""

import re
from collections.abc import Iterator

from anchorgate.core.messages import format_value
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.validation.composition import get_alternatives, get_conjuncts
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.json_types import get_declared_types
from anchorgate.parsers.openapi.spec import Spec

MEDIA_RANGE = r"[\w!#$%&'*+.^`|~-]+/[\w!#$%&'*+.^`|~-]+"
CONTENT_KINDS = ("request-body", "response", "parameter", "header")
MULTIPART, URLENCODED = "multipart/", "application/x-www-form-urlencoded"
# For each field of a media type, the prefixes of the media types that it applies to.
ENCODING_FIELDS = {"encoding": (MULTIPART, URLENCODED), "prefixEncoding": (MULTIPART,), "itemEncoding": (MULTIPART,)}


@register_check
def check_media_type_names(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Warn about each key of `content`, and each item of `consumes` or `produces`, that is not a media type."""
    nodes_by_name: dict[str, list[DocumentNode]] = {}
    for name, node in _iter_media_type_names(spec):
        nodes_by_name.setdefault(name, []).append(node)
    for name, nodes in nodes_by_name.items():
        if not re.fullmatch(MEDIA_RANGE, _strip_parameters(name), re.ASCII):
            message = f'{format_value(name)} is not a media type or range, such as "application/json" or "image/*"'
            yield from (Violation(rules.INVALID_NAME, message, node, is_warning=True) for node in nodes)


@register_check
def check_swagger_example_keys(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """In 2.0, report a response example whose media type its operation does not produce."""
    if spec.version != "2.0":
        return
    for operation in spec.objects["operation"]:
        produces = operation.get_value("produces", spec.root.get_value("produces", []))
        if not isinstance(produces, list):
            continue
        produced_types = {_strip_parameters(str(name)) for name in produces}
        for response in spec.get_responses(operation):
            for name in response.get("examples", dict) or ():
                media_type = _strip_parameters(name)
                if produced_types.isdisjoint((media_type, media_type.partition("/")[0] + "/*", "*/*")):
                    yield Violation(
                        rules.INVALID_NAME,
                        f'example media type {format_value(name)} is not in the "produces" of its operation',
                        response,
                        key=("examples", name),
                        missing_fields=get_field_ids("produces", operation.value, spec.root.value),
                        is_warning=not produces,  # Tools assume a default.
                    )


@register_check
def check_ignored_encodings(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report the encoding fields of a media type that has no parts or form fields."""
    for name, node in _iter_content_entries(spec):
        if ENCODING_FIELDS.keys().isdisjoint(node.value):
            continue
        for field, prefixes in ENCODING_FIELDS.items():
            if node.value.get(field) and "*" not in name and not _strip_parameters(name).startswith(prefixes):
                message = f"{format_value(field)} is ignored for media type {format_value(name)}"
                yield Violation(rules.IGNORED_FIELD, message, node, key=(field,))


@register_check
def check_positional_encodings(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """In 3.2, report `prefixEncoding` or `itemEncoding` with neither `itemSchema` nor an array `schema`."""
    if spec.version != "3.2":
        return
    for media_type in spec.objects["media-type"]:
        field = next((key for key in ("prefixEncoding", "itemEncoding") if key in media_type.value), None)
        if field and "itemSchema" not in media_type.value and not _can_be_array(spec, media_type):
            message = f'{format_value(field)} requires "itemSchema", or a "schema" of type array'
            missing_fields = get_field_ids("itemSchema", media_type.value) + get_field_ids("schema", media_type.value)
            yield Violation(rules.MISSING_FIELD, message, media_type, key=(field,), missing_fields=missing_fields)


@register_check
def check_encoding_names(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each key of an `encoding` that is not a property of the media type's schema."""
    rule = rules.INVALID_NAME
    if spec.version == "3.2":
        rule = rules.IGNORED_FIELD
    for media_type in spec.objects["media-type"]:
        if not media_type.get("encoding", dict) or not media_type.get("schema", dict):
            continue
        conjuncts = get_conjuncts(spec, media_type.get_child("schema")) or []
        property_names = [name for schema in conjuncts for name in schema.get("properties", dict) or ()]
        has_other_properties = any(
            get_alternatives(schema) or "patternProperties" in schema.value for schema in conjuncts
        )
        if not property_names or has_other_properties:
            continue
        for name in sorted(media_type.get_value("encoding").keys() - set(property_names)):
            message = f"encoding {format_value(name)} is not a property of the schema"
            yield Violation(rule, message, media_type, key=("encoding", name), suggestion_input=(name, property_names))


def _can_be_array(spec: Spec, media_type: DocumentNode) -> bool:
    if media_type.get("schema", dict) is None:
        return "schema" in media_type.value
    conjuncts = get_conjuncts(spec, media_type.get_child("schema")) or ()
    return all("array" in (get_declared_types(schema.value) or ["array"]) for schema in conjuncts)


def _iter_content_entries(spec: Spec) -> Iterator[tuple[str, DocumentNode]]:
    for kind in CONTENT_KINDS:
        for parent in spec.objects[kind]:
            if "content" in parent.value:
                yield from parent.get_map_items("content").items()


def _iter_media_type_names(spec: Spec) -> Iterator[tuple[str, DocumentNode]]:
    """Yield each media type name with the node to report it at."""
    if spec.version != "2.0":
        yield from _iter_content_entries(spec)
        return
    for parent in (spec.root, *spec.objects["operation"]):
        for field in ("consumes", "produces"):
            if parent.get(field, list) is not None:
                items = parent.get_child(field).iter_children()
                yield from ((item.value, item) for item in items if isinstance(item.value, str))


def _strip_parameters(media_type: str) -> str:
    """Return the type and subtype of `media_type` in lower case."""
    return media_type.partition(";")[0].strip().lower()
