"""Checks of operation ids, and of the links that reference operations."""

import re
from collections.abc import Iterator

from anchorgate.core.messages import format_value
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.checks.references import create_wrong_kind_violation, report_unresolved_reference
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.references import DocumentNode, KeyNotFoundError
from anchorgate.parsers.openapi.path_items import PathItem, get_parameters
from anchorgate.parsers.openapi.spec import Spec
from anchorgate.parsers.openapi.visitor import Reference

REQUEST_PARAMETER_EXPRESSION = r"\$request\.(?P<location>path|query)\.(?P<name>.+)"


@register_check
def check_duplicate_operation_ids(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each operation whose `operationId` an earlier operation already uses."""
    first_use_by_id: dict[str, tuple[PathItem, DocumentNode]] = {}
    for path_item in spec.path_items:
        for operation in path_item.operations:
            operation_id = operation.get("operationId", str)
            if operation_id is None:
                continue
            if operation_id not in first_use_by_id:
                first_use_by_id[operation_id] = path_item, operation
                continue
            first_path_item, first_operation = first_use_by_id[operation_id]
            message = f"duplicate operationId {format_value(operation_id)}"
            if first_operation.value is not operation.value:
                related = [(first_operation.get_child("operationId"), "first used here")]
                yield Violation(rules.DUPLICATE_OPERATION_ID, message, operation, key=("operationId",), related=related)
            elif path_item.path:  # Webhooks and callbacks may share operations.
                message += ": another path item references the same operation"
                related = [(first_path_item.node, "first used here")]
                yield Violation(rules.DUPLICATE_OPERATION_ID, message, path_item.node, related=related)


@register_check
def check_link_operation_ids(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each link whose `operationId` no operation has."""
    if not spec.objects["link"] or not all(path_item.is_complete for path_item in spec.path_items):
        return
    operations = spec.objects["operation"]
    operation_ids = (operation.get("operationId", str) for operation in operations)
    known_ids = dict.fromkeys(operation_id for operation_id in operation_ids if operation_id is not None)
    missing_fields = get_field_ids("operationId", *(operation.value for operation in operations))
    for link in spec.objects["link"]:
        operation_id = link.get("operationId", str)
        if operation_id is not None and operation_id not in known_ids:
            yield Violation(
                rules.LINK_TARGET,
                f"no operation has operationId {format_value(operation_id)}",
                link,
                key=("operationId",),
                suggestion_input=(operation_id, known_ids),
                missing_fields=missing_fields,
            )


@register_check
def check_link_operation_refs(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each `operationRef` that does not resolve to an operation."""
    for reference in spec.implicit_references:
        target = reference.target
        if reference.kind != "operation" or _is_in_referenced_path_item(spec, reference):
            continue
        if not isinstance(target, DocumentNode):
            yield from report_unresolved_reference(reference)
        elif spec.has_conflicting_kind(target) and spec.get_declared_kind(target) != "operation":
            yield create_wrong_kind_violation(spec, reference)


@register_check
def check_link_expressions(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report a link that reads a path or query parameter that its own operation does not declare."""
    if not spec.objects["link"]:
        return
    for path_item in spec.path_items:
        shared = get_parameters(spec, path_item.parameters_parent)
        for operation in path_item.operations:
            own = get_parameters(spec, operation)
            if not (shared.is_complete and own.is_complete):
                continue
            declared_keys = {parameter.unique_key for parameter in (*shared.parameters, *own.parameters)}
            for value in _iter_link_values(spec, operation):
                expression = re.fullmatch(REQUEST_PARAMETER_EXPRESSION, str(value.value))
                if expression and (expression["name"], expression["location"]) not in declared_keys:
                    message = f"{expression[0]} reads a parameter that the operation with this link does not declare"
                    yield Violation(rules.LINK_TARGET, message, value, related=[(operation, "the link's operation")])


def _iter_link_values(spec: Spec, operation: DocumentNode) -> Iterator[DocumentNode]:
    """Yield the value of each parameter of each link in the responses of `operation`."""
    for response in spec.get_responses(operation):
        for link in filter(None, map(spec.resolve_node, response.get_map_items("links").values())):
            if link.get("parameters", dict):
                yield from link.get_child("parameters").iter_children()


def _is_in_referenced_path_item(spec: Spec, reference: Reference) -> bool:
    """Return whether `reference` is unresolved only because its path item is itself a `$ref`."""
    error = reference.target
    if not isinstance(error, KeyNotFoundError):
        return False
    path_item = spec.get_ref_target(error.parent)
    return path_item is not None and error.name in path_item.value
