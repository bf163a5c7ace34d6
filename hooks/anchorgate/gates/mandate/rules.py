"""The mandate gate's rules."""

from anchorgate.core.rules import Rule

MISSING_APPROVAL = Rule(
    "missing-approval",
    "The pull request has no valid approval from outside the author's model family.",
    "Models of one family miss the same defects. Request a reviewer with `anchorgate reviewers add`. The approval "
    "must be that reviewer's latest review decision, and its body must follow the review template.",
)
STALE_APPROVAL = Rule(
    "stale-approval",
    "The approval that meets the mandate is for an older commit.",
    "No reviewer outside the author's family has approved the later commits. Request a new review. With "
    "`discount-stale = true` such an approval does not count.",
    default_severity="warning",
)

RULES = (MISSING_APPROVAL, STALE_APPROVAL)
