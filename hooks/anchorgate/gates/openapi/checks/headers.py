"""Checks of headers and header parameters."""

from collections.abc import Iterator

from anchorgate.core.messages import format_value
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.violation import Violation
from anchorgate.parsers.openapi.spec import Spec

# For each header that a parameter cannot declare, the field that declares it.
RESERVED_HEADERS = {
    "accept": 'the "content" of the responses',
    "content-type": '"requestBody"',
    "authorization": '"security"',
}
QUERY_ONLY_FLAGS = ("allowEmptyValue", "allowReserved")


@register_check
def check_reserved_headers(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """From 3.0, report each header that the specification ignores, because another field describes it."""
    if spec.version == "2.0":
        return
    for parameter in spec.objects["parameter"]:
        name = parameter.get("name", str) or ""
        if parameter.value.get("in") == "header" and name.lower() in RESERVED_HEADERS:
            message = f"header parameter {format_value(name)} is ignored; use {RESERVED_HEADERS[name.lower()]}"
            yield Violation(rules.IGNORED_FIELD, message, parameter, key=("name",))
    for kind, replacement in (("response", "content"), ("encoding", "contentType")):
        for parent in spec.objects[kind]:
            for name in parent.get("headers", dict) or ():
                if name.lower() == "content-type":
                    message = f"header {format_value(name)} is ignored; use {format_value(replacement)}"
                    yield Violation(rules.IGNORED_FIELD, message, parent, key=("headers", name))


@register_check
def check_query_only_flags(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """In 3.0, report a query parameter's flag that is set on a header or elsewhere. Later meta-schemas reject it."""
    if spec.version != "3.0":
        return
    for flag in QUERY_ONLY_FLAGS:
        for header in spec.objects["header"]:
            if header.value.get(flag) is True:
                yield Violation(
                    rules.UNKNOWN_FIELD, f"a header must not have {format_value(flag)}", header, key=(flag,)
                )
        for parameter in spec.objects["parameter"]:
            if parameter.value.get(flag) is True and parameter.value.get("in") in ("path", "header", "cookie"):
                message = f'{format_value(flag)} is ignored without "in: query"'
                yield Violation(rules.IGNORED_FIELD, message, parameter, key=(flag,))
