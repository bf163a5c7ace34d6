"""Checks a body's ticket references against `resolves` and `ticket-pattern`."""

import re
from collections.abc import Iterator

from anchorgate.core.findings import Finding, Location
from anchorgate.gates.body import rules
from anchorgate.gates.body.body import Body
from anchorgate.gates.body.closing_keywords import find_declared_tickets, iter_closing_references
from anchorgate.gates.body.patterns import has_match
from anchorgate.gates.body.policy import BodyPolicy
from anchorgate.gates.body.template import Template


def has_required_ticket(body: Body, policy: BodyPolicy, template: Template) -> bool:
    """Return whether `body` refers to a ticket in the way that `policy.resolves` requires."""
    if policy.resolves == "optional":
        return True
    if policy.resolves == "any" and any(iter_closing_references(body.lines, body.platform)):
        return True
    keywords = ["resolves"]
    if policy.resolves != "required" or body.metadata.is_draft:
        keywords.append("refs")
    if any(find_declared_tickets(body.lines, keyword, body.platform) for keyword in keywords):
        return True
    if not policy.ticket_pattern:
        return False
    # The template can contain an example of a ticket.
    lines = [line for line in body.lines if line.kind != "code" and template.is_authored(line.text)]
    if policy.resolves != "any":
        lines = [line for line in lines if re.match(rf"(?i)\W*(?:{'|'.join(keywords)})\b", line.prose)]
    return has_match(
        policy.ticket_pattern, "\n".join(text for line in lines for text in (line.prose, *line.link_targets))
    )


def check_closing_keywords(body: Body, policy: BodyPolicy) -> Iterator[Finding]:
    """Report each closing reference whose ticket has no `Resolves` line, if `policy` requires such lines."""
    if policy.resolves in ("optional", "any"):
        return
    resolved_tickets = find_declared_tickets(body.lines, "resolves", body.platform)
    for line, ticket in iter_closing_references(body.lines, body.platform):
        if ticket.lower() not in resolved_tickets:
            yield rules.CLOSING_KEYWORD.create_finding(
                f"{body.platform} would close {ticket} for this line, but that ticket has no Resolves line",
                Location(body.path, line.number, 1),
                hint=f'put "Resolves {ticket}" on a line of its own, or write "Refs {ticket}" to leave it open',
            )
