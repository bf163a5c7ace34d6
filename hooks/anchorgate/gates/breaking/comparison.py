"""The graph of comparisons. Each pair of objects is one node, so shared and recursive schemas are compared once."""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

from anchorgate.core.findings import Severity
from anchorgate.parsers.data.references import DocumentNode

Item = TypeVar("Item", covariant=True)
OtherItem = TypeVar("OtherItem")


class Pair(NamedTuple, Generic[Item]):
    """Two versions of an object that clients send or receive. `target` must accept all that `source` allows."""

    old: Item
    new: Item
    is_sent: bool

    @property
    def source(self) -> Item:
        return self.old if self.is_sent else self.new

    @property
    def target(self) -> Item:
        return self.new if self.is_sent else self.old

    @property
    def constraint_severity(self) -> Severity:
        """The severity of a constraint that only `target` has. Few clients validate what they receive."""
        return "error" if self.is_sent else "warning"

    def create_pair(self, source: OtherItem, target: OtherItem) -> "Pair[OtherItem]":
        """Return the pair of `source` and `target` in the same direction."""
        if self.is_sent:
            return Pair(source, target, is_sent=True)
        return Pair(target, source, is_sent=False)

    def map_items(self, function: Callable[[Item], OtherItem]) -> "Pair[OtherItem]":
        return Pair(function(self.old), function(self.new), self.is_sent)


class Change(NamedTuple):
    """An incompatibility. Changes with the same `new` node and `topic` are one edit."""

    severity: Severity
    topic: str
    message: str
    old: DocumentNode
    new: DocumentNode
    property_name: str | None = None  # The added or removed property, if the nodes are not located inside it.
    is_removal: bool = False  # `new` is the parent of the removed node `old`.
    is_deprecated: bool = False  # The base had marked the removed object as deprecated.


class Edge(NamedTuple):
    """A nested `comparison`. `old` and `new` are the nodes that contain or reference its schemas."""

    comparison: "Comparison"
    old: DocumentNode | None = None
    new: DocumentNode | None = None


Result = Change | Edge


class Comparison:
    """The results of `evaluate`, which is called on first use."""

    def __init__(self, evaluate: Callable[[], Iterable[Result]]) -> None:
        self._evaluate = evaluate
        self._results: list[Result] | None = None

    def get_results(self) -> list[Result]:
        if self._results is None:
            self._results = []  # A recursive schema that reaches this comparison again assumes that it succeeds.
            self._results = list(self._evaluate())
        return self._results


def create_unresolved_change(old: DocumentNode, new: DocumentNode, reference: DocumentNode) -> Change:
    """Return the warning that `old` and `new` were not compared, because the `$ref` in `reference` has no target."""
    message = f'cannot be compared, because $ref "{reference.value["$ref"]}" is remote or cannot be resolved'
    return Change("warning", "unresolved", message, old, new)
