"""The targets of a spec: its enums and its operationIds, each with the names that help to identify its source."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, reduce
from itertools import chain
from operator import getitem
from typing import NamedTuple

from anchorgate.core.findings import Location
from anchorgate.gates.lockstep.compare import to_hashable
from anchorgate.gates.lockstep.spec_enums import collect_names, find_enum_nodes
from anchorgate.gates.lockstep.spec_values import WILDCARD, read_spec_values
from anchorgate.gates.lockstep.suggest.names import SpecNames, create_spec_names, get_file_stem
from anchorgate.gates.lockstep.suggest.terms import normalize_value
from anchorgate.gates.lockstep.value_set import BindingError, ValueSet
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentLoader, DocumentNode, get_root_node
from anchorgate.parsers.openapi.spec import Spec

OPERATION_IDS_POINTER = "/paths/*/*/operationId"
PATH_PARAMETER = re.compile(r"\{[^{}]*\}")
UNION_KEYWORDS = (("oneOf",), ("anyOf",))  # As slices of a pointer.
MIN_DISTINCTIVE_COUNT = 6  # So many shared values are not a coincidence.
MAX_CONTEXT_OPERATION_COUNT = 5
MAX_VISITED_NODE_COUNT = 500  # Per target. It keeps the cost linear when schemas refer to each other.

NodeAddress = tuple[str, Pointer]  # A document's path and a pointer into it.


class Operation(NamedTuple):
    id: str
    path: str  # The URL template.


class Usage(NamedTuple):
    operations: list[Operation]
    is_in_response: bool


class ReferenceIndex:
    """A reverse index of the references in `spec`."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self._referrers: dict[NodeAddress, list[DocumentNode]] = defaultdict(list)
        for reference in spec.references:
            if isinstance(reference.target, DocumentNode):
                self._referrers[get_address(reference.target)].append(reference.parent)
        self._operations: dict[NodeAddress, list[Operation]] = defaultdict(list)
        for node in spec.objects["operation"]:
            document_path, pointer = get_address(node)
            operation = Operation(str(node.value.get("operationId", "")), "".join(map(str, pointer[-2:-1])))
            self._operations[document_path, pointer].append(operation)
            self._operations[document_path, (*pointer[:-1], "parameters")].append(operation)

    def get_referrers(self, node: DocumentNode) -> list[DocumentNode]:
        """Return the objects whose `$ref` resolves to `node`."""
        return self._referrers.get(get_address(node), [])

    def find_usage(self, node: DocumentNode) -> Usage:
        """Return how operations use `node`, directly or through references. Nearer operations come first."""
        operations: dict[Operation, None] = {}
        is_in_response = False
        visited_addresses: set[NodeAddress] = set()
        queue = deque([node])
        while queue and len(visited_addresses) < MAX_VISITED_NODE_COUNT:
            document_path, pointer = get_address(queue.popleft())
            is_in_response |= "responses" in pointer
            for length in range(len(pointer) + 1):
                ancestor_address = (document_path, pointer[:length])
                if ancestor_address in visited_addresses:
                    continue
                visited_addresses.add(ancestor_address)
                operations.update(dict.fromkeys(self._operations.get(ancestor_address, ())))
                queue += self._referrers.get(ancestor_address, [])[:MAX_VISITED_NODE_COUNT]
        return Usage(list(operations), is_in_response)


class Target:
    """The enum of `node` or, if `is_registry`, all the operationIds of a spec."""

    has_fields = False

    def __init__(self, references: ReferenceIndex, node: DocumentNode, pointer: str, value_set: ValueSet) -> None:
        self._references = references
        self.spec_path = references.spec.root.document.path
        self.node = node
        self.pointer = pointer
        self.is_registry = pointer == OPERATION_IDS_POINTER
        self.value_set = value_set
        self.address = get_address(value_set.nodes[0])
        self.values = [item.value for item in value_set.items if item.value is not None]
        self.value_keys = frozenset(map(to_hashable, self.values))
        self.normalized_values = frozenset(map(normalize_value, self.values))

    @property
    def is_named_schema(self) -> bool:
        pointer = self.node.pointer
        if pointer[-2:-1] in UNION_KEYWORDS:
            pointer = pointer[:-2]
        return not self.is_registry and pointer[-2:-1] in ((), ("schemas",), ("definitions",), ("$defs",))

    def get_location(self) -> Location:
        if self.is_registry:
            return self.node.get_location("paths")
        return self.node.get_location("enum")

    @cached_property
    def names(self) -> list[str]:
        """The target's name, then the names of its ancestors."""
        return collect_names(self.node)

    @cached_property
    def alternative_tags(self) -> set[object]:
        """If the enum is a branch of a `oneOf`, the only property of each other branch: a variant that has data."""
        pointer = self.node.pointer
        if pointer[-2:-1] not in UNION_KEYWORDS:
            return set()
        branches = reduce(getitem, pointer[:-1], self.node.document.data)
        property_maps = (branch.get("properties") for branch in branches if isinstance(branch, dict))
        return {name for names in property_maps if isinstance(names, dict) and len(names) == 1 for name in names}

    @cached_property
    def usage(self) -> Usage:
        return self._references.find_usage(self.node)

    @cached_property
    def spec_names(self) -> SpecNames:
        referrer_names = (collect_names(referrer)[:1] for referrer in self._references.get_referrers(self.node))
        aliases = [*self.names[:1], *chain.from_iterable(referrer_names)]
        parents = self.names[1:]
        operations = self.usage.operations[:MAX_CONTEXT_OPERATION_COUNT]
        context = [f"{operation.id} {PATH_PARAMETER.sub('', operation.path)}" for operation in operations]
        if self.node.document.path != self.spec_path:
            context.append(get_file_stem(self.node.document.path))
        return create_spec_names(aliases, parents, context)


def iter_targets(spec: Spec, load_document: DocumentLoader) -> Iterator[Target]:
    """Yield the targets of `spec` that have at least two readable values."""
    if not spec.version:
        return
    references = ReferenceIndex(spec)
    enum_pointers = [(node, _build_stable_pointer(node, load_document)) for node in find_enum_nodes(spec)]
    for node, pointer in [(spec.root, OPERATION_IDS_POINTER), *enum_pointers]:
        try:
            value_set = read_spec_values(get_root_node(node.document), pointer, load_document)
        except BindingError:
            continue
        target = Target(references, node, pointer, value_set)
        if len(target.value_keys) > 1 and not all(isinstance(value, bool) for value in target.values):
            yield target


def get_address(node: DocumentNode) -> NodeAddress:
    return node.document.path, node.pointer


def _build_stable_pointer(node: DocumentNode, load_document: DocumentLoader) -> str:
    """Return the pointer to the enum of `node`, with `*` for a parameter's index if that matches no other enum.

    An index changes when another parameter is inserted before it.
    """
    keys = (*node.pointer, "enum")
    wildcard_keys = list(keys)
    for index in range(1, len(keys)):
        if keys[index - 1] == "parameters" and type(keys[index]) is int:
            wildcard_keys[index] = WILDCARD
    exact_pointer = serialize_pointer(keys)
    wildcard_pointer = serialize_pointer(tuple(wildcard_keys))
    if wildcard_pointer == exact_pointer:
        return exact_pointer
    with suppress(BindingError):
        if len(read_spec_values(get_root_node(node.document), wildcard_pointer, load_document).nodes) <= 1:
            return wildcard_pointer
    return exact_pointer


def serialize_pointer(pointer: Pointer) -> str:
    return "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in pointer)
