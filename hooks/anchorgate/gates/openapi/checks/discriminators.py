"""Checks of the property that a discriminator names."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from anchorgate.core.messages import format_value
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.validation.composition import get_alternatives, get_conjuncts
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec
from anchorgate.parsers.openapi.visitor import Reference


@register_check
def check_swagger_discriminators(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """In 2.0, report a discriminator property that its schema does not both define and require."""
    if spec.version != "2.0":
        return
    for schema in spec.get_schemas_with("discriminator"):
        name = schema.get("discriminator", str)
        conjuncts = get_conjuncts(spec, schema)
        if name is None or conjuncts is None:
            continue
        if not _is_defined(name, conjuncts):
            keyword, candidates = "properties", list(schema.get_map_items("properties"))
        elif not _is_required(name, conjuncts):
            keyword, candidates = "required", []
        else:
            continue
        yield Violation(
            rules.DISCRIMINATOR,
            f"discriminator {format_value(name)} is not in {format_value(keyword)}",
            schema,
            key=("discriminator",),
            suggestion_input=(name, candidates),
            missing_fields=get_field_ids(keyword, schema.value),
        )


@register_check
def check_discriminators(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """From 3.0, report a discriminator whose property can be absent, or that maps to an unlisted schema."""
    if spec.version == "2.0" or not spec.get_schemas_with("discriminator"):
        return
    mappings_by_parent: dict[int, list[Reference]] = defaultdict(list)
    for reference in spec.implicit_references:
        mappings_by_parent[id(reference.parent.value)].append(reference)
    for schema in spec.get_schemas_with("discriminator"):
        conjuncts = get_conjuncts(spec, schema)
        if conjuncts is None or not schema.get("discriminator", dict):
            continue
        discriminator = schema.get_child("discriminator")
        yield from _check_property(spec, discriminator, conjuncts)
        yield from _check_mapped_schemas(spec, schema, mappings_by_parent[id(discriminator.get_value("mapping"))])


def _check_property(spec: Spec, discriminator: DocumentNode, conjuncts: list[DocumentNode]) -> Iterator[Violation]:
    name = discriminator.get("propertyName", str)
    if name is None or "defaultMapping" in discriminator.value or _is_required(name, conjuncts):
        return
    branches = [get_conjuncts(spec, branch) for conjunct in conjuncts for branch in get_alternatives(conjunct)]
    # A branch with nested alternatives may require the property in each of them.
    leaf_branches = [branch for branch in branches if branch and not any(map(get_alternatives, branch))]
    optional_branches = [branch for branch in leaf_branches if not _is_required(name, branch)]
    if branches and not optional_branches:
        return
    schemas = [*conjuncts, *chain.from_iterable(optional_branches)]
    is_defined = _is_defined(name, schemas)
    violation = Violation(
        rules.DISCRIMINATOR,
        f"property {format_value(name)} is optional; require it",
        discriminator,
        related=[(optional_branches[0][0], "not required by this alternative")] if optional_branches else (),
        missing_fields=get_field_ids("defaultMapping", discriminator.value),
        is_warning=True,
    )
    if not is_defined:
        candidates = {key for schema in schemas for key in schema.get("properties", dict) or ()}
        message = f'property {format_value(name)} is not in "properties"'
        yield violation._replace(message=message, suggestion_input=(name, sorted(candidates)))
    elif spec.version == "3.2":  # It requires `defaultMapping` for a property that is defined as optional.
        yield violation._replace(message=f'{violation.message}, or add "defaultMapping"', is_warning=False)
    else:
        yield violation


def _check_mapped_schemas(spec: Spec, schema: DocumentNode, mappings: list[Reference]) -> Iterator[Violation]:
    """Report each of `mappings` whose target is neither an alternative of `schema` nor a subtype of one."""
    alternatives = get_alternatives(schema)
    # An inline alternative can be a copy of the target.
    if not mappings or not alternatives or any("$ref" not in alternative.value for alternative in alternatives):
        return
    listed_ids = _collect_alternative_ids(spec, schema)
    if listed_ids is None:
        return
    for reference in mappings:
        target = reference.target
        if not isinstance(target, DocumentNode) or not spec.is_visited_as("schema", target):
            continue
        conjuncts = get_conjuncts(spec, target)
        if conjuncts is not None and listed_ids.isdisjoint(id(conjunct.value) for conjunct in conjuncts):
            message = f"mapped schema {format_value(reference.text)} is not listed in oneOf or anyOf"
            yield Violation(rules.DISCRIMINATOR, message, reference.parent, key=(reference.key,))


def _collect_alternative_ids(spec: Spec, schema: DocumentNode) -> set[int] | None:
    """Return the `id` of each direct or nested alternative of `schema`, or None if one is unresolved."""
    alternative_ids: set[int] = set()
    queue = get_alternatives(schema)
    for alternative in queue:  # The queue grows.
        target = spec.resolve_node(alternative)
        if target is None:
            return None
        if id(target.value) not in alternative_ids:
            alternative_ids.add(id(target.value))
            queue += get_alternatives(target)
    return alternative_ids


def _is_defined(property_name: str, schemas: list[DocumentNode]) -> bool:
    return any(property_name in (schema.get("properties", dict) or ()) for schema in schemas)


def _is_required(property_name: str, schemas: list[DocumentNode]) -> bool:
    return any(property_name in (schema.get("required", list) or ()) for schema in schemas)
