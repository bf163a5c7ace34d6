"""Compares the responses of two operations."""

from collections.abc import Iterator

from anchorgate.gates.breaking.comparison import Change, Pair, Result, create_unresolved_change
from anchorgate.gates.breaking.operations.bodies import compare_bodies, read_response_body
from anchorgate.gates.breaking.operations.operation import Operation
from anchorgate.gates.breaking.operations.parameters import collect_headers, compare_parameters
from anchorgate.gates.breaking.schemas.comparer import SchemaComparer
from anchorgate.parsers.data.references import DocumentNode

DEFAULT_STATUS = "DEFAULT"


def compare_responses(comparer: SchemaComparer, operations: Pair[Operation]) -> Iterator[Result]:
    """`operations.is_sent` is the direction of the responses."""
    responses = operations.map_items(_collect_responses)
    status_pairs = [
        (_find_covering_status(status, responses.old), _find_covering_status(status, responses.new))
        for status in responses.old | responses.new
    ]
    matched_pairs = dict.fromkeys((old, new) for old, new in status_pairs if old and new)
    # A response that documents only `default` has the success case in it.
    for old_status, new_status in matched_pairs or _match_default_status(responses):
        nodes = Pair(responses.old[old_status], responses.new[new_status], operations.is_sent)
        yield from _compare_response(comparer, operations, nodes)
    removed_statuses = _get_success_statuses(responses.old) - {old for old, _ in matched_pairs}
    parents = operations.map_items(_get_responses_node)
    for status in sorted(removed_statuses):
        message = f"success status {status} was removed"
        yield Change("error", status, message, responses.old[status], parents.new, is_removal=True)
    if removed_statuses or operations.is_sent or not _get_success_statuses(responses.old):
        return
    for status in sorted(_get_success_statuses(responses.new) - {new for _, new in matched_pairs}):
        yield Change("warning", status, f"success status {status} was added", parents.old, responses.new[status])


def _collect_responses(operation: Operation) -> dict[str, DocumentNode]:
    parent = _get_responses_node(operation)
    if parent is operation.node:
        return {}
    statuses = (key for key, child in parent.value.items() if type(child) is dict and not key.startswith("x-"))
    return {status.upper(): parent.get_child(status) for status in statuses}


def _get_responses_node(operation: Operation) -> DocumentNode:
    """Return the resolved `responses` mapping, or the operation if it has none."""
    node = operation.node
    if "responses" not in node.value:
        return node
    return operation.spec.resolve_node(node.get_child("responses")) or node


def _find_covering_status(status: str, responses: dict[str, DocumentNode]) -> str | None:
    return next((candidate for candidate in (status, f"{status[:1]}XX") if candidate in responses), None)


def _match_default_status(responses: Pair[dict[str, DocumentNode]]) -> list[tuple[str, str]]:
    if responses.old.keys() != {DEFAULT_STATUS}:
        return []
    return [(DEFAULT_STATUS, status) for status in sorted(_get_success_statuses(responses.new))]


def _get_success_statuses(responses: dict[str, DocumentNode]) -> set[str]:
    """Return the 2xx statuses. An operation without any succeeds with a redirect or a protocol switch."""
    statuses = {status for status in responses if status.startswith("2")}
    return statuses or {status for status in responses if status.startswith(("1", "3"))}


def _compare_response(
    comparer: SchemaComparer, operations: Pair[Operation], nodes: Pair[DocumentNode]
) -> Iterator[Result]:
    old, new = operations.old.spec.resolve_node(nodes.old), operations.new.spec.resolve_node(nodes.new)
    if old is None or new is None:
        if old or new or nodes.old.value != nodes.new.value:
            yield create_unresolved_change(nodes.old, nodes.new, nodes.old if new else nodes.new)
        return
    is_sent = nodes.is_sent
    if "headers" in old.value or "headers" in new.value:
        headers = Pair(collect_headers(operations.old.spec, old), collect_headers(operations.new.spec, new), is_sent)
        yield from compare_parameters(comparer, headers, Pair(old, new, is_sent))
    bodies = Pair(read_response_body(operations.old, old), read_response_body(operations.new, new), is_sent)
    yield from compare_bodies(comparer, bodies)
