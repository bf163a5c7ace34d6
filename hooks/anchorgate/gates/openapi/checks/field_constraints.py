"""Checks of field constraints that are in the specification's text but not in its meta-schemas."""

import re
from collections.abc import Iterator

from anchorgate.core.messages import format_value
from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.validation.regex import find_syntax_error
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.keywords import EXCLUSIVE_KEYWORDS
from anchorgate.parsers.openapi.spec import Spec

# Each format is a description and a pattern that rejects only what is invalid in every standard. A URL may be relative.
URL_FORMAT = ("a URL", compile_lazily(r"\S*"))
EMAIL_FORMAT = ("an email address", compile_lazily(r'(?:[^\s@]+|".+")@[^\s@]+'))
OAUTH_URL_FORMATS = dict.fromkeys(("authorizationUrl", "deviceAuthorizationUrl", "tokenUrl", "refreshUrl"), URL_FORMAT)
FIELD_FORMATS_BY_KIND = {
    "root": {"jsonSchemaDialect": URL_FORMAT, "$self": URL_FORMAT},
    "info": {"termsOfService": URL_FORMAT},
    "contact": {"url": URL_FORMAT, "email": EMAIL_FORMAT},
    "license": {"url": URL_FORMAT},
    "external-documentation": {"url": URL_FORMAT},
    "security-scheme": {"openIdConnectUrl": URL_FORMAT, **OAUTH_URL_FORMATS},
    "oauth-flow": OAUTH_URL_FORMATS,
}
URI_SCHEME = r"[A-Za-z][A-Za-z0-9+.-]*:"
UNDEFINED_STATUS_CODE = r"[06-9][0-9]{2}"
KINDS_REQUIRING_ITEMS = {"2.0": ("parameter", "header", "primitives-items"), "3.0": ("schema",)}


@register_check
def check_array_items(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report `type: array` without `items`, in a 3.0 schema or in a 2.0 parameter or header."""
    for kind in KINDS_REQUIRING_ITEMS.get(spec.version or "", ()):
        for node in spec.objects[kind]:
            if node.value.get("type") == "array" and "items" not in node.value:
                yield Violation(
                    rules.MISSING_FIELD,
                    'missing "items", which type "array" requires',
                    node,
                    related=[(node.get_child("type"), "type declared here")],
                    missing_fields=get_field_ids("items", node.value),
                )


@register_check
def check_url_and_email_formats(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each malformed URL or email address."""
    for kind, field_formats in FIELD_FORMATS_BY_KIND.items():
        if kind == "info" and spec.version == "2.0":  # In 2.0, `termsOfService` is free text.
            continue
        is_warning = kind == "security-scheme" and spec.version == "2.0"
        for node in spec.objects[kind]:
            for key, (description, pattern) in field_formats.items():
                text = node.get(key, str)
                if text is not None and not pattern.fullmatch(text.strip()):
                    message = f"must be {description}, not {format_value(text)}"
                    yield Violation(rules.INVALID_VALUE, message, node.get_child(key), is_warning=is_warning)


@register_check
def check_exclusive_flags(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Before 3.1, report `exclusiveMinimum` without `minimum`, and `exclusiveMaximum` without `maximum`."""
    if spec.has_json_schema:
        return
    rule = rules.IGNORED_FIELD
    if spec.version == "2.0":  # Its JSON Schema draft requires the two keywords together.
        rule = rules.MISSING_FIELD
    for limit, flag in EXCLUSIVE_KEYWORDS.items():
        for schema in spec.get_schemas_with(flag):
            if schema.value[flag] is True and limit not in schema.value:
                message = f"{format_value(flag)} requires {format_value(limit)}"
                yield Violation(rule, message, schema, key=(flag,), missing_fields=get_field_ids(limit, schema.value))


@register_check
def check_read_only_and_write_only(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report a schema that is both `readOnly` and `writeOnly`. From 3.1 JSON Schema allows it, so it is a warning."""
    if spec.version == "2.0":
        return
    for schema in spec.get_schemas_with("writeOnly"):
        if schema.value["writeOnly"] is True and schema.value.get("readOnly") is True:
            yield Violation(
                rules.IMPOSSIBLE_SCHEMA,
                "readOnly and writeOnly are both true, so the property can be neither sent nor received",
                schema,
                key=("writeOnly",),
                related=[(schema.get_child("readOnly"), "readOnly set here")],
                is_warning=spec.has_json_schema,
            )


@register_check
def check_xml_namespaces(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each XML namespace that is a relative URI. In 2.0 it is a warning."""
    for schema in spec.get_schemas_with("xml"):
        if not schema.get("xml", dict):
            continue
        xml = schema.get_child("xml")
        namespace = xml.get("namespace", str)
        if namespace and not re.match(URI_SCHEME, namespace):
            message = f"must be an absolute URI, not {format_value(namespace)}"
            yield Violation(rules.INVALID_VALUE, message, xml.get_child("namespace"), is_warning=spec.version == "2.0")


@register_check
def check_swagger_status_codes(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """In 2.0, warn about a status code outside 100 to 599. Later meta-schemas reject it."""
    if spec.version != "2.0":
        return
    for responses in spec.objects["responses"]:
        for code in responses.value:
            if re.fullmatch(UNDEFINED_STATUS_CODE, code):
                message = f"{format_value(code)} is not an HTTP status code; use 100 to 599"
                yield Violation(rules.INVALID_NAME, message, responses, key=(code,), is_warning=True)


@register_check
def check_patterns(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each `pattern`, and each key of `patternProperties`, that is not a valid regular expression."""
    syntax_errors: dict[str, str | None] = {}
    for pattern, schema, key in _iter_patterns(spec):
        if pattern not in syntax_errors:
            syntax_errors[pattern] = find_syntax_error(pattern)
        if syntax_errors[pattern]:
            message = f"invalid regular expression {format_value(pattern)}: {syntax_errors[pattern]}"
            yield Violation(rules.INVALID_PATTERN, message, schema, key=key)


def _iter_patterns(spec: Spec) -> Iterator[tuple[str, DocumentNode, Pointer]]:
    """Yield each regular expression, its schema, and its pointer relative to that schema."""
    for schema in spec.get_schemas_with("pattern"):
        if pattern := schema.get("pattern", str):
            yield pattern, schema, ("pattern",)
    for schema in spec.get_schemas_with("patternProperties"):
        for key in schema.get("patternProperties", dict) or ():
            yield key, schema, ("patternProperties", key)
