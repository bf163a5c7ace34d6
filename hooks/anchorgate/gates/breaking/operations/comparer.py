"""Pairs the operations of two specs, and builds the comparison of each pair."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial

from anchorgate.gates.breaking.comparison import Change, Comparison, Edge, Pair, Result, create_unresolved_change
from anchorgate.gates.breaking.operations.bodies import compare_bodies, read_request_body
from anchorgate.gates.breaking.operations.operation import Operation, OperationIndex
from anchorgate.gates.breaking.operations.parameters import collect_parameters, compare_parameters
from anchorgate.gates.breaking.operations.responses import compare_responses
from anchorgate.gates.breaking.operations.security import SecurityComparer
from anchorgate.gates.breaking.operations.servers import collect_servers, compare_servers
from anchorgate.gates.breaking.schemas.comparer import SchemaComparer
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

# The keys by which operations are paired, in order of preference.
PAIRING_KEYS: tuple[Callable[[Operation], str], ...] = (
    lambda operation: operation.key,
    lambda operation: operation.route,
    lambda operation: collect_servers(operation)[0].base_path + operation.route,
)


class OperationComparer:
    """Compares the operations of `old_spec` and `new_spec`."""

    def __init__(self, old_spec: Spec, new_spec: Spec) -> None:
        self.schema_comparer = SchemaComparer(old_spec, new_spec)
        self._new_spec = new_spec
        self._old_operations = OperationIndex(old_spec)
        self._new_operations = OperationIndex(new_spec)
        self._security_comparer = SecurityComparer(old_spec, new_spec)
        self._callback_comparisons: dict[Hashable, Comparison] = {}

    def iter_comparisons(self) -> Iterator[tuple[Operation, Comparison]]:
        """Yield each old operation with its comparison."""
        new_operations = self._new_operations.list_operations()
        path_items = {(operation.kind, operation.route): operation.path_item.node for operation in new_operations}
        for old, new in pair_operations(self._old_operations.list_operations(), new_operations):
            if new:
                yield old, Comparison(partial(self._iter_results, Pair(old, new, is_sent=old.kind == "path")))
                continue
            section = self._new_operations.get_section(old.kind)
            yield old, Comparison(partial(self._report_removal, old, path_items.get((old.kind, old.route)), section))

    def _iter_results(self, operations: Pair[Operation]) -> Iterator[Result]:
        """`operations.is_sent` is the direction of the request."""
        old, new, is_sent = operations
        if not self._has_same_messages(old, new):
            yield from self._compare_requests(operations)
            yield from compare_responses(self.schema_comparer, Pair(old, new, not is_sent))
        yield from self._security_comparer.compare_security(operations)
        if old.kind == "path":
            yield from compare_servers(old, new)
        if "callbacks" in old.node.value:
            yield from self._compare_callbacks(operations)

    def _has_same_messages(self, old: Operation, new: Operation) -> bool:
        """Return True only if all that describes the requests and responses is unchanged, as for most operations."""
        return old.key == new.key and self.schema_comparer.is_unchanged(
            _list_message_nodes(old), _list_message_nodes(new)
        )

    def _compare_requests(self, operations: Pair[Operation]) -> Iterator[Result]:
        old, new, is_sent = operations
        unresolved = operations.map_items(_find_unresolved_inputs)
        if unresolved.old.keys() != unresolved.new.keys():
            yield create_unresolved_change(old.node, new.node, list((unresolved.old | unresolved.new).values())[-1])
            return
        parameters = self._security_comparer.omit_api_keys(operations, operations.map_items(collect_parameters))
        yield from compare_parameters(self.schema_comparer, parameters, Pair(old.node, new.node, is_sent))
        old_body = read_request_body(old, list(parameters.old.values()))
        new_body = read_request_body(new, list(parameters.new.values()))
        yield from compare_bodies(self.schema_comparer, Pair(old_body, new_body, is_sent))

    def _compare_callbacks(self, parents: Pair[Operation]) -> Iterator[Result]:
        new_callbacks = self._new_operations.list_callbacks(parents.new)
        for old, new in pair_operations(self._old_operations.list_callbacks(parents.old), new_callbacks):
            if new is None:
                yield from self._report_removal(old, None, parents.new.node)
                continue
            key = (id(old.node.value), id(new.node.value), parents.is_sent)  # A callback can reference itself.
            if key not in self._callback_comparisons:
                operations = Pair(old, new, not parents.is_sent)
                self._callback_comparisons[key] = Comparison(partial(self._iter_results, operations))
            yield Edge(self._callback_comparisons[key])

    def _report_removal(self, old: Operation, path_item: DocumentNode | None, parent: DocumentNode) -> Iterator[Change]:
        """`path_item` is the new path item if it still has other operations. `parent` would contain it."""
        is_deprecated = old.node.value.get("deprecated") is True
        if path_item:
            message = f"operation {old.label} was removed"
            yield Change("error", old.label, message, old.node, path_item, is_removal=True, is_deprecated=is_deprecated)
            return
        node = parent.get_child(old.key) if isinstance(parent.value, dict) and old.key in parent.value else None
        if node and isinstance(node.value, dict) and not self._new_spec.resolve_node(node):
            yield create_unresolved_change(old.path_item.node, node, node)._replace(severity="error")
            return
        message = f"{old.kind} {old.key} was removed"
        change = Change("error", old.key, message, old.path_item.node, node or parent, is_deprecated=is_deprecated)
        yield change._replace(is_removal=node is None)


def pair_operations(
    old_operations: list[Operation], new_operations: list[Operation]
) -> list[tuple[Operation, Operation | None]]:
    """Return each old operation with the new one that serves the same requests, if any."""
    matches: dict[int, Operation] = {}
    for get_key in PAIRING_KEYS:
        unmatched = [(index, old) for index, old in enumerate(old_operations) if index not in matches]
        if not unmatched:
            break
        new_by_key = {(new.kind, new.method, get_key(new)): new for new in new_operations}
        for index, old in unmatched:
            if new := new_by_key.get((old.kind, old.method, get_key(old))):
                matches[index] = new
    return [(old, matches.get(index)) for index, old in enumerate(old_operations)]


def _list_message_nodes(operation: Operation) -> list[DocumentNode]:
    nodes = [*operation.path_item.parameters_parent.get_list_items("parameters"), operation.node]
    return [*nodes, *filter(None, (operation.find_inherited(key, list) for key in ("consumes", "produces")))]


def _find_unresolved_inputs(operation: Operation) -> dict[str, DocumentNode]:
    """Return the parameters and the request body whose `$ref` has no target, by its text."""
    node = operation.node
    nodes = [*operation.path_item.parameters_parent.get_list_items("parameters"), *node.get_list_items("parameters")]
    if node.get("requestBody", dict):
        nodes.append(node.get_child("requestBody"))
    return {str(node.value["$ref"]): node for node in nodes if not operation.spec.resolve_node(node)}
