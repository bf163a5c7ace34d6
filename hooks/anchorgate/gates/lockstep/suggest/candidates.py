"""Evaluates the declarations and comparisons around a site with the gate's evaluator."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.core.errors import CannotCheck
from anchorgate.gates.lockstep import rules
from anchorgate.gates.lockstep.config import Binding
from anchorgate.gates.lockstep.evaluator.repository import Repository
from anchorgate.gates.lockstep.selectors import read_source_values
from anchorgate.gates.lockstep.suggest.candidate_selectors import (
    CandidateSelector,
    NamedAncestor,
    build_name_pattern,
    find_named_ancestors,
    find_outermost_function,
    is_test_code,
    iter_field_selectors,
    iter_symbol_selectors,
    iter_tested_selectors,
)
from anchorgate.gates.lockstep.suggest.names import SourceNames, create_source_names
from anchorgate.gates.lockstep.suggest.prefilter import MAX_ENUM_BYTES, MIN_SHARED_RATIO, Site
from anchorgate.gates.lockstep.suggest.terms import normalize_value
from anchorgate.gates.lockstep.value_set import BindingError, LocatedValue, ValueSet
from anchorgate.parsers.source.source_file import SourceFile

MAX_SYMBOL_DISTANCE = 3  # In named ancestors above a value.
MAX_USE_COUNT = 12  # Per constant.
MAX_ATTRIBUTE_BYTES = 500
SERDE_DERIVE = re.compile(rb"derive\([^)]*(?:Serialize|Deserialize)[^{};]*$")
ENUM_MEMBERS_END = re.compile(rb";[ \t]*\n")
TYPE_DECLARATION_TYPE = re.compile(r"enum|class|type_alias|type_spec|const_spec|^call$")


class SourceCandidate(NamedTuple):
    binding: Binding  # `source` is absolute; `spec` and `pointer` are empty.
    value_sets: dict[str, ValueSet]  # By `take`. It has only those that are readable.
    source: SourceFile
    names: SourceNames
    is_type: bool  # An enum or another type, as opposed to a constant or a comparison.
    is_implicit: bool  # Its values are only the names of its members, which code elsewhere may respell.
    is_function: bool = False  # Its values are what it returns.
    is_enum_field: bool = False  # A constructor argument of each member: its serialized value, or only a label.
    is_enum_subset: bool = False  # A name pattern selects some members of an enum.
    spans_functions: bool = False  # Its tests are not all in one anonymous function.
    is_readable: bool = True  # If not, it has the spec's values as literals, and `value_sets` assumes no others.

    @property
    def is_local(self) -> bool:
        return bool(self.binding.within or self.binding.tested)


class CandidateFinder:
    """Searches one source file outward from the nodes at a site, and caches the results.

    `spec_values` decides what the source does not specify, such as whether a member is sent as a name or a number.
    """

    def __init__(self, source: SourceFile, repository: Repository, spec_values: list[object]) -> None:
        self._repository = repository
        self._original_source = source
        self._source = repository.get_evaluator(source).source
        self._spec_values = spec_values
        self._candidates_by_offsets: dict[tuple[int, ...], list[SourceCandidate]] = {}
        self._candidates_by_selector: dict[CandidateSelector, SourceCandidate | None] = {}

    def find_candidates(self, site: Site) -> list[SourceCandidate]:
        """Return the candidates around `site`. A candidate may occur more than once."""
        if site.offsets not in self._candidates_by_offsets:
            self._candidates_by_offsets[site.offsets] = list(self._iter_candidates(site))
        return self._candidates_by_offsets[site.offsets]

    def _iter_candidates(self, site: Site) -> Iterator[SourceCandidate]:
        nodes = [self._source.find_node_at(offset, offset + 1) for offset in site.offsets]
        nodes = [node for node in nodes if "comment" not in node.type]
        # A value at either end of the site may belong to a neighboring declaration, so start in the middle.
        middle = len(nodes) // 2
        for node in nodes[max(middle - 1, 0) : middle + 1]:
            ancestors = find_named_ancestors(self._source, self._source.require_safe_depth(node))
            candidates = list(self._iter_enclosing_candidates(node, ancestors))
            yield from candidates
            is_constant = candidates and candidates[0].binding.symbol and _count_values(candidates[0]) == 1
            # A class may be an enum, or contain these constants among many others.
            value_counts = (_count_values(candidate) for candidate in candidates if candidate.is_readable)
            is_member = any(1 < value_count <= 2 * len(nodes) for value_count in value_counts)
            if is_constant and not is_member:
                yield from self._find_constant_group(nodes, ancestors)
                yield from self._iter_constant_uses(ancestors[0].name)

    def _find_constant_group(self, nodes: list[Node], ancestors: list[NamedAncestor]) -> list[SourceCandidate]:
        """Return the candidate for the constants at `nodes` if their names share a prefix or a suffix."""
        constant, *outer_ancestors = ancestors
        declarations = (find_named_ancestors(self._source, node)[:1] for node in nodes)
        names = [other.name for other in chain.from_iterable(declarations) if other.node.type == constant.node.type]
        pattern = build_name_pattern(names)
        if pattern is None:
            return []
        group_ancestors = [constant._replace(name=pattern), *outer_ancestors]
        return self._evaluate_first(
            iter_symbol_selectors(self._source, group_ancestors), constant.node, group_ancestors
        )

    def _iter_constant_uses(self, name: str) -> Iterator[SourceCandidate]:
        """Yield the lists, functions and comparisons that refer to the constant `name`."""
        for use in islice(self._source.find_occurrences(name), MAX_USE_COUNT):
            yield from self._iter_enclosing_candidates(use, find_named_ancestors(self._source, use))

    def _iter_enclosing_candidates(self, node: Node, ancestors: list[NamedAncestor]) -> Iterator[SourceCandidate]:
        if is_test_code(self._source, ancestors):
            return
        for start in range(min(len(ancestors), MAX_SYMBOL_DISTANCE)):
            selectors = iter_symbol_selectors(self._source, ancestors[start:])
            candidates = self._evaluate_first(selectors, ancestors[start].node, ancestors[start:])
            if not any(map(self._has_spec_value, candidates)):
                candidates = self._find_unreadable_declaration(ancestors[start:]) or candidates
            yield from candidates
            if ancestors[start].is_function or any(_count_values(candidate) > 1 for candidate in candidates):
                break
        for field_selectors in iter_field_selectors(self._source, ancestors):
            enum_names = create_source_names([ancestor.name for ancestor in ancestors[1:]], self._source.path)
            for candidate in self._evaluate_first(field_selectors, ancestors[1].node, ancestors[1:]):
                yield candidate._replace(names=enum_names, is_enum_field=True)
        for tested_selectors in iter_tested_selectors(self._source, node, ancestors):
            yield from self._evaluate_first(tested_selectors, node, ancestors)

    def _has_spec_value(self, candidate: SourceCandidate) -> bool:
        values = (item.value for value_set in candidate.value_sets.values() for item in value_set.items)
        return not set(map(normalize_value, self._spec_values)).isdisjoint(map(normalize_value, values))

    def _find_unreadable_declaration(self, ancestors: list[NamedAncestor]) -> list[SourceCandidate]:
        """Return a candidate for `ancestors[0]` if it lists the spec's values, but is computed or mutated."""
        is_instance_field = len(ancestors) > 1 and ancestors[0].name[0].islower()
        if is_instance_field or any(ancestor.is_function for ancestor in ancestors):
            return []
        node = ancestors[0].node
        text = self._source.content[node.start_byte : min(node.end_byte, node.start_byte + MAX_ENUM_BYTES)]
        if sum(_has_literal(text, value) for value in self._spec_values) < MIN_SHARED_RATIO * len(self._spec_values):
            return []
        selector = next(iter_symbol_selectors(self._source, ancestors))
        binding = Binding("", "", self._source.path, **selector._asdict())
        if not _has_unreadable_values(binding, self._original_source, self._repository):
            return []
        get_location = partial(self._repository.get_location, node)
        items = [LocatedValue(value, get_location) for value in self._spec_values]
        value_sets = {"values": ValueSet(str(selector.symbol), items, get_location)}
        names = create_source_names([ancestor.name for ancestor in ancestors], self._source.path)
        is_type = _is_type_declaration(node)
        return [SourceCandidate(binding, value_sets, self._original_source, names, is_type, False, is_readable=False)]

    def _evaluate_first(
        self, selectors: Iterable[CandidateSelector], node: Node, ancestors: list[NamedAncestor]
    ) -> list[SourceCandidate]:
        """Return the candidate for the first of `selectors` that is readable, or an empty list."""
        for selector in selectors:
            if selector not in self._candidates_by_selector:
                self._candidates_by_selector[selector] = self._evaluate_selector(selector, node, ancestors)
            if candidate := self._candidates_by_selector[selector]:
                return [candidate]
        return []

    def _evaluate_selector(
        self, selector: CandidateSelector, node: Node, ancestors: list[NamedAncestor]
    ) -> SourceCandidate | None:
        binding = Binding("", "", self._source.path, **selector._asdict())
        value_sets = {}
        for take in ("values", "names", "keys") if selector.symbol else ("values",):
            if value_set := read_values(
                binding._replace(take=take), self._original_source, self._repository, self._spec_values
            ):
                value_sets[take] = value_set
        # For a map that is not a type, `names` only repeats `keys`.
        if not _is_type_declaration(node) and _is_map(value_sets):
            value_sets.pop("names", None)
        if not value_sets:
            return None
        is_name_pattern = "*" in (selector.symbol or "")
        selector_names = re.findall(r"[\w*]+", selector.symbol or selector.tested or "")
        names = [*reversed(selector_names), *(ancestor.name for ancestor in ancestors)]
        return SourceCandidate(
            binding,
            value_sets,
            self._original_source,
            create_source_names(names, self._source.path),
            is_type=not (selector.within or selector.tested or is_name_pattern) and _is_type_declaration(node),
            is_implicit=_has_implicit_values(self._source, node, value_sets),
            is_function=bool(selector.symbol) and ancestors[0].is_function,
            is_enum_subset=is_name_pattern and "enum" in node.type,
            spans_functions=_spans_functions(selector, node, value_sets),
        )


def read_values(
    binding: Binding, source: SourceFile, repository: Repository, spec_values: list[object]
) -> ValueSet | None:
    """Return the values that the gate reads for `binding`, or None if it would report an error."""
    try:
        return read_source_values(binding, repository.get_evaluator(source), spec_values)
    except BindingError:
        return None
    except (CannotCheck, RecursionError):
        repository.reset()
        return None


def _has_unreadable_values(binding: Binding, source: SourceFile, repository: Repository) -> bool:
    try:
        read_source_values(binding, repository.get_evaluator(source))
    except BindingError as error:
        return error.finding.rule == rules.UNREADABLE_VALUES.id
    except (CannotCheck, RecursionError):
        repository.reset()
    return False


def _spans_functions(selector: CandidateSelector, node: Node, value_sets: dict[str, ValueSet]) -> bool:
    """`within` cannot name an anonymous function, so `selector` also selects the tests in the file's other ones."""
    if selector.within or not selector.tested:
        return False
    function = find_outermost_function(node)
    if function is None:
        return False
    lines = range(function.start_point[0] + 1, function.end_point[0] + 2)
    return any(item.get_location().line not in lines for item in value_sets["values"].items)


def _has_literal(text: bytes, value: object) -> bool:
    return any(f"{quote}{value}{quote}".encode(errors="replace") in text for quote in "\"'")


def _is_type_declaration(node: Node) -> bool:
    return TYPE_DECLARATION_TYPE.search(node.type) is not None


def _is_map(value_sets: dict[str, ValueSet]) -> bool:
    return _list_values(value_sets, "names") == _list_values(value_sets, "keys") != _list_values(value_sets, "values")


def _has_implicit_values(source: SourceFile, node: Node, value_sets: dict[str, ValueSet]) -> bool:
    """Return whether no literal, serializer attribute or setting determines the values of the declaration `node`."""
    values = _list_values(value_sets, "values")
    if not values or values != _list_values(value_sets, "names") or value_sets["values"].related:
        return False
    start, end = node.byte_range
    if SERDE_DERIVE.search(source.content, max(start - MAX_ATTRIBUTE_BYTES, 0), start):
        return False
    text = source.content[start:end]
    if "enum" in node.type:  # Its methods may compare strings, but only its members declare them.
        text = ENUM_MEMBERS_END.split(text, maxsplit=1)[0]
    elif source.language.name not in ("java", "kotlin", "csharp"):  # There, a list may refer to an enum's members.
        return False
    return not _has_literal(text, values[0])


def _list_values(value_sets: dict[str, ValueSet], take: str) -> list[object]:
    if take not in value_sets:
        return []
    return [item.value for item in value_sets[take].items]


def _count_values(candidate: SourceCandidate) -> int:
    return max(len(value_set.items) for value_set in candidate.value_sets.values())
