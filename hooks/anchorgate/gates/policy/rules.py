"""The policy gate's rule. Its severity is not configurable, because the change under review could lower it."""

from anchorgate.core.rules import Rule

WEAKENED_POLICY = Rule(
    "weakened-policy",
    "A pull request makes the gates check less.",
    "The file gates use the pull request's own config, because bindings move with the code. This warning shows "
    "reviewers a removed binding, a new exclusion or a lowered severity. If that is intended, no action is needed.",
    default_severity="warning",
    is_configurable=False,
)
RULES = (WEAKENED_POLICY,)
