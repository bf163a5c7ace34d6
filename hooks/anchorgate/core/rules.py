"""The definition of a rule, and the registry of gates and their rules."""

from importlib import import_module
from typing import NamedTuple

from anchorgate.core.findings import Finding, Location, RelatedLocation, Severity

# Each key is the name of a package in `gates`.
GATE_TITLES = {
    "body": "Bodies",
    "openapi": "OpenAPI",
    "lockstep": "Lockstep",
    "breaking": "Breaking changes",
    "refs": "Ticket references",
    "mandate": "Review mandate",
    "policy": "Changes to the policy",
}


class Rule(NamedTuple):
    """The single definition of a rule's id, default severity and documentation."""

    id: str
    summary: str  # One sentence that says what is wrong.
    explanation: str  # Why it matters and how to fix it, in Markdown.
    default_severity: Severity = "error"
    is_configurable: bool = True  # False if a lower severity would pass input that was not checked.

    def create_finding(
        self,
        message: str,
        location: Location,
        *,
        related: tuple[RelatedLocation, ...] = (),
        hint: str | None = None,
        excerpt: str | None = None,
    ) -> Finding:
        """Return a finding of this rule at its default severity."""
        return Finding(self.id, message, location, self.default_severity, related, hint, excerpt)


def load_rules(gate_name: str) -> tuple[Rule, ...]:
    """Return the rules of one gate. Only its `rules` module is imported."""
    rules: tuple[Rule, ...] = import_module(f"anchorgate.gates.{gate_name}.rules").RULES
    return rules


def load_all_rules() -> dict[str, Rule]:
    """Return the rules of every gate, by id."""
    return {rule.id: rule for gate_name in GATE_TITLES for rule in load_rules(gate_name)}
