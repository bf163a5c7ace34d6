"""Checks of the characters in component, link and header names."""

from collections.abc import Iterator

from anchorgate.core.messages import format_value
from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.violation import Violation
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.object_types import FIELDS
from anchorgate.parsers.openapi.resolver import COMPONENT_NAME
from anchorgate.parsers.openapi.spec import Spec

COMPONENT_NAME_HINT = 'use only ASCII letters, digits, ".", "-" and "_"'
HTTP_TOKEN = compile_lazily(r"[a-zA-Z0-9!#$%&'*+.^_`|~-]+")


@register_check
def check_component_names(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each component name that contains a character that the specification forbids."""
    for components in spec.objects["components"]:
        for section in FIELDS["components"]:
            for name in components.get_map_items(section):
                if not COMPONENT_NAME.fullmatch(name):
                    message = f"invalid component name {format_value(name)}; {COMPONENT_NAME_HINT}"
                    yield Violation(rules.INVALID_NAME, message, components.get_child(section), key=(name,))


@register_check
def check_link_names(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Warn about each link name that is not a valid component name. The specification states this without a MUST."""
    for response in spec.objects["response"]:
        for name in response.get("links", dict) or ():
            if not COMPONENT_NAME.fullmatch(name):
                message = f"invalid link name {format_value(name)}; {COMPONENT_NAME_HINT}"
                yield Violation(rules.INVALID_NAME, message, response, key=("links", name), is_warning=True)


@register_check
def check_header_names(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each header name that is not an HTTP token. Before 3.2 it is a warning."""
    for name, parent, key in _iter_header_names(spec):
        if not HTTP_TOKEN.fullmatch(name):
            message = f"header name {format_value(name)} is not a valid HTTP token"
            yield Violation(rules.INVALID_NAME, message, parent, key=key, is_warning=spec.version != "3.2")


def _iter_header_names(spec: Spec) -> Iterator[tuple[str, DocumentNode, Pointer]]:
    """Yield each header name, the object that declares it, and its pointer relative to that object."""
    for parent in (*spec.objects["response"], *spec.objects["encoding"]):
        for key in parent.get_map_items("headers"):
            yield key, parent, ("headers", key)
    for parameter in spec.objects["parameter"]:
        name = parameter.get("name", str)
        if name is not None and parameter.value.get("in") == "header":
            yield name, parameter, ("name",)
