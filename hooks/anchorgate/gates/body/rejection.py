"""Builds the rejection of a body. It is never told which hidden anchors failed, so it cannot disclose them."""

from anchorgate.core.findings import Rejection
from anchorgate.core.messages import join_words
from anchorgate.gates.body.policy import BodyPolicy

ERRORS_BY_KIND = {
    "pr": ("PR Body Template Validation Failed", "PR_BODY_TEMPLATE_VALIDATION_FAILED"),
    "review": ("PR Review Template Validation Failed", "PR_REVIEW_TEMPLATE_VALIDATION_FAILED"),
}
BODY_KIND_NAMES = {"pr": "PR body", "review": "review"}
EARLY_APPROVAL_MESSAGE = (
    "This review approves, but it has unchecked items that block approval. "
    "Check the items that are done, or request changes."
)


def get_ticket_anchor_name(policy: BodyPolicy) -> str:
    """Return the name under which a rejection lists a missing ticket reference."""
    if policy.resolves == "any":
        return "Fixes #N"
    return "Resolves #N"


def build_rejection(policy: BodyPolicy, missing_visible: list[str]) -> Rejection:
    """Return the `body-template` rejection."""
    detail = _describe_missing(policy, missing_visible)
    message = (
        f"This {BODY_KIND_NAMES[policy.kind]} does not follow its template{detail}. "
        f"Read {_describe_instructions(policy)}, and fill in every part."
    )
    if policy.hidden:
        message += " Do not invent a substitute: more is checked than this message names."
    if policy.resolves == "any" and get_ticket_anchor_name(policy) in missing_visible:
        alternatives = ["another closing keyword", 'a line "Refs #N"']
        if policy.ticket_pattern:
            alternatives.append(f"text that matches {policy.ticket_pattern}")
        message += f" To link a ticket, {join_words(alternatives)} also counts."
    error, code = ERRORS_BY_KIND[policy.kind]
    return Rejection(error, code, message, missing_visible, policy.skill, policy.template or _format_command(policy))


def build_early_approval_rejection(policy: BodyPolicy) -> Rejection:
    """Return the `early-approval` rejection."""
    return build_rejection(policy, [])._replace(message=EARLY_APPROVAL_MESSAGE)


def _describe_missing(policy: BodyPolicy, missing_visible: list[str]) -> str:
    """Return a clause that names `missing_visible`. With hidden anchors, a full list would invite pasting it."""
    names = [f'"{name}"' for name in missing_visible]
    if not names:
        return ""
    if policy.hidden:
        return f": for one, {names[0]} is missing"
    verb = "is" if len(names) == 1 else "are"
    return f": {join_words(names, 'and')} {verb} missing"


def _describe_instructions(policy: BodyPolicy) -> str:
    """Return a phrase that names the skill and the templates of `policy`."""
    if policy.template:
        description = f"the template {policy.template}"
    else:
        description = f"the template that `{_format_command(policy)}` prints"
    if variant_paths := [variant.template for variant in policy.variants if variant.when and variant.template]:
        description += f" (or, where it fits better, {join_words(variant_paths)})"
    if policy.skill:
        return f"{policy.skill} and {description}"
    return description


def _format_command(policy: BodyPolicy) -> str:
    if policy.variant_number:
        return f"anchorgate template {policy.kind} --variant {policy.variant_number}"
    return f"anchorgate template {policy.kind}"
