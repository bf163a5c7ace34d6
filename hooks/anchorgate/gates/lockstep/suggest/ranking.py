"""Scores how well a candidate is identified as a target's source. Whether the values are equal only breaks ties."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from anchorgate.gates.lockstep.case_conversion import split_words
from anchorgate.gates.lockstep.suggest import names
from anchorgate.gates.lockstep.suggest.candidates import SourceCandidate
from anchorgate.gates.lockstep.suggest.drift import is_drift
from anchorgate.gates.lockstep.suggest.matches import Match
from anchorgate.gates.lockstep.suggest.names import (
    NAMED_SCHEMA,
    NO_EVIDENCE,
    SAME_NAME,
    SIMILAR_NAME,
    Evidence,
    Identity,
)
from anchorgate.gates.lockstep.suggest.proto_candidates import PROTOBUF
from anchorgate.gates.lockstep.suggest.targets import Operation, Target
from anchorgate.gates.lockstep.suggest.terms import NAME_WORD, extract_terms, normalize_value

# Each threshold applies to the sum of the name score and the value score.
MIN_DECLARATION_SCORE = 3
MIN_LOCAL_SCORE = 5  # Equal values inside a function are more often a coincidence.
MAX_VALUE_SCORE = 4
UNIQUE_VALUES_SCORE = 1  # Only one file has the values.
COMMON_VALUES_SCORE = -2  # Several enums have the values, as with `[add, remove]`.
MAX_REGISTRY_LINE_BYTES = 500

IN_HANDLER = Evidence(3, "in the operation's handler")
IS_TYPE = Evidence(1)
IS_INDIRECT = Evidence(-1)  # The keys of a table, member names whose serialization is a guess, or a gRPC enum.
HAS_OTHER_VALUES = Evidence(-2)  # Member names with a guessed `case`, although the members have explicit values.
IS_LOCAL = Evidence(-2)
NEAR_OTHER_SPEC = Evidence(-3)
REQUEST_INPUT = re.compile(r"\b(?:req|request|ctx)\.(?:params|query|body)\b")
REGISTRY_WORDS = "action command handler map mapping operation registry route router tool"
HANDLER_WORDS = "handle handler async"


class ScoredMatch(NamedTuple):
    match: Match
    identity: Identity
    role: Evidence  # It chooses between candidates, but does not identify one.
    is_identified: bool  # The evidence suffices to suggest the binding, or to report the drift.
    proximity: int

    @property
    def score(self) -> int:
        return self.identity.score + self.role.score

    @property
    def reasons(self) -> list[str]:
        return [evidence.reason for evidence in (*self.identity, self.role) if evidence.reason]


def iter_registry_lines(registry: Match) -> Iterator[tuple[str, str]]:
    """Yield each operationId of `registry`, with the line of its entry."""
    lines = registry.candidate.source.content.split(b"\n")
    for item in registry.value_set.items:
        location = item.get_location()
        if location.path == registry.binding.source and location.line:
            yield str(item.value), lines[location.line - 1][:MAX_REGISTRY_LINE_BYTES].decode(errors="replace")


class MatchRanker:
    def __init__(self, targets: list[Target], count_files: Callable[[Target], int]) -> None:
        self._count_files = count_files  # That have all values of a target.
        self._target_counts_by_values = Counter(target.value_keys for target in targets)
        self._spec_paths = frozenset(target.spec_path for target in targets)
        self._handler_names: dict[tuple[str, str], set[bytes]] = defaultdict(set)  # By spec path and operationId.

    def register_handlers(self, target: Target, registry: Match) -> None:
        """Record the handler that each entry of `registry` names, as in `list_pets: PetService.list`."""
        for operation_id, line in iter_registry_lines(registry):
            self._handler_names[target.spec_path, operation_id].update(map(normalize_value, re.findall(r"\w+", line)))

    def evaluate_match(self, target: Target, match: Match) -> ScoredMatch:
        candidate = match.candidate
        identity = self._collect_evidence(target, candidate)
        score = identity.score + self._compute_shared_value_score(target, match, identity)
        if not match.is_equal:
            is_identified = is_drift(target, match, identity, score)
        elif not candidate.is_readable:
            is_identified = identity.name == SAME_NAME and score >= MIN_DECLARATION_SCORE
        elif candidate.is_local or candidate.is_function:
            is_identified = score >= MIN_LOCAL_SCORE
        else:
            is_identified = score >= MIN_DECLARATION_SCORE
        proximity = _count_shared_directories(target.spec_path, candidate.source.path)
        return ScoredMatch(match, identity, _classify_role(target, match), is_identified, proximity)

    def _collect_evidence(self, target: Target, candidate: SourceCandidate) -> Identity:
        name = _compare_own_names(target, candidate)
        parent = names.compare_parents(target.spec_names, candidate.names)
        if target.is_named_schema and name == SAME_NAME and _has_schema_name(target, candidate):
            parent = NAMED_SCHEMA
        path = candidate.source.path
        if _find_max_proximity(self._spec_paths, path) > _count_shared_directories(target.spec_path, path):
            context = NEAR_OTHER_SPEC
        elif any(self._is_in_handler(candidate, target.spec_path, operation) for operation in target.usage.operations):
            context = IN_HANDLER
        else:
            context = names.compare_contexts(target.spec_names, candidate.names)
        if _tests_request_input(candidate) and name == SAME_NAME and context == names.RELATED_OPERATION:
            context = IN_HANDLER
        return Identity(name, parent, context, IS_TYPE if candidate.is_type and name.score else NO_EVIDENCE)

    def _compute_shared_value_score(self, target: Target, match: Match, identity: Identity) -> int:
        """Score how unlikely it is that an unrelated list shares the values of `match`."""
        score = _compute_value_score(match.shared_values)
        if not score:  # Numbers and single values match by coincidence, so only the name identifies them.
            has_strings = any(isinstance(value, str) for value in match.shared_values)
            required_name = SIMILAR_NAME if has_strings and match.is_equal else SAME_NAME
            return 0 if identity.name.score >= required_name.score else -identity.score
        file_count = self._count_files(target)
        is_repeated = self._target_counts_by_values[target.value_keys] > 1
        # Enums with equal values may share a declaration, but each has its own handler.
        if is_repeated and match.candidate.is_local and identity.context != IN_HANDLER and score < MAX_VALUE_SCORE:
            return score + COMMON_VALUES_SCORE
        if is_repeated and file_count > 1 and score == 1 and identity.score == identity.name.score:
            return score + COMMON_VALUES_SCORE
        if file_count == 1 and identity.score > 0 and len(match.shared_values) == len(target.values):
            return score + UNIQUE_VALUES_SCORE
        return score

    def _is_in_handler(self, candidate: SourceCandidate, spec_path: str, operation: Operation) -> bool:
        """Return whether the function around `candidate` is registered for `operation` or named after it."""
        if not candidate.binding.within:
            return False
        function_name = candidate.binding.within.rpartition(".")[2]
        function_terms = extract_terms(function_name) - extract_terms(HANDLER_WORDS)
        operation_terms = extract_terms(operation.id.rpartition(".")[2])
        if normalize_value(function_name) in self._handler_names.get((spec_path, operation.id), ()):
            # A one-word name such as `list` counts only together with its class or module.
            return len(NAME_WORD.findall(function_name)) > 1 or bool(operation_terms & candidate.names.scope)
        return bool(function_terms) and function_terms <= operation_terms <= candidate.names.scope


def sort_matches(matches: list[ScoredMatch]) -> list[ScoredMatch]:
    """Return `matches`, best first."""
    return sorted(matches, key=_get_sort_key)


def _get_sort_key(scored: ScoredMatch) -> tuple[object, ...]:
    match = scored.match
    return (
        not scored.is_identified,
        -scored.score,
        match.candidate.is_local,
        not match.candidate.is_type,
        match.candidate.is_readable,
        -match.similarity,
        not match.is_equal,
        len(match.only_in_spec),
        match.candidate.source.language is PROTOBUF,
        match.binding.take != "values",
        -scored.identity.score,
        -scored.proximity,
    )


def is_ambiguous(best: ScoredMatch, ranking: list[ScoredMatch]) -> bool:
    """Return whether too little distinguishes `best` from a candidate in another file."""
    path = best.match.binding.source
    rivals = [scored for scored in ranking if scored.is_identified and scored.match.binding.source != path]
    if not best.match.is_equal or best.identity.context == IN_HANDLER:
        return False
    if best.match.binding.tested:
        return bool(rivals)
    is_weak = best.identity.name != SAME_NAME and best.score <= MIN_DECLARATION_SCORE
    return is_weak and any(
        rival.score == best.score and rival.match.binding.take == best.match.binding.take for rival in rivals
    )


def _classify_role(target: Target, match: Match) -> Evidence:
    """Prefer what declares the values to what only uses them: a comparison, or a table that is keyed by them."""
    if match.candidate.is_local:
        return IS_LOCAL
    if match.binding.take == "keys" and not target.is_registry:
        return IS_INDIRECT
    if match.binding.case and not match.candidate.is_implicit and "values" in match.candidate.value_sets:
        return HAS_OTHER_VALUES
    if match.candidate.source.language is PROTOBUF:
        return IS_INDIRECT
    if match.binding.case or (match.binding.take == "names" and "values" not in match.candidate.value_sets):
        return IS_INDIRECT
    return names.compare_file_role(match.candidate.source.path)


def _tests_request_input(candidate: SourceCandidate) -> bool:
    """Return whether `candidate` is one anonymous handler's tests of a parameter or a body field."""
    if candidate.binding.within or candidate.spans_functions:
        return False
    return REQUEST_INPUT.search(candidate.binding.tested or "") is not None


def _has_schema_name(target: Target, candidate: SourceCandidate) -> bool:
    return extract_terms(target.names[0]) <= candidate.names.name | candidate.names.scope


def _compare_own_names(target: Target, candidate: SourceCandidate) -> Evidence:
    if not target.is_registry:
        return names.compare_own_names(target.spec_names, candidate.names)
    if "values" not in candidate.value_sets:
        return SAME_NAME._replace(reason="handlers as values")
    if candidate.names.name & extract_terms(REGISTRY_WORDS):
        return SIMILAR_NAME
    return NO_EVIDENCE


def _compute_value_score(values: list[object]) -> int:
    """Score how unlikely it is that two unrelated lists share `values`. Numbers score 0."""
    strings = [value for value in values if isinstance(value, str) and not value.isdigit()]
    if len(strings) < 2:
        return 0
    score = len(strings) - 1
    if any(len(split_words(string)) > 1 for string in strings[:MAX_VALUE_SCORE]):
        score += 1
    return min(score, MAX_VALUE_SCORE)


@cache
def _find_max_proximity(spec_paths: frozenset[str], source_path: str) -> int:
    return max(_count_shared_directories(spec_path, source_path) for spec_path in spec_paths)


@cache
def _count_shared_directories(spec_path: str, source_path: str) -> int:
    """Count the directory names in both paths, at any depth: `specs/billing` is close to `services/billing`."""
    return len(set(spec_path.split(os.sep)[:-1]) & set(source_path.split(os.sep)[:-1]))
