"""Computes the new values of each drifting enum."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from anchorgate.core.messages import format_value, join_words
from anchorgate.gates.lockstep.compare import find_differences, to_hashable
from anchorgate.gates.lockstep.fix.aliases import AliasIndex
from anchorgate.gates.lockstep.inline_bindings import BINDING_KEY
from anchorgate.gates.lockstep.value_set import Comparison, LocatedValue
from anchorgate.parsers.data.pointers import format_pointer, get_value_at
from anchorgate.parsers.data.references import DocumentNode

MAX_LISTED_VALUE_COUNT = 8


class FileSpan(NamedTuple):
    """Identifies a list. YAML aliases and symlinks can give it several pointers and paths, but only one span."""

    real_path: str
    offsets: tuple[int, int]


class FixError(Exception):
    """An enum cannot be fixed. The message gives the reason."""


class EnumEdit(NamedTuple):
    """The values to remove from and to add to the list `enum`."""

    enum: DocumentNode
    removed: list[object]
    added: list[object]

    @property
    def insertion_index(self) -> int:
        """The index after the last non-null value. Appending preserves the existing ordinals and a trailing null."""
        values = self.enum.value
        return max((index + 1 for index, value in enumerate(values) if value is not None), default=len(values))

    @property
    def removed_indexes(self) -> set[int]:
        removed_keys = set(map(to_hashable, self.removed))
        return {index for index, value in enumerate(self.enum.value) if to_hashable(value) in removed_keys}

    @property
    def new_values(self) -> list[object]:
        """The list after the edit."""
        removed_keys = set(map(to_hashable, self.removed))
        values, index = self.enum.value, self.insertion_index
        leading_values = [value for value in values[:index] if to_hashable(value) not in removed_keys]
        return [*leading_values, *self.added, *values[index:]]

    @property
    def schema(self) -> dict[str, Any]:
        """The mapping that contains the list, or an empty mapping if the parent is not one."""
        parent = get_value_at(self.enum.document.data, self.enum.pointer[:-1])
        if isinstance(parent, dict):
            return parent
        return {}

    @property
    def summary(self) -> str:
        clauses = []
        if self.added:
            clauses.append(f"added {_format_values(self.added)}")
        if self.removed:
            clauses.append(f"removed {_format_values(self.removed)}")
        schema = self.schema
        if "default" in schema and schema["default"] in self.removed:
            clauses.append(f"update its default, {format_value(schema['default'])}, which is no longer in the enum")
        return "; ".join(clauses)


class EditPlanner:
    """Plans edits that satisfy all of `comparisons`, for the enums of `drifting_comparisons`."""

    def __init__(
        self, comparisons: list[Comparison], drifting_comparisons: list[Comparison], get_real_path: Callable[[str], str]
    ) -> None:
        self._get_real_path = get_real_path
        self._drifting_list_ids = {
            id(node.value)
            for comparison in drifting_comparisons
            for node in comparison.spec.nodes
            if isinstance(node.value, list)
        }
        self._alias_index = AliasIndex()
        self._comparisons_by_span: dict[FileSpan, list[Comparison]] = defaultdict(list)
        # Computing a span is slow, so a list stays here until an enum with the same `repr` is planned.
        self._unlocated_lists: dict[str, list[tuple[DocumentNode, Comparison]]] = defaultdict(list)
        for comparison in comparisons:
            for node in comparison.spec.nodes:
                if isinstance(node.value, list):
                    self._unlocated_lists[repr(node.value)].append((node, comparison))

    def get_file_span(self, enum: DocumentNode) -> FileSpan:
        return FileSpan(self._get_real_path(enum.document.path), enum.document.get_span(enum.pointer))

    def plan_edit(self, drifting_comparison: Comparison) -> EnumEdit:
        """Return the edit that satisfies every binding to the enum of `drifting_comparison`, or raise `FixError`."""
        nodes = drifting_comparison.spec.nodes
        enum = nodes[0]
        if len(nodes) > 1 or not isinstance(enum.value, list):
            raise FixError(f"{drifting_comparison.binding.pointer} is not one list of values")
        comparisons = self._find_comparisons(enum)
        extra_items: list[LocatedValue] = []
        missing_items: list[LocatedValue] = []
        for comparison in comparisons:
            if any(id(node.value) in self._drifting_list_ids for node in comparison.source.nodes):
                raise FixError(f"its source, {comparison.source.name}, is itself a drifting enum")
            if len(comparison.spec.nodes) == 1:
                only_in_spec, only_in_source = find_differences(comparison)
                extra_items += only_in_spec
                missing_items += only_in_source
        edit = EnumEdit(enum, _deduplicate_values(extra_items), _deduplicate_values(missing_items))
        _validate_edit(edit, comparisons)
        self._require_same_source(edit, comparisons, drifting_comparison)
        return edit

    def _require_same_source(self, edit: EnumEdit, comparisons: list[Comparison], drifting: Comparison) -> None:
        """Raise `FixError` if a YAML alias shares the list with a schema that is not bound to the same source."""
        document = edit.enum.document
        pointers = self._alias_index.find_sharing_pointers(edit.enum)
        if not pointers:
            return
        source_location = drifting.source.get_location()
        same_source_sides = (spec for _, spec, source in comparisons if source.get_location() == source_location)
        bound_pointers = {node.pointer for spec in same_source_sides for node in spec.nodes}
        inline_binding = edit.schema.get(BINDING_KEY)
        for pointer in pointers:
            schema = get_value_at(document.data, pointer[:-1])
            has_same_inline_binding = (
                inline_binding and isinstance(schema, dict) and schema.get(BINDING_KEY) == inline_binding
            )
            is_extension = any(str(key).startswith("x-") for key in pointer)  # It only holds the anchor.
            if pointer not in bound_pointers and not has_same_inline_binding and not is_extension:
                raise FixError(
                    f"a YAML alias shares the list with {format_pointer(pointer)}, which is not bound to "
                    f"{drifting.source.name}; bind that too, or give it its own list"
                )

    def _find_comparisons(self, enum: DocumentNode) -> list[Comparison]:
        """Return the comparisons whose spec side includes `enum`, by any path or pointer."""
        for node, comparison in self._unlocated_lists.pop(repr(enum.value), ()):
            self._comparisons_by_span[self.get_file_span(node)].append(comparison)
        return self._comparisons_by_span[self.get_file_span(enum)]


def _validate_edit(edit: EnumEdit, comparisons: list[Comparison]) -> None:
    """Raise `FixError` if `edit` violates one of `comparisons`, empties the enum or misaligns a parallel list."""
    enum, new_values = edit.enum, edit.new_values
    for comparison in comparisons:
        if conflicts := _find_conflicts(comparison, enum, new_values):
            source_names = dict.fromkeys(source.name for _, _, source in comparisons)
            raise FixError(
                f"its bindings, to {join_words(source_names, 'and')}, disagree about {format_value(conflicts[0])}"
            )
    if all(value is None for value in new_values):
        raise FixError("the enum would be empty")
    for key, sibling in edit.schema.items():
        is_parallel_list = isinstance(sibling, list) and len(sibling) == len(enum.value)
        if is_parallel_list and key != enum.pointer[-1] and "enum" in key.lower():
            raise FixError(f"{key} has one entry per value and would no longer match; edit both lists")


def _find_conflicts(comparison: Comparison, enum: DocumentNode, new_values: list[object]) -> list[object]:
    """Return the values that would drift in `comparison` because `enum` is replaced by `new_values`."""
    spec = comparison.spec
    value_lists = [_to_list(node.value) for node in spec.nodes]
    value_lists[value_lists.index(enum.value)] = new_values
    new_items = [LocatedValue(value, spec.get_location) for values in value_lists for value in values]
    drifting_values = _list_drifting_values(comparison._replace(spec=spec._replace(items=new_items)))
    if len(spec.nodes) == 1:
        return drifting_values
    # A binding to several nodes is not fixed, so its existing drift is not a conflict.
    preexisting_keys = set(map(to_hashable, _list_drifting_values(comparison)))
    return [value for value in drifting_values if to_hashable(value) not in preexisting_keys]


def _list_drifting_values(comparison: Comparison) -> list[object]:
    only_in_spec, only_in_source = find_differences(comparison)
    return _deduplicate_values(only_in_spec + only_in_source)


def _deduplicate_values(items: Iterable[LocatedValue]) -> list[object]:
    return list({to_hashable(item.value): item.value for item in items}.values())


def _to_list(value: object) -> list[object]:
    if isinstance(value, list):
        return value
    return [value]


def _format_values(values: list[object]) -> str:
    """Return at most `MAX_LISTED_VALUE_COUNT` of `values`, followed by the count of the others."""
    words = [format_value(value) for value in values[:MAX_LISTED_VALUE_COUNT]]
    if len(values) > MAX_LISTED_VALUE_COUNT:
        words.append(f"{len(values) - MAX_LISTED_VALUE_COUNT:,} more")
    return join_words(words, "and")
