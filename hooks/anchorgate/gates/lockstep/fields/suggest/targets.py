"""The named object schemas and the operations of a spec."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

from anchorgate.core.findings import Location
from anchorgate.gates.lockstep.fields.spec_fields import SpecFields, read_spec_fields
from anchorgate.gates.lockstep.spec_enums import collect_names
from anchorgate.gates.lockstep.suggest.targets import ReferenceIndex, Target, serialize_pointer
from anchorgate.gates.lockstep.value_set import BindingError
from anchorgate.parsers.data.references import DocumentLoader, DocumentNode, get_root_node
from anchorgate.parsers.openapi.directions import Uses, collect_uses
from anchorgate.parsers.openapi.spec import Spec

SCHEMA_MAP_KEYS = ((), ("schemas",), ("definitions",), ("$defs",))

_collect_uses = lru_cache(maxsize=16)(collect_uses)


class FieldTarget(Target):
    """A schema or an operation. Its `values` are the names of its properties or inputs."""

    has_fields = True

    def __init__(self, references: ReferenceIndex, node: DocumentNode, pointer: str, fields: SpecFields) -> None:
        super().__init__(references, node, pointer, fields.value_set)
        self.fields = fields

    def get_uses(self) -> Uses:
        return _collect_uses(self._references.spec)

    def get_location(self) -> Location:
        return self.node.get_location()

    @cached_property
    def names(self) -> list[str]:
        if self.fields.is_operation:
            return [self.node.value["operationId"]]
        return collect_names(self.node)[:1]


def iter_field_targets(spec: Spec, load_document: DocumentLoader) -> Iterator[FieldTarget]:
    """Yield the targets of `spec` that have a name and at least one property or input."""
    if not spec.version:
        return
    references = ReferenceIndex(spec)
    pointers = {}
    for keyword in ("allOf", "properties"):
        for node in spec.get_schemas_with(keyword):
            if node.pointer[-2:-1] in SCHEMA_MAP_KEYS:
                pointers[id(node.value)] = node, node.pointer or (keyword,)
    for node in spec.objects["operation"]:
        if node.pointer and isinstance(node.value.get("operationId"), str):
            pointers[id(node.value)] = node, node.pointer
    for node, keys in pointers.values():
        pointer = serialize_pointer(keys)
        with suppress(BindingError):
            fields = read_spec_fields(get_root_node(node.document), pointer, load_document)
            target = FieldTarget(references, node, pointer, fields)
            if target.values and target.names:
                yield target
