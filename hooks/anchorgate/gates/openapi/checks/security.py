"""Checks of security requirements."""

from collections.abc import Iterator

from anchorgate.core.messages import format_value
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

SCHEME_TYPES_WITHOUT_SCOPES = ("apiKey", "http", "basic")


@register_check
def check_security_requirements(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each security requirement that names an undeclared scheme or scope."""
    parent, section = _locate_schemes(spec)
    if parent is None:
        return
    schemes = parent.get_value(section, {})
    if not isinstance(schemes, dict):
        return
    missing_fields = get_field_ids(section, parent.value) + get_field_ids("components", spec.root.value)
    for requirement, name in _iter_required_schemes(spec):
        if name in schemes:
            if scheme := spec.resolve_node(parent.get_child(section).get_child(name)):
                yield from _check_scopes(spec, requirement, name, scheme)
        elif not spec.is_scheme_reference(name):
            yield Violation(
                rules.UNDEFINED_SECURITY,
                f"security scheme {format_value(name)} is not in {section}",
                requirement,
                key=(name,),
                suggestion_input=(name, schemes),
                missing_fields=missing_fields,
                cause=section,
            )


def _locate_schemes(spec: Spec) -> tuple[DocumentNode | None, str]:
    """Return the parent and the key of the security schemes. The parent is None if it cannot be resolved."""
    if spec.version == "2.0":
        return spec.root, "securityDefinitions"
    if "components" not in spec.root.value:
        return spec.root, "securitySchemes"
    return spec.resolve_node(spec.root.get_child("components")), "securitySchemes"


def _iter_required_schemes(spec: Spec) -> Iterator[tuple[DocumentNode, str]]:
    """Yield each security requirement with each scheme name in it."""
    for parent in (spec.root, *spec.objects["operation"]):
        for requirement in parent.get_list_items("security"):
            for name in requirement.value:
                yield requirement, name


def _check_scopes(spec: Spec, requirement: DocumentNode, scheme_name: str, scheme: DocumentNode) -> Iterator[Violation]:
    required_scopes = requirement.get(scheme_name, list)
    if not required_scopes:
        return
    scheme_type = scheme.value.get("type")
    if scheme_type in SCHEME_TYPES_WITHOUT_SCOPES and not spec.has_json_schema:
        message = f"security scheme {format_value(scheme_name)} has type {scheme_type}, which has no scopes; use []"
        yield Violation(rules.UNDEFINED_SECURITY, message, requirement, key=(scheme_name,), cause=scheme_name)
    if scheme_type != "oauth2":
        return
    flows = scheme.get_map_items("flows").values() or [scheme]  # In 2.0, the scheme itself has `scopes`.
    scopes_by_flow = [flow.get("scopes", dict) for flow in flows]
    if None in scopes_by_flow:
        return
    for index, scope in enumerate(required_scopes):
        if isinstance(scope, str) and not any(scope in scopes for scopes in scopes_by_flow if scopes):
            yield Violation(
                rules.UNDEFINED_SCOPE,
                f"scope {format_value(scope)} is not declared by security scheme {format_value(scheme_name)}",
                requirement,
                key=(scheme_name, index),
                suggestion_input=(scope, scopes_by_flow[0] or ()),
            )
