"""Selects the source of each target, or gives the reason that it has none."""

import math
from contextlib import suppress
from typing import Literal, NamedTuple

from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import Location
from anchorgate.core.messages import format_count, join_words
from anchorgate.gates.lockstep.config import Binding
from anchorgate.gates.lockstep.evaluator.repository import Repository
from anchorgate.gates.lockstep.source_cache import SourceCache
from anchorgate.gates.lockstep.suggest.candidates import CandidateFinder, SourceCandidate, read_values
from anchorgate.gates.lockstep.suggest.matches import Match, match_candidate
from anchorgate.gates.lockstep.suggest.prefilter import Site
from anchorgate.gates.lockstep.suggest.proto_candidates import PROTOBUF, ProtoCandidateFinder
from anchorgate.gates.lockstep.suggest.ranking import MatchRanker, ScoredMatch, is_ambiguous, sort_matches
from anchorgate.gates.lockstep.suggest.serializer_case import CaseRanker
from anchorgate.gates.lockstep.suggest.server_files import is_excluded_for_spec
from anchorgate.gates.lockstep.suggest.site_ranking import SiteRanker
from anchorgate.gates.lockstep.suggest.targets import Target
from anchorgate.parsers.source.source_file import SourceFile

MAX_ESTIMATE_ERROR = 1  # A site is skipped if its estimate is lower than the best score by more than this.
MIN_PARTIAL_SITE_ESTIMATE = 0.5  # A site that lacks values matters only if names identify it.
MAX_ALTERNATIVE_SCORE_GAP = 1

Status = Literal["equal", "drift", "unbound"]


class Suggestion(NamedTuple):
    target: Target
    status: Status
    reason: str
    matches: list[Match]  # Best first. Unless `status` is "unbound", the first is the source.


def filter_by_status(suggestions: list[Suggestion], status: Status) -> list[Suggestion]:
    return [suggestion for suggestion in suggestions if suggestion.status == status]


class SourceSelector:
    def __init__(self, targets: list[Target], sites: SiteRanker, files: SourceCache) -> None:
        self._ranker = MatchRanker(targets, sites.count_complete_files)
        self._case_ranker = CaseRanker(value for target in targets if not target.is_registry for value in target.values)
        self._sites = sites
        # Searching other files for mutations is slow, so it is done only for the selected source.
        self._search_repository = Repository(files, finds_external_mutations=False)
        self._gate_repository = Repository(files)
        self._finders: dict[tuple[str, frozenset[object]], CandidateFinder | ProtoCandidateFinder] = {}

    def select_source(self, target: Target) -> Suggestion:
        """Return the suggestion for `target`. Pass registries first: they identify the handler of each operation."""
        ranking = sort_matches(self._find_matches(target))
        equal_matches = _deduplicate_matches([scored.match for scored in ranking if scored.match.is_equal])
        identified = [scored for scored in ranking if scored.is_identified]
        if not identified and not equal_matches:
            return Suggestion(target, "unbound", "found no source", [])
        if not identified:
            return Suggestion(target, "unbound", "equal values, but too little other evidence", equal_matches)
        best = identified[0]
        source = _resolve_to_declaration(best.match, ranking)
        if is_ambiguous(best._replace(match=source), ranking):
            return Suggestion(target, "unbound", "several candidates fit equally well", equal_matches)
        if not self._is_readable(target, source):
            return Suggestion(target, "unbound", "the source is computed or changed at run time", [source])
        if target.is_registry:
            self._ranker.register_handlers(target, source)
        close_matches = [
            scored.match for scored in identified if scored.score >= best.score - MAX_ALTERNATIVE_SCORE_GAP
        ]
        reason = join_words([_describe_shared_values(target, source), *best.reasons], "and")
        matches = _deduplicate_matches([source, *close_matches])
        return Suggestion(target, "equal" if source.is_equal else "drift", reason, matches)

    def _is_readable(self, target: Target, match: Match) -> bool:
        source = match.candidate.source
        return (
            source.language is PROTOBUF
            or read_values(match.binding, source, self._gate_repository, target.values) is not None
        )

    def _find_matches(self, target: Target) -> list[ScoredMatch]:
        """Evaluate the most probable sites of `target`, until the remaining ones are unlikely to be better."""
        scored_by_binding: dict[Binding, ScoredMatch | None] = {}
        min_estimate = -math.inf
        for estimate, site in self._sites.rank_sites(target):
            if estimate < min_estimate:
                break
            if site.shared_ratio < 1 and estimate < MIN_PARTIAL_SITE_ESTIMATE:
                continue
            for candidate in self._find_candidates(target, site):
                if candidate.binding in scored_by_binding:
                    continue
                match = match_candidate(target, candidate, self._case_ranker)
                scored = scored_by_binding[candidate.binding] = match and self._ranker.evaluate_match(target, match)
                if scored and scored.is_identified:
                    min_estimate = max(min_estimate, scored.score - MAX_ESTIMATE_ERROR)
        return _remove_unreadable_containers(list(filter(None, scored_by_binding.values())))

    def _find_candidates(self, target: Target, site: Site) -> list[SourceCandidate]:
        if is_excluded_for_spec(site.source.path, target.spec_path):
            return []
        key = (site.source.path, target.value_keys)
        with suppress(CannotCheck):  # The file exceeds a parser limit, so the gate could not read it either.
            if key not in self._finders:
                self._finders[key] = self._create_finder(site.source, target.values)
            return self._finders[key].find_candidates(site)
        return []

    def _create_finder(self, source: SourceFile, spec_values: list[object]) -> CandidateFinder | ProtoCandidateFinder:
        if source.language is PROTOBUF:
            return ProtoCandidateFinder(source, spec_values)
        return CandidateFinder(source, self._search_repository, spec_values)


def _remove_unreadable_containers(matches: list[ScoredMatch]) -> list[ScoredMatch]:
    """Keep an unreadable declaration only if it is identified, and no readable one in its file is."""
    identified = [scored.match for scored in matches if scored.is_identified and scored.match.binding.symbol]
    readable_paths = {match.binding.source for match in identified if match.candidate.is_readable}
    return [
        scored
        for scored in matches
        if scored.match.candidate.is_readable
        or (scored.is_identified and scored.match.binding.source not in readable_paths)
    ]


def _describe_shared_values(target: Target, match: Match) -> str:
    noun = "operationId" if target.is_registry else "value"
    if match.is_equal:
        return f"the same {format_count(len(target.value_keys), noun)}"
    return format_count(len(match.shared_values), f"shared {noun}")


def _deduplicate_matches(matches: list[Match]) -> list[Match]:
    """Keep one match per location of the first value, so that a list and comparisons with it count once."""
    match_by_location: dict[Location, Match] = {}
    for match in matches:
        match_by_location.setdefault(match.value_set.items[0].get_location(), match)
    return list(match_by_location.values())


def _resolve_to_declaration(best: Match, ranking: list[ScoredMatch]) -> Match:
    """Return a declaration of the values that `best` tests, which is a more stable binding, or else `best`."""
    if best.binding.symbol:
        return best
    value_locations = _collect_value_locations(best)
    for scored in ranking:
        match = scored.match
        is_equal_in_same_file = best.is_equal and match.is_equal and match.binding.source == best.binding.source
        is_tested_list = _collect_value_locations(match) == value_locations
        if match.binding.symbol and (is_tested_list or (scored.is_identified and is_equal_in_same_file)):
            return match
    return best


def _collect_value_locations(match: Match) -> set[Location]:
    return {item.get_location() for item in match.value_set.items}
