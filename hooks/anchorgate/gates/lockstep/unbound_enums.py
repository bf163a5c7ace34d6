"""The `unbound-enum` rule: a change adds an enum with no binding to a spec that has bindings."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from anchorgate.core.findings import Finding, Location
from anchorgate.core.messages import format_value
from anchorgate.gates.lockstep import rules
from anchorgate.gates.lockstep.compare import to_hashable
from anchorgate.gates.lockstep.inline_bindings import BINDING_KEY
from anchorgate.gates.lockstep.spec_enums import collect_names, find_enum_nodes
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

HINT = f"run `anchorgate lockstep --suggest --write`, or add {BINDING_KEY}"


class BaseSpec(NamedTuple):
    spec: Spec
    new_paths: Mapping[str, str]  # The current path of each renamed file.


def check_unbound_enums(
    spec: Spec, bound_nodes: list[DocumentNode], base_specs: Iterable[BaseSpec]
) -> Iterator[Finding]:
    """Report each enum of `spec` that is in none of `base_specs` and that no binding selects."""
    bound_ids = {id(node.value) for node in bound_nodes}
    nodes = find_enum_nodes(spec)
    unbound_nodes = [node for node in nodes if id(node.value["enum"]) not in bound_ids and _can_be_bound(node)]
    if not unbound_nodes:
        return
    for base_spec in base_specs:
        if not all(document.is_parsed for document in base_spec.spec.documents.values()):
            return  # The old enums are unknown.
        added_ids = set(map(id, _find_added_enums(nodes, base_spec)))
        unbound_nodes = [node for node in unbound_nodes if id(node) in added_ids]
    if not unbound_nodes:
        return
    bound_locations = {_locate_first_item(node) for node in bound_nodes if isinstance(node.value, list) and node.value}
    for node in unbound_nodes:
        if _locate_first_item(node.get_child("enum")) in bound_locations:
            continue
        label = " ".join(["new enum", *map(format_value, collect_names(node)[:1])])
        yield rules.UNBOUND_ENUM.create_finding(f"{label} has no binding", node.get_location("enum"), hint=HINT)


def _locate_first_item(enum: DocumentNode) -> Location:
    """Return a location that a list has in common with its YAML aliases, so that one binding covers them all."""
    return enum.get_location(0)


def _can_be_bound(node: DocumentNode) -> bool:
    values = node.value["enum"]
    is_boolean = all(isinstance(value, bool | None) for value in values)
    return BINDING_KEY not in node.value and len(_get_value_keys(node)) > 1 and not is_boolean


def _find_added_enums(nodes: list[DocumentNode], base_spec: BaseSpec) -> list[DocumentNode]:
    """Return the `nodes` that correspond to no old enum: by position or, for a moved or renamed one, by values."""

    def get_old_position(node: DocumentNode) -> Hashable:
        return base_spec.new_paths.get(node.document.path, node.document.path), _get_position(node)

    def get_new_position(node: DocumentNode) -> Hashable:
        return node.document.path, _get_position(node)

    old_nodes = find_enum_nodes(base_spec.spec)
    added_nodes = _subtract_nodes(nodes, get_new_position, map(get_old_position, old_nodes))
    removed_nodes = _subtract_nodes(old_nodes, get_old_position, map(get_new_position, nodes))
    return _subtract_nodes(added_nodes, _get_value_keys, map(_get_value_keys, removed_nodes))


def _subtract_nodes(
    nodes: list[DocumentNode], get_key: Callable[[DocumentNode], Hashable], keys: Iterable[Hashable]
) -> list[DocumentNode]:
    """Return `nodes` without one node for each of `keys`."""
    counts = Counter(keys)
    remaining_nodes = []
    for node in nodes:
        key = get_key(node)
        counts[key] -= 1
        if counts[key] < 0:
            remaining_nodes.append(node)
    return remaining_nodes


def _get_position(node: DocumentNode) -> Hashable:
    """Identify `node` by keys and names. An index changes when a parameter is inserted before it."""
    return tuple(key for key in node.pointer if isinstance(key, str)), tuple(collect_names(node))


def _get_value_keys(node: DocumentNode) -> frozenset[object]:
    return frozenset(to_hashable(value) for value in node.value["enum"] if not isinstance(value, dict | list | None))
