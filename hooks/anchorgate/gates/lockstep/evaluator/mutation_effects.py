"""A mutation, and the parts of a value that it makes unknown."""

from collections import defaultdict
from typing import Literal, NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.values import Collection, Entry, Unknown, Value, create_mapping

ANY_KEY = object()  # An index that is not a constant.
MUTATION_REASON = "modifies it after its declaration"

MutationKind = Literal[
    "replace",  # x = …
    "augment",  # x += …
    "alter",  # Object.assign(x, …), or del x[key]
    "method",  # x.add(…), unless `add` is a member of x
]


class Mutation(NamedTuple):
    keys: tuple[object, ...]  # The path from the declared value to the mutated value.
    kind: MutationKind
    node: Node

    @property
    def is_assignment(self) -> bool:
        return self.kind in ("replace", "augment")

    @property
    def replaces_whole_value(self) -> bool:
        return self.kind == "replace" and not self.keys

    def to_unknown(self) -> Unknown:
        return Unknown(self.node, MUTATION_REASON)


def apply_mutations(value: Value, mutations: list[Mutation]) -> Value:
    """Return `value` with everything that `mutations` can affect replaced by `Unknown`."""
    if not mutations:
        return value
    if isinstance(value, Collection):
        return _apply_collection_mutations(value, mutations)
    for mutation in mutations:
        if mutation.is_assignment and not mutation.keys:
            return mutation.to_unknown()
    return value


def _apply_collection_mutations(collection: Collection, mutations: list[Mutation]) -> Value:
    mutations_by_key: dict[object, list[Mutation]] = defaultdict(list)
    nested_mutation = None  # Has an unknown key, so it may affect any nested collection.
    later_addition = collection.later_addition
    for mutation in mutations:
        if not mutation.keys:
            is_member_call = mutation.kind == "method" and collection.kind == "object" and collection.entries
            if not is_member_call:
                return mutation.to_unknown()
            continue
        key, nested_keys = mutation.keys[0], mutation.keys[1:]
        if key in collection.entries_by_key:
            mutations_by_key[key].append(mutation._replace(keys=nested_keys))
        elif nested_keys or not mutation.is_assignment:
            nested_mutation = mutation.to_unknown()
        elif key is ANY_KEY or collection.kind == "list":
            return mutation.to_unknown()
        else:
            later_addition = mutation.to_unknown()
    entries = []
    for entry in collection.entries:
        if nested_mutation and isinstance(entry.value, Collection):
            entries.append(Entry(entry.key, nested_mutation))
        elif entry.key is None:
            entries.append(entry)
        else:
            entries.append(Entry(entry.key, apply_mutations(entry.value, mutations_by_key[entry.key.value])))
    if collection.kind == "list":
        return collection._replace(entries=tuple(entries))
    return create_mapping(collection.kind, entries)._replace(later_addition=later_addition)
