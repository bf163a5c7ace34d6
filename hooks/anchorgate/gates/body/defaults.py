"""The built-in body policies, which apply if the config defines no anchors."""

from anchorgate.gates.body.policy import Anchor, BodyPolicy

SCORE_NAMES = ("ARCH_ALIGNMENT", "CONTENT_COMPLETENESS", "EXECUTION_QUALITY", "PRODUCTIVITY", "IMPACT", "COMPLEXITY")

DEFAULT_POLICIES = {
    "pr": BodyPolicy(
        kind="pr",
        visible=(
            Anchor("label", "Evidence"),
            Anchor("heading", "Test Evidence"),
            Anchor("heading", "Post-Merge Validation"),
        ),
        hidden=(Anchor("heading", "Deltas"), Anchor("line", "Authored by")),
        resolves="required",
    ),
    "review": BodyPolicy(
        kind="review",
        visible=(
            *(Anchor("label", f"[{score}]", range=(0, 100)) for score in SCORE_NAMES),
            Anchor("label", "[EFFORT_PROFILE]"),
        ),
        hidden=(
            Anchor("heading", "Strategic-Fit Decision"),
            Anchor("heading", "Depth Floor", aliases=("Delta Depth Floor",)),
            Anchor("heading", "Required Actions", blocks_approval=True),
        ),
        resolves="optional",
    ),
}
