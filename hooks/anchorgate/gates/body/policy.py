"""A body policy and its anchors. The field names are config keys."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from anchorgate.core.findings import Severity

DEPENDENCY_BOTS = (
    "dependabot",
    "dependabot[bot]",
    "dependabot-preview[bot]",
    "depfu[bot]",
    "pre-commit-ci[bot]",
    "pyup-bot",
    "renovate",
    "renovate[bot]",
    "renovate-bot",
    "scala-steward",
    "snyk-bot",
)
RELEASE_BOTS = (
    "*backport*[bot]",
    "*cherry*pick*[bot]",
    "*cherrypick-robot",
    "*release*[bot]",
    "*revert*[bot]",
    "changeset-bot[bot]",
    "mergify[bot]",
    "miss-islington*",
    "semantic-release-bot",
)


class Anchor(NamedTuple):
    """A heading, label or line that a body must contain, and the constraints on its content."""

    form: Literal["heading", "label", "line"]
    name: str
    aliases: tuple[str, ...] = ()
    range: tuple[int, int] | None = None
    one_of: tuple[str, ...] = ()
    checklist: Literal["all", "any", "one"] | None = None
    min_length: int = 0
    blocks_approval: bool = False
    optional: bool = False
    lead: bool = False
    pattern: str | None = None
    when_paths: tuple[str, ...] = ()

    @property
    def all_names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    @property
    def is_free_text(self) -> bool:
        """Whether the content is the author's prose, and not a value, a checklist or the rest of a fixed line."""
        return self.form != "line" and not (self.range or self.one_of or self.checklist or self.pattern)

    @property
    def expected_content(self) -> str:
        """The requirement as a phrase that follows "needs" in a message."""
        if self.range:
            return f"a whole number from {self.range[0]} to {self.range[1]}"
        if self.one_of:
            return f"one of {', '.join(self.one_of)}"
        if self.checklist == "all":
            return "every item checked"
        if self.checklist == "any":
            return "at least one item checked"
        if self.checklist == "one":
            return "exactly one item checked"
        if self.pattern:
            return f"text that matches {self.pattern}"
        if self.min_length:
            return f"at least {self.min_length} characters of your own text"
        return "your own text"


class BodyPolicy(NamedTuple):
    """The `[pr]` or `[review]` table, or one of its variants."""

    kind: str
    visible: tuple[Anchor, ...]
    hidden: tuple[Anchor, ...]
    resolves: str
    ticket_pattern: str | None = None
    severity: Severity = "error"
    enabled: bool = True
    is_configured: bool = False  # The config has this kind's table, even an empty one.
    template: str | None = None
    skill: str | None = None
    when: str | None = None  # The heading that selects this variant.
    when_authors: tuple[str, ...] = ()
    when_labels: tuple[str, ...] = ()
    variant_number: int = 0  # The position among the variants, from 1; 0 for the table itself.
    inherited_anchors: tuple[Anchor, ...] = ()  # Those of a variant that sets only one of `visible` and `hidden`.
    variants: tuple["BodyPolicy", ...] = ()
    only_authors: tuple[str, ...] = ()
    skip_authors: tuple[str, ...] = DEPENDENCY_BOTS + RELEASE_BOTS
    only_labels: tuple[str, ...] = ()
    skip_labels: tuple[str, ...] = ()
    skip_drafts: bool = False
    skip_generated: bool = True

    @property
    def anchors(self) -> tuple[Anchor, ...]:
        return self.visible + self.hidden

    @property
    def requires_ticket_line(self) -> bool:
        return self.resolves in ("required", "linked")

    def remove_anchors(self, anchors: Collection[Anchor]) -> "BodyPolicy":
        """Return a copy of this policy without `anchors`."""
        return self._replace(
            visible=tuple(anchor for anchor in self.visible if anchor not in anchors),
            hidden=tuple(anchor for anchor in self.hidden if anchor not in anchors),
        )
