"""The operations of a spec, with the fields that they inherit from their path item and the root."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.path_items import PathItem
from anchorgate.parsers.openapi.spec import Spec

TEMPLATE_VARIABLE = re.compile(r"\{([^{}]*)\}")


class Operation(NamedTuple):
    spec: Spec
    kind: str  # "path", "webhook" or "callback".
    method: str
    key: str  # The path, the webhook's name or the callback's expression.
    node: DocumentNode
    path_item: PathItem

    @property
    def label(self) -> str:
        return f"{self.method} {self.key}"

    @property
    def route(self) -> str:
        """`key` without the names of path parameters, which clients do not send."""
        return normalize_path(self.key) if self.kind == "path" else self.key

    def find_inherited(self, key: str, expected_type: type) -> DocumentNode | None:
        """Return the field `key` of the operation, or else of its path item, or else of the root."""
        parents = (self.node, *self.path_item.reference_chain, self.spec.root)
        return next((parent.get_child(key) for parent in parents if parent.get(key, expected_type) is not None), None)


class OperationIndex:
    """Lists the operations of `spec`."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._path_items_by_id = {id(path_item.node.value): path_item for path_item in spec.path_items}

    def list_operations(self) -> list[Operation]:
        """Return the operations of `paths` and `webhooks`."""
        operations: list[Operation] = []
        for path_item in self._spec.path_items:
            if path_item.path is not None:
                operations += self._iter_operations("path", path_item.path, path_item.node)
        for name, node in self._spec.root.get_map_items("webhooks").items():
            operations += self._iter_operations("webhook", name, node)
        return operations

    def get_section(self, kind: str) -> DocumentNode:
        """Return the node that contains the paths or webhooks, or else the root."""
        root = self._spec.root
        if kind == "path":
            return next(iter(self._spec.objects["paths"]), root)
        return root.get_child("webhooks") if "webhooks" in root.value else root

    def list_callbacks(self, parent: Operation) -> list[Operation]:
        """Return the operations of the callbacks of `parent`."""
        operations: list[Operation] = []
        for callback in filter(None, map(self._spec.resolve_node, parent.node.get_map_items("callbacks").values())):
            for key in callback.value:
                operations += self._iter_operations("callback", key, callback.get_child(key))
        return operations

    def _iter_operations(self, kind: str, key: str, node: DocumentNode) -> Iterator[Operation]:
        if path_item := self._path_items_by_id.get(id(node.value)):
            if node.pointer != path_item.node.pointer:  # A YAML alias gives one path item several keys.
                path_item = path_item._replace(node=node)
            for method, operation in path_item.operations_by_method.items():
                yield Operation(self._spec, kind, method.upper(), key, operation, path_item)


def normalize_path(path: str) -> str:
    return TEMPLATE_VARIABLE.sub("{}", path)
