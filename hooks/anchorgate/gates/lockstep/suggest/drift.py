"""Decides whether a candidate whose values differ is a target's source, or only overlaps with it."""

from anchorgate.gates.lockstep.suggest.matches import Match
from anchorgate.gates.lockstep.suggest.names import NAMED_SCHEMA, SAME_NAME, SAME_PARENT, SIMILAR_NAME, Identity
from anchorgate.gates.lockstep.suggest.targets import MIN_DISTINCTIVE_COUNT, Target
from anchorgate.gates.lockstep.suggest.terms import normalize_value

MIN_DRIFT_SCORE = 6
MIN_LOCAL_DRIFT_SCORE = 7
MIN_DRIFT_SIMILARITY = 0.5
MIN_PAIR_SIMILARITY = 0.6  # If only two values are shared.
MIN_SUPERSET_SIMILARITY = 0.3  # If the source has all values of a target that its name or its size identifies.
MIN_SUPERSET_COUNT = 4
MIN_SUBSET_SIMILARITY = 0.7
FILTER_WILDCARDS = (b"all", b"any")  # A filter that has one is not meant to equal the enum that it filters by.


def is_drift(target: Target, match: Match, identity: Identity, score: int) -> bool:
    """Return whether `match` is the source of `target` although their values differ. `score` includes the values."""
    candidate = match.candidate
    if match.is_spelling_unknown or score < (MIN_LOCAL_DRIFT_SCORE if candidate.is_local else MIN_DRIFT_SCORE):
        return False
    # A name pattern is a guess, which may select a part of a larger set.
    if candidate.is_enum_subset or ("*" in (match.binding.symbol or "") and identity.name != SAME_NAME):
        return False
    if candidate.spans_functions:  # The other values may be those of another operation.
        return False
    if any(normalize_value(value) in FILTER_WILDCARDS for value in match.only_in_spec):
        return False
    if _is_other_representation(target, match, identity):
        return False
    # Many unrelated lists are called `protocol` or `action`, and overlap.
    has_specific_name = identity.name == SAME_NAME and len(candidate.names.name) > 1
    is_located = identity.parent.score > 0 or identity.context.score > 0
    if not (has_specific_name or is_located or len(match.shared_values) >= MIN_DISTINCTIVE_COUNT):
        return False
    if identity.name.score < SIMILAR_NAME.score and identity.parent != SAME_PARENT and not target.is_registry:
        return False
    return _has_enough_overlap(target, match, identity)


def _is_other_representation(target: Target, match: Match, identity: Identity) -> bool:
    """Return whether `match` spells every value differently, without evidence that a serializer writes it that way."""
    if len(match.only_in_spec) < len(target.values):
        return False
    if match.candidate.is_enum_field or not (match.candidate.is_type or match.value_set.related):
        return True
    return len(match.shared_values) < len(target.values) and identity.parent.score < SAME_PARENT.score


def _has_enough_overlap(target: Target, match: Match, identity: Identity) -> bool:
    candidate = match.candidate
    is_schema_type = identity.parent == NAMED_SCHEMA and candidate.is_type and len(candidate.names.name) > 1
    is_distinctive = is_schema_type or len(target.values) >= MIN_SUPERSET_COUNT
    if is_distinctive and len(match.shared_values) == len(target.values) and identity.name == SAME_NAME:
        return match.similarity >= MIN_SUPERSET_SIMILARITY
    if len(match.only_in_spec) == len(match.only_in_source) == 1:  # A renamed value.
        return True
    if match.only_in_source:
        min_similarity = MIN_DRIFT_SIMILARITY if len(match.shared_values) > 2 else MIN_PAIR_SIMILARITY
        return match.similarity >= min_similarity
    # A comparison leaves one value to its default branch, and `ACTIVE_STATES` is a deliberate subset.
    if candidate.is_local or identity.name != SAME_NAME or len(match.shared_values) == 1:
        return False
    return candidate.is_type or match.similarity >= MIN_SUBSET_SIMILARITY
