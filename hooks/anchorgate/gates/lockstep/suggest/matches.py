"""Compares a candidate's values with a target's, under the `take` and `case` that give its serialized values."""

import re
from typing import NamedTuple

from anchorgate.gates.lockstep.case_conversion import convert_case
from anchorgate.gates.lockstep.compare import find_differences, to_hashable
from anchorgate.gates.lockstep.config import Binding
from anchorgate.gates.lockstep.suggest.candidates import SourceCandidate
from anchorgate.gates.lockstep.suggest.serializer_case import CaseRanker
from anchorgate.gates.lockstep.suggest.targets import Target
from anchorgate.gates.lockstep.suggest.terms import normalize_value
from anchorgate.gates.lockstep.value_set import Comparison, ValueSet

# Members that represent the absence of a value, in normalized form.
SENTINEL = re.compile(rb"|.*unspecified|unsupported|unrecognized|null(?:type|value)?|notset")


class Match(NamedTuple):
    """A candidate as the gate would read it for one target."""

    candidate: SourceCandidate
    binding: Binding
    value_set: ValueSet
    shared_values: list[object]  # The target's values that the source has, in any spelling.
    only_in_spec: list[object]
    only_in_source: list[object]
    is_spelling_unknown: bool = False  # No `case` gives the spelling of the spec, and no setting says which is used.

    @property
    def is_equal(self) -> bool:
        return not (self.only_in_spec or self.only_in_source)

    @property
    def similarity(self) -> float:
        """The share of all values that is on both sides, in any spelling."""
        differences = {normalize_value(value) for value in (*self.only_in_spec, *self.only_in_source)}
        shared_keys = set(map(normalize_value, self.shared_values))
        return len(shared_keys) / len(shared_keys | differences)


def match_candidate(target: Target, candidate: SourceCandidate, case_ranker: CaseRanker) -> Match | None:
    """Return the best reading of `candidate` for `target`, or None unless it is a list with one of its values."""
    take = _select_take(target, candidate)
    value_set = candidate.value_sets[take]
    if len(value_set.items) < 2 or not _count_shared_values(target, value_set):
        return None
    match = _compare_values(target, candidate, take)
    if match.is_equal or "names" not in candidate.value_sets:
        return match
    # A serializer setting decides how a response spells a member. A request is also read by the member's name.
    if value_set.related and not target.usage.is_in_response:
        return min(match, _compare_values(target, candidate, "names"), key=lambda match: len(match.only_in_spec))
    if take != "names" and not candidate.is_implicit:
        return match
    converted = (_compare_values(target, candidate, "names", case) for case in case_ranker.rank_cases(candidate.source))
    match = min(match, *converted, key=lambda match: len(match.only_in_spec))
    return match._replace(is_spelling_unknown=len(match.only_in_spec) + len(match.shared_values) > len(target.values))


def _select_take(target: Target, candidate: SourceCandidate) -> str:
    value_sets = candidate.value_sets
    shared_counts = {take: _count_shared_values(target, value_set) for take, value_set in value_sets.items()}
    if 2 * shared_counts.get("values", 0) < len(target.values):
        return max(shared_counts, key=shared_counts.__getitem__)
    # The values are the spec's, so member names must not hide a change to them. But a table may map the spec's
    # values to similar ones, such as column names.
    if "keys" in value_sets and "names" not in value_sets:
        keys = {to_hashable(item.value) for item in value_sets["keys"].items}
        if len(keys & target.value_keys) > shared_counts["values"]:
            return "keys"
    return "values"


def _count_shared_values(target: Target, value_set: ValueSet) -> int:
    return len(target.normalized_values & _normalize_values(value_set))


def _normalize_values(value_set: ValueSet) -> set[bytes]:
    return {normalize_value(item.value) for item in value_set.items if item.value is not None}


def _find_omitted_values(target: Target, source_values: list[object]) -> tuple[str, ...]:
    """Return the `source_values` that `target` omits on purpose: sentinels, aliases and those of its alternatives."""
    matched_values = {normalize_value(value) for value in source_values if to_hashable(value) in target.value_keys}
    return tuple(
        value
        for value in dict.fromkeys(value for value in source_values if isinstance(value, str))
        if to_hashable(value) not in target.value_keys
        if SENTINEL.fullmatch(normalize_value(value))
        or normalize_value(value) in matched_values
        or value in target.alternative_tags
    )


def _compare_values(target: Target, candidate: SourceCandidate, take: str, case: str | None = None) -> Match:
    value_set = candidate.value_sets[take]
    items = [item._replace(value=convert_case(item.value, case)) for item in value_set.items]
    ignore = _find_omitted_values(target, [item.value for item in items])
    # A string that was never set is sent as "", for which the source has no constant.
    if "" in target.values and all(item.value != "" for item in items):
        ignore += ("",)
    binding = candidate.binding._replace(take=take, case=case, ignore=ignore)
    value_set = value_set._replace(items=items)
    only_in_spec, only_in_source = find_differences(Comparison(binding, target.value_set, value_set))
    source_keys = _normalize_values(value_set)
    return Match(
        candidate,
        binding,
        value_set,
        [value for value in target.values if normalize_value(value) in source_keys],
        [item.value for item in only_in_spec],
        [item.value for item in only_in_source],
    )
