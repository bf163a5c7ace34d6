"""Selects the type or function of each field target. A target without an identified source is not listed."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from anchorgate.core.errors import CannotCheck
from anchorgate.core.messages import format_count, join_words
from anchorgate.gates.lockstep.compare import find_differences
from anchorgate.gates.lockstep.config import Binding
from anchorgate.gates.lockstep.evaluator.repository import Repository
from anchorgate.gates.lockstep.fields.source_fields import read_source_fields
from anchorgate.gates.lockstep.fields.suggest.prefilter import MIN_DISTINCTIVE_FIELD_COUNT, Site
from anchorgate.gates.lockstep.fields.suggest.targets import FieldTarget
from anchorgate.gates.lockstep.source_cache import SourceCache
from anchorgate.gates.lockstep.suggest.candidate_selectors import find_named_ancestors, is_test_code
from anchorgate.gates.lockstep.suggest.candidates import SourceCandidate
from anchorgate.gates.lockstep.suggest.matches import Match
from anchorgate.gates.lockstep.suggest.names import (
    NO_EVIDENCE,
    RELATED_NAME,
    SAME_NAME,
    SIMILAR_NAME,
    Evidence,
    compare_file_role,
    compare_own_names,
    create_source_names,
)
from anchorgate.gates.lockstep.suggest.selection import Status, Suggestion
from anchorgate.gates.lockstep.suggest.targets import MIN_DISTINCTIVE_COUNT
from anchorgate.gates.lockstep.suggest.terms import extract_terms, normalize_value
from anchorgate.gates.lockstep.value_set import BindingError, Comparison

MAX_EVALUATED_SITE_COUNT = 4  # For each target.
# The number of fields that identifies an equal source, and the shared count and similarity that identify a drifted one.
MIN_EQUAL_COUNTS = {
    SAME_NAME: 1,
    SIMILAR_NAME: 2,
    RELATED_NAME: MIN_DISTINCTIVE_FIELD_COUNT,
    NO_EVIDENCE: MIN_DISTINCTIVE_COUNT,
}
DRIFT_THRESHOLDS = {SAME_NAME: (2, 0.6), SIMILAR_NAME: (MIN_DISTINCTIVE_COUNT, 0.8)}
MAX_HANDLER_NAME_DEPTH = 2  # A function, or a method of a class or an object.
REQUEST_WORDS = "create patch request update"
SIMILARITY_WEIGHT = 10
TIE_BREAKER_WEIGHT = 0.4
# ASP.NET Core writes camel case without any setting in the repository.
CASES_BY_LANGUAGE = {"csharp": (None, "camel")}


class ScoredMatch(NamedTuple):
    score: float
    match: Match
    name_evidence: Evidence


class FieldSourceSelector:
    def __init__(self, files: SourceCache) -> None:
        self._repository = Repository(files, finds_external_mutations=False)

    def select_sources(self, sites_by_target: Iterable[tuple[FieldTarget, list[Site]]]) -> Iterator[Suggestion]:
        rankings = {target: self._rank_matches(target, sites) for target, sites in sites_by_target}
        best_scores: dict[tuple[str, str | None], float] = defaultdict(float)
        for score, match, _ in (ranking[0] for ranking in rankings.values() if ranking):
            key = (match.binding.source, match.binding.symbol)
            best_scores[key] = max(best_scores[key], score)
        for target, ranking in rankings.items():
            if not ranking:
                continue
            score, source, name_evidence = ranking[0]
            # A type that fits another schema better is evidence only if it has this schema's name.
            is_best_use = score >= best_scores[source.binding.source, source.binding.symbol]
            is_reused = source.is_equal and name_evidence == SAME_NAME
            if _is_identified(source, name_evidence) and (is_best_use or is_reused):
                status: Status = "equal" if source.is_equal else "drift"
                yield Suggestion(target, status, _describe_evidence(target, source, name_evidence), [source])

    def _rank_matches(self, target: FieldTarget, sites: list[Site]) -> list[ScoredMatch]:
        def estimate_score(site: Site) -> float:
            return _compute_score(target, site.shared_ratio, site, _compare_names(target, site))

        ranking: list[ScoredMatch] = []
        sites = [site for site in sites if not _is_other_direction(target, site)]
        for site in sorted(sites, key=estimate_score, reverse=True)[:MAX_EVALUATED_SITE_COUNT]:
            if any(scored.score >= estimate_score(site) for scored in ranking):
                break
            with suppress(BindingError, CannotCheck, RecursionError):  # The gate could not read it either.
                if match := self._match_site(target, site):
                    evidence = _compare_names(target, site)
                    score = _compute_score(target, match.similarity, site, evidence)
                    ranking.append(ScoredMatch(score, match, evidence))
        return sorted(ranking, key=lambda scored: -scored.score)

    def _match_site(self, target: FieldTarget, site: Site) -> Match | None:
        evaluator = self._repository.get_evaluator(site.source)
        source = evaluator.source
        name = source.require_safe_depth(source.find_node_at(site.offset, site.offset + 1))
        if not evaluator.find_declaration(name) or is_test_code(source, find_named_ancestors(source, name)):
            return None
        qualified_name = evaluator.get_qualified_name(name)
        if target.fields.is_operation and len(qualified_name) > MAX_HANDLER_NAME_DEPTH:
            return None
        symbol = ".".join(qualified_name)
        matches = []
        for case in CASES_BY_LANGUAGE.get(source.language.evaluator_module or "", (None,)):
            binding = Binding(target.node.document.path, target.pointer, source.path, symbol, take="fields", case=case)
            value_set = read_source_fields(binding, evaluator, target.fields, target.get_uses)
            names = create_source_names([site.name], source.path)
            candidate = SourceCandidate(binding, {"fields": value_set}, source, names, is_type=True, is_implicit=False)
            differences = find_differences(Comparison(binding, target.value_set, value_set))
            only_in_spec, only_in_source = ([item.value for item in items] for items in differences)
            source_keys = {normalize_value(item.value) for item in value_set.items}
            shared_names = [name for name in target.values if normalize_value(name) in source_keys]
            matches.append(Match(candidate, binding, value_set, shared_names, only_in_spec, only_in_source))
        return min(matches, key=lambda match: len(match.only_in_spec))


def _describe_evidence(target: FieldTarget, source: Match, name_evidence: Evidence) -> str:
    reasons = [format_count(len(source.shared_values), "shared field")]
    if source.is_equal:
        reasons = [f"the same {format_count(len(source.shared_values), 'field')}"]
    if name_evidence.reason:
        reasons.append("the handler's name" if target.fields.is_operation else name_evidence.reason)
    return join_words(reasons, "and")


def _compare_names(target: FieldTarget, site: Site) -> Evidence:
    if target.fields.is_operation:  # Each of its sites was found by name.
        return SAME_NAME
    return compare_own_names(target.spec_names, create_source_names([site.name], site.source.path))


def _compute_score(target: FieldTarget, similarity: float, site: Site, name_evidence: Evidence) -> float:
    path = site.source.path
    tie_breakers = [
        compare_file_role(path).score > 0,
        extract_terms(site.name) == extract_terms(target.names[0]),
        os.path.basename(os.path.dirname(target.spec_path)) in path.split(os.sep),
    ]
    return SIMILARITY_WEIGHT * similarity + name_evidence.score + TIE_BREAKER_WEIGHT * tie_breakers.count(True)


def _is_other_direction(target: FieldTarget, site: Site) -> bool:
    """Return whether `site` is named as a request, such as `CreateOrder`, and the schema describes a response."""
    extra_terms = extract_terms(site.name) - extract_terms(target.names[0])
    return not extra_terms.isdisjoint(extract_terms(REQUEST_WORDS)) and target.usage.is_in_response


def _is_identified(match: Match, name_evidence: Evidence) -> bool:
    shared_count = len(match.shared_values)
    if match.is_equal:
        return shared_count >= MIN_EQUAL_COUNTS[name_evidence]
    # A type that spells most names differently is an internal model, which is not serialized.
    respelled_count = len(set(match.shared_values).intersection(match.only_in_spec))
    if 2 * respelled_count > shared_count or name_evidence not in DRIFT_THRESHOLDS:
        return False
    min_count, min_similarity = DRIFT_THRESHOLDS[name_evidence]
    return shared_count >= min_count and match.similarity >= min_similarity
