"""The values on one side of a binding, and the error for a side that cannot be read."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from anchorgate.core.findings import Finding, Location, RelatedLocation
from anchorgate.gates.lockstep import rules
from anchorgate.gates.lockstep.config import Binding

if TYPE_CHECKING:
    from anchorgate.parsers.data.references import DocumentNode

ENUM_LABEL = "this enum"  # The name of a spec side that is a single `enum` list.
TAKE_KEYS_HINT = 'to compare its keys, set take = "keys"'

# Computing a line number in a spec is slow, so it is deferred until a finding needs it.
LocationGetter = Callable[[], Location]


class LocatedValue(NamedTuple):
    value: object
    get_location: LocationGetter


class ValueSet(NamedTuple):
    """The spec side or the source side of a binding."""

    name: str  # Used in messages.
    items: list[LocatedValue]
    get_location: LocationGetter
    nodes: tuple["DocumentNode", ...] = ()  # For a YAML or JSON file: each list or scalar that the pointer selects.
    related: tuple[RelatedLocation, ...] = ()  # Shown with each drift.


def merge_value_sets(value_sets: list[ValueSet]) -> ValueSet:
    """Return the union of `value_sets`, located at the first."""
    return ValueSet(
        " or ".join(dict.fromkeys(value_set.name for value_set in value_sets)),
        [item for value_set in value_sets for item in value_set.items],
        value_sets[0].get_location,
        tuple(node for value_set in value_sets for node in value_set.nodes),
        tuple(dict.fromkeys(location for value_set in value_sets for location in value_set.related)),
    )


class Comparison(NamedTuple):
    binding: Binding
    spec: ValueSet
    source: ValueSet


class BindingError(Exception):
    """The values on one side of a binding cannot be listed. The gate reports `finding`."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding


def create_stale_binding_error(message: str, location: Location, *related: RelatedLocation) -> BindingError:
    hint = "correct the binding, or remove it"
    return BindingError(rules.STALE_BINDING.create_finding(message, location, related=related, hint=hint))
