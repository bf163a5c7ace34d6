"""The `[[lockstep]]` tables."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from anchorgate.config.model import Config, Scalar, Table, subtract_items, to_keyword_arguments
from anchorgate.core.messages import format_value

# A binding moves with the code. It still exists if it keeps one whole side, or its pointer and its selector.
MIN_SUCCESSOR_SIMILARITY = 2


class UnionEntry(NamedTuple):
    source: str | None = None
    symbol: str | None = None


class Binding(NamedTuple):
    """One `[[lockstep]]` table. The field names are config keys, and the paths are as the user wrote them."""

    spec: str
    pointer: str
    source: str
    symbol: str | None = None
    within: str | None = None
    tested: str | None = None
    query: str | None = None
    source_pointer: str | None = None
    take: str = "values"
    case: str | None = None
    relation: str = "equal"
    ignore: tuple[Scalar, ...] = ()
    union: tuple[UnionEntry, ...] = ()

    def list_union_members(self) -> list["Binding"]:
        """Return one binding for each source: this binding's own, and those in `union`."""
        members = [self]
        for source, symbol in self.union:
            member = self._replace(source=source or self.source)
            if symbol is not None:
                member = member._replace(symbol=symbol, within=None, tested=None, query=None, source_pointer=None)
            members.append(member)
        return members


def parse_bindings(config: Config) -> tuple[Binding, ...]:
    return tuple(map(_parse_binding, config.tables.get("lockstep", ())))


def _parse_binding(table: Table) -> Binding:
    union = tuple(UnionEntry(**entry) for entry in table.get("union", ()))
    return Binding(**to_keyword_arguments(table))._replace(union=union)


def find_weakenings(old: Config, new: Config) -> Iterator[str]:
    """Yield each binding that is removed, loosened or given more `ignore` values."""
    old_bindings, new_bindings = parse_bindings(old), parse_bindings(new)
    unmatched_bindings = subtract_items(new_bindings, old_bindings)
    for binding in subtract_items(old_bindings, new_bindings):
        name = f"{binding.spec}#{binding.pointer.lstrip('#')}"
        successor = max(unmatched_bindings, key=partial(_compute_similarity, binding), default=None)
        if successor is None or _compute_similarity(binding, successor) < MIN_SUCCESSOR_SIMILARITY:
            yield f"removes the binding between {name} and {binding.source}"
            continue
        unmatched_bindings.remove(successor)
        if successor.relation not in (binding.relation, "equal"):
            yield f"loosens the binding of {name} to {successor.relation}"
        if len(successor.union) < len(binding.union):
            yield f"removes a source from the union of {name}"
        if len(successor.union) > len(binding.union) and successor.relation == "spec-in-source":
            yield f"adds a source to the union of {name}, which the spec need not cover"
        for value in subtract_items(successor.ignore, binding.ignore):
            yield f"makes the binding of {name} ignore {format_value(value)}"


def _compute_similarity(old: Binding, new: Binding) -> int:
    """Count what two bindings share: the pointer, the selector, the whole spec side and the whole source side."""
    has_same_pointer = old.pointer == new.pointer
    has_same_selector = _get_selector(old) == _get_selector(new)
    has_same_spec_side = has_same_pointer and old.spec == new.spec
    has_same_source_side = has_same_selector and old.source == new.source
    return [has_same_pointer, has_same_selector, has_same_spec_side, has_same_source_side].count(True)


def _get_selector(binding: Binding) -> tuple[str | None, ...]:
    return binding.symbol, binding.within, binding.tested, binding.query, binding.source_pointer
