"""Maps each node of an old spec to the node that it became, across edits, renames, and moves between files."""

from collections import deque
from collections.abc import Callable, Mapping

from anchorgate.gates.openapi.alignment import Key, align_items, align_keys
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentNode, get_root_node
from anchorgate.parsers.openapi.spec import Spec

# A file's path, and a pointer in that file.
Address = tuple[str, Pointer]


def get_address(node: DocumentNode) -> Address:
    return node.document.path, node.pointer


class NodeMapping:
    """Walks `old_spec` and `new_spec` in parallel. `new_paths` has the new path of each renamed file.

    Nodes are paired by position first. A node that is left over is paired through the references that lead to it.
    """

    def __init__(self, old_spec: Spec, new_spec: Spec, new_paths: Mapping[str, str]) -> None:
        self._old_spec, self._new_spec = old_spec, new_spec
        # None marks a node without a counterpart. The descendants of an unchanged node are omitted.
        self._new_addresses: dict[Address, Address | None] = {}
        self._old_addresses: dict[Address, Address | None] = {}
        self._ref_targets: deque[tuple[DocumentNode, DocumentNode]] = deque()
        self._old_implicit_targets = _index_implicit_targets(old_spec)
        self._new_implicit_targets = _index_implicit_targets(new_spec)
        self.renamed_keys: dict[Key, Key] = {}
        self._pair_trees(old_spec.root, new_spec.root)
        for path, document in old_spec.documents.items():
            if new_document := new_spec.documents.get(new_paths.get(path, path)):
                self._pair_trees(get_root_node(document), get_root_node(new_document))
        self._pair_ref_targets()
        self._pair_moved_operations()
        self._pair_ref_targets()

    def find_new_address(self, old_address: Address) -> Address | None:
        """Return the address that `old_address` has in the new spec, or None if the node was removed."""
        return _translate_address(old_address, self._new_addresses)

    def _pair_ref_targets(self) -> None:
        while self._ref_targets:
            self._pair_trees(*self._ref_targets.popleft())

    def _pair_moved_operations(self) -> None:
        new_operations = {node.get("operationId", str): node for node in self._new_spec.objects["operation"]}
        for old_operation in self._old_spec.objects["operation"]:
            operation_id = old_operation.get("operationId", str)
            if operation_id and operation_id in new_operations:
                self._pair_trees(old_operation, new_operations[operation_id])

    def _pair_trees(self, old_root: DocumentNode, new_root: DocumentNode) -> None:
        """Pair the two nodes and their descendants, unless either one already has a counterpart."""
        is_old_paired = self.find_new_address(get_address(old_root))
        if is_old_paired or _translate_address(get_address(new_root), self._old_addresses):
            return
        stack = [(old_root, new_root)]
        while stack:
            stack += self._pair_nodes(*stack.pop())

    def _pair_nodes(self, old: DocumentNode, new: DocumentNode) -> list[tuple[DocumentNode, DocumentNode]]:
        """Record that `old` became `new`, and return the pairs of their children."""
        old_address, new_address = get_address(old), get_address(new)
        if old_address in self._old_implicit_targets and new_address in self._new_implicit_targets:
            self._ref_targets.append((self._old_implicit_targets[old_address], self._new_implicit_targets[new_address]))
        old_target, new_target = self._old_spec.get_ref_target(old.value), self._new_spec.get_ref_target(new.value)
        if old_target or new_target:
            self._ref_targets.append((old_target or old, new_target or new))
        if bool(old_target) != bool(new_target) and not (_has_ref(old) and _has_ref(new)):
            # The object was extracted or inlined, so its counterpart is the reference's target.
            self._new_addresses[old_address] = self._old_addresses[new_address] = None
            return []
        self._new_addresses[old_address], self._old_addresses[new_address] = new_address, old_address
        if old.document.path == new.document.path and old.value == new.value:
            return []
        new_keys = self._align_children(old, new)
        for children, addresses in (
            (old.iter_children(), self._new_addresses),
            (new.iter_children(), self._old_addresses),
        ):
            for child in children:
                addresses.setdefault(get_address(child), None)
        return [(old.get_child(old_key), new.get_child(new_key)) for old_key, new_key in new_keys.items()]

    def _align_children(self, old: DocumentNode, new: DocumentNode) -> dict[Key, Key]:
        if isinstance(old.value, dict) and isinstance(new.value, dict):
            new_keys = align_keys(old.value, new.value)
            self.renamed_keys.update(item for item in new_keys.items() if item[0] != item[1])
            return new_keys
        if isinstance(old.value, list) and isinstance(new.value, list):
            return align_items(
                _resolve_items(old, self._old_spec.resolve_node), _resolve_items(new, self._new_spec.resolve_node)
            )
        return {}


def _translate_address(address: Address, counterparts: dict[Address, Address | None]) -> Address | None:
    """Look up `address`, or its nearest ancestor that `counterparts` has."""
    path, pointer = address
    for length in range(len(pointer), -1, -1):
        if (path, pointer[:length]) in counterparts:
            counterpart = counterparts[path, pointer[:length]]
            return counterpart and (counterpart[0], (*counterpart[1], *pointer[length:]))
    return None


def _index_implicit_targets(spec: Spec) -> dict[Address, DocumentNode]:
    """Return the target of each reference that is not a `$ref`, such as a discriminator's mapping, by its address."""
    return {
        (reference.parent.document.path, (*reference.parent.pointer, reference.key)): reference.target
        for reference in spec.implicit_references
        if isinstance(reference.target, DocumentNode)
    }


def _has_ref(node: DocumentNode) -> bool:
    return isinstance(node.value, dict) and "$ref" in node.value


def _resolve_items(node: DocumentNode, resolve_node: Callable[[DocumentNode], DocumentNode | None]) -> list[object]:
    return [(resolve_node(item) or item).value for item in node.iter_children()]
