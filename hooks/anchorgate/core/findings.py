"""The results that gates report. Paths are absolute until a reporter formats them."""

from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]

STDIN = "-"


class Location(NamedTuple):
    """A file, or a position in it. `line` and `column` start at 1."""

    path: str
    line: int | None = None
    column: int | None = None


class DataLocation(Location):
    """The position of the value at `pointer` in a YAML or JSON file.

    `pointer` does not affect equality, because YAML aliases give one position several pointers.
    """

    pointer: tuple[str | int, ...]


class RelatedLocation(NamedTuple):
    """A secondary location of a finding."""

    location: Location
    message: str


class Finding(NamedTuple):
    """One violation of the rule whose id is `rule`. Create it with `Rule.create_finding`."""

    rule: str
    message: str
    location: Location
    severity: Severity = "error"
    related: tuple[RelatedLocation, ...] = ()
    hint: str | None = None
    excerpt: str | None = None
    is_accepted: bool = False  # The change declares it as intended, so no configured severity makes it an error.


class Rejection(NamedTuple):
    """The reason for rejecting a body. The field names are JSON keys."""

    error: str
    code: str
    message: str
    missing_visible: list[str]
    skill: str | None
    template: str


class BodyCheckResult(NamedTuple):
    """The result for one PR or review body, with the values that were parsed from it."""

    kind: str
    path: str
    values: dict[str, int | str]
    closes: list[str]
    rejection: Rejection | None
    texts: dict[str, str]

    @property
    def ok(self) -> bool:
        return self.rejection is None
