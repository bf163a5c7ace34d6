"""The breaking-change gate's rules."""

from anchorgate.core.rules import Rule

BREAKING_CHANGE = Rule(
    "breaking-change",
    "An edit to a spec breaks existing clients.",
    "The API rejects something that clients could send, or returns something that they could not receive. "
    "If that is intended, raise the major number of `info.version`, or add the hint's `BREAKING CHANGE:` line to a "
    "commit message or the PR body. Removing what the base had marked `deprecated` is only a warning.",
)
RISKY_CHANGE = Rule(
    "risky-change",
    "An edit to a spec breaks some clients, or its effect cannot be determined.",
    "For example, a response has a new enum value, or a `pattern` changed. Check how your clients handle it.",
    default_severity="warning",
)

RULES = (BREAKING_CHANGE, RISKY_CHANGE)
