"""Merges the changes that result from adding or removing one `allOf` member."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from anchorgate.gates.breaking.comparison import Change
from anchorgate.gates.breaking.schemas.keywords import abbreviate_list
from anchorgate.gates.breaking.schemas.variant import Variant


def merge_member_changes(changes: Iterable[Change], variant: Variant, other_variant: Variant) -> Iterator[Change]:
    """Yield `changes`, with one change for all the properties of each member that only `variant` has."""
    member_ids = _map_properties_to_members(variant, other_variant)
    changes_by_member = defaultdict(list)
    for change in changes:
        if change.property_name in member_ids:
            changes_by_member[member_ids[change.property_name], change.is_deprecated].append(change)
        else:
            yield change
    yield from map(_merge_changes, changes_by_member.values())


def _map_properties_to_members(variant: Variant, other_variant: Variant) -> dict[str | None, int]:
    """Return the id of the member that declares each property, if `other_variant` has none of its properties."""
    if len(variant.conjuncts) <= len(other_variant.conjuncts):
        return {}
    return {
        name: id(node.value)
        for node in variant.get_nodes("properties", dict)
        if other_variant.properties.keys().isdisjoint(node.value)
        for name in node.value
    }


def _merge_changes(changes: list[Change]) -> Change:
    if len(changes) == 1:
        return changes[0]
    change = next((change for change in changes if change.severity == "error"), changes[0])
    message = abbreviate_list([change.message for change in changes])
    # All directions share `topic`, although each has its own most severe change.
    return change._replace(topic=changes[0].topic, message=message, property_name=None)
