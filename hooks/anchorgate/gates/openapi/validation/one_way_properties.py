"""The read-only and write-only properties of a spec."""

from collections import defaultdict

from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

SchemaPosition = tuple[Document, Pointer]


class OneWayProperties:
    """The schemas of `spec` that are `readOnly` or `writeOnly`, directly or through `$ref` and `allOf`."""

    def __init__(self, spec: Spec) -> None:
        queue = [
            _get_position(schema)
            for keyword in ("readOnly", "writeOnly")
            for schema in spec.get_schemas_with(keyword)
            if schema.value[keyword]
        ]
        referrers: dict[SchemaPosition, list[SchemaPosition]] = defaultdict(list)
        for _, parent, target, _ in spec.references:
            if parent.value.get("readOnly") or parent.value.get("writeOnly"):
                queue.append(_get_position(parent))
            elif isinstance(target, DocumentNode):
                referrers[_get_position(target)].append(_get_position(parent))
        for document, pointer in queue:  # The queue grows.
            queue += referrers.pop((document, pointer), ())
            if pointer[-2:-1] == ("allOf",):
                queue.append((document, pointer[:-2]))
        self._positions = set(queue)
        self._names = {pointer[-1] for _, pointer in queue if pointer}

    def can_be_one_way(self, name: str, schema: DocumentNode) -> bool:
        """Return whether the property `name`, which `schema` requires, may be read-only or write-only."""
        if name not in self._names:
            return False
        if name not in (schema.get("properties", dict) or ()):
            return True  # Any schema that is combined with `schema` can define it.
        return _get_position(schema.get_child("properties").get_child(name)) in self._positions


def _get_position(node: DocumentNode) -> SchemaPosition:
    return node.document, node.pointer
