"""Orders the sites of a target by the names around them, so that only the first few need to be parsed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from anchorgate.gates.lockstep.suggest.names import compare_file_role, extract_path_terms
from anchorgate.gates.lockstep.suggest.prefilter import SearchKey, Site, list_search_keys
from anchorgate.gates.lockstep.suggest.targets import MAX_CONTEXT_OPERATION_COUNT, Target
from anchorgate.gates.lockstep.suggest.terms import Terms, fold_text, list_stems, normalize_value

CONTEXT_BYTES = 300
MAX_COMPARED_SITE_COUNT = 60  # Per target and search key. It keeps the cost linear when many enums have equal values.
MAX_SITE_COUNT = 10  # Per target.
MAX_COMPARISON_COUNT = 4
PATH_TERM_WEIGHT = 0.9
MIN_TERM_WEIGHT = 0.3
HANDLER_BYTES = 3000  # How far the name of a function may be before a comparison in it.
HANDLER_SCORE = 2
NAME_WEIGHT = 3
PARENT_WEIGHT = 2
VALUES_WEIGHT = 4
SCORE_BY_SITE_KIND = {"enum": 1, "list": 0, "scattered": -1, "comparison": -1.5, "name": 2, "enum name": 6}


class RankedSite(NamedTuple):
    estimate: float  # Of the score that `MatchRanker` will give the candidate at `site`.
    site: Site


class SiteGroup:
    """The sites of one search key, indexed by the terms around them."""

    def __init__(self, sites: list[Site]) -> None:
        self._sites = sorted(sites, key=lambda site: -_estimate_base_score(site))
        self.complete_file_count = len({site.source.path for site in sites if site.shared_ratio == 1})
        self._weights = [_compute_term_weights(site) for site in self._sites]
        self._indexes_by_term: dict[str, list[int]] = defaultdict(list)
        for index, weights in enumerate(self._weights):
            for term in weights:
                self._indexes_by_term[term].append(index)

    def iter_ranked_sites(self, target: Target) -> Iterator[RankedSite]:
        """Yield the sites that have the rarest terms of `target`, then those that have most of its values."""
        index_lists = (self._indexes_by_term.get(term, []) for term in sorted(target.spec_names.all_terms))
        indexes: set[int] = set()
        for index_list in [*sorted(index_lists, key=len), range(len(self._sites))]:
            indexes.update(index_list[: max(MAX_COMPARED_SITE_COUNT - len(indexes), 0)])
        for index in sorted(indexes):
            site = self._sites[index]
            yield RankedSite(_estimate_score(target, site, self._weights[index]), site)


class SiteRanker:
    def __init__(self, keyed_sites: Iterable[tuple[SearchKey, Site]]) -> None:
        sites_by_key = defaultdict(list)
        for key, site in keyed_sites:
            sites_by_key[key].append(site)
        self._groups = {key: SiteGroup(sites) for key, sites in sites_by_key.items()}

    def count_complete_files(self, target: Target) -> int:
        """Count the files that have all values of `target` in one site."""
        return sum(self._groups[key].complete_file_count for key in list_search_keys(target) if key in self._groups)

    def rank_sites(self, target: Target) -> list[RankedSite]:
        """Return the most probable sites of `target`, in descending order of their estimates."""
        groups = (self._groups[key] for key in list_search_keys(target) if key in self._groups)
        ranked_sites = [ranked for group in groups for ranked in group.iter_ranked_sites(target)]
        ranked_sites.sort(key=lambda ranked: -ranked.estimate)
        # Comparisons are numerous, and must leave room for declarations.
        comparisons = [ranked for ranked in ranked_sites if ranked.site.kind == "comparison"]
        dropped_ids = set(map(id, comparisons[MAX_COMPARISON_COUNT:]))
        return [ranked for ranked in ranked_sites if id(ranked) not in dropped_ids][:MAX_SITE_COUNT]


def _compute_term_weights(site: Site) -> dict[str, float]:
    """Return the terms of the path and of the text before `site`. A nearer word has a higher weight, up to 1."""
    start = site.offsets[0]
    end = start
    if site.kind in ("name", "enum name"):
        end = start + len(site.source.content[start : start + CONTEXT_BYTES].split(maxsplit=1)[0])
    stems = list_stems(site.source.content[max(start - CONTEXT_BYTES, 0) : end].decode(errors="replace"))
    weights = dict.fromkeys(extract_path_terms(site.source.path), PATH_TERM_WEIGHT)
    for position, stem in enumerate(stems, 1):
        weights[stem] = max(weights.get(stem, MIN_TERM_WEIGHT), position / len(stems))
    return weights


def _estimate_score(target: Target, site: Site, weights: dict[str, float]) -> float:
    names = target.spec_names
    name_weight = max((_compute_mean_weight(alias, weights) for alias in names.aliases), default=0)
    parent_weight = max((_compute_mean_weight(parent, weights) for parent in names.parents), default=0)
    if target.is_registry:  # Only parsing shows whether a table has handlers, so assume that it does.
        name_weight = 1
    if target.is_named_schema:
        parent_weight = name_weight
    context_weight = max((weights.get(term, 0) for term in names.context), default=0)
    name_score = NAME_WEIGHT * name_weight + PARENT_WEIGHT * parent_weight + context_weight
    if site.kind == "comparison" and _has_handler_name(target, site):
        name_score += HANDLER_SCORE
    return name_score + _estimate_base_score(site)


def _has_handler_name(target: Target, site: Site) -> bool:
    operations = target.usage.operations[:MAX_CONTEXT_OPERATION_COUNT]
    handler_names = [normalize_value(operation.id.rpartition(".")[2]) for operation in operations if operation.id]
    if not handler_names:
        return False
    text = fold_text(site.source.content[max(site.offsets[0] - HANDLER_BYTES, 0) : site.offsets[0]])
    return any(name in text for name in handler_names)


def _estimate_base_score(site: Site) -> float:
    """Return the part of the estimate that is the same for every target."""
    file_score = compare_file_role(site.source.path).score
    return file_score + VALUES_WEIGHT * (site.shared_ratio - 1) + SCORE_BY_SITE_KIND[site.kind]


def _compute_mean_weight(terms: Terms, weights: dict[str, float]) -> float:
    return sum(weights.get(term, 0) for term in sorted(terms)) / len(terms)
