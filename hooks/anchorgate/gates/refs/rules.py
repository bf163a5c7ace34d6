"""The ticket-reference gate's rules."""

from anchorgate.core.rules import Rule

TICKET_REF = Rule(
    "ticket-ref",
    "A comment or docstring cites a ticket.",
    "The ticket will go stale, so remove the reference, and give the reason if the comment does not. To keep a "
    "reference, add `ticket-ref-ok` to the comment on that line, or `ticket-ref-ok-next-line` on the line above.",
)
UNUSED_TICKET_REF_OK = Rule(
    "unused-ticket-ref-ok",
    "A `ticket-ref-ok` marker suppresses no finding.",
    "`ticket-ref-ok` applies only to its own line, and `ticket-ref-ok-next-line` only to the next. Remove the marker, "
    "or move it to the reference.",
    default_severity="warning",
)

RULES = (TICKET_REF, UNUSED_TICKET_REF_OK)
