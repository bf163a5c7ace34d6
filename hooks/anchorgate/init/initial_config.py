"""Writes a repository's initial config and templates."""

from anchorgate.config.loader import CONFIG_NAME
from anchorgate.config.model import Config, subtract_items
from anchorgate.core.messages import format_value
from anchorgate.files.paths import to_absolute_path
from anchorgate.files.reading import read_text
from anchorgate.files.writing import create_file, replace_file
from anchorgate.gates.body.policy import BodyPolicy
from anchorgate.gates.body.rejection import BODY_KIND_NAMES
from anchorgate.init.config_writer import render_config
from anchorgate.init.policy_inference import infer_policy
from anchorgate.init.spec_selection import SpecSelection
from anchorgate.init.summary import Summary, format_items
from anchorgate.init.template_discovery import find_pr_templates, find_review_templates, get_default_template_path

NEUTRAL_TEMPLATES = {
    "pr": """\
## Summary

<!-- What changes, and why. -->

## Testing

<!-- How you tested it: the commands that you ran, and their results. -->
""",
    "review": """\
## Summary

<!-- Your assessment of the change, and what must change before it is merged. -->

## Testing

<!-- What you ran or read to verify it. -->
""",
}
MAX_LISTED_ANCHOR_COUNT = 6


def write_initial_config(
    config: Config, specs: SpecSelection, summary: Summary, *, with_reviews: bool, on_gitlab: bool
) -> None:
    """Write the config and any missing template.

    A review policy is written if `with_reviews` is set or the project has a review template.
    """
    root = config.root
    template_paths_by_kind = {"pr": find_pr_templates(root)}
    review_template_paths = find_review_templates(root)
    if with_reviews or review_template_paths:
        template_paths_by_kind["review"] = review_template_paths
    policies = []
    for kind, template_paths in template_paths_by_kind.items():
        if not template_paths:
            template_paths.append(get_default_template_path(kind, on_gitlab=on_gitlab))
            create_file(to_absolute_path(template_paths[0], root), NEUTRAL_TEMPLATES[kind].encode())
            summary.changes.append(f"Wrote {template_paths[0]}, because no template was found.")
        policies.append(infer_policy(kind, {path: read_text(to_absolute_path(path, root)) for path in template_paths}))

    write_file = replace_file if config.path else create_file
    write_file(to_absolute_path(CONFIG_NAME, root), render_config(policies, specs).encode())
    used_paths = [each.template for policy in policies for each in (policy, *policy.variants) if each.template]
    bundler_note = " It turns misplaced-ref off, because a spec needs a bundler." if specs.uses_bundler else ""
    summary.changes.append(f"Wrote {CONFIG_NAME} from {format_items(used_paths)}.{bundler_note}")
    summary.changes.append(f"  {' '.join(map(_describe_policy, policies))} Delete optional anchors from the config.")
    if skipped_paths := subtract_items(template_paths_by_kind["pr"], used_paths):
        summary.changes.append(f"  Skipped {format_items(skipped_paths)}: no unique heading selects it as a variant.")


def _describe_policy(policy: BodyPolicy) -> str:
    requirement = "text that is not in the template"
    if policy.visible:
        requirement = format_items([format_value(anchor.name) for anchor in policy.visible], MAX_LISTED_ANCHOR_COUNT)
    return f"A {BODY_KIND_NAMES[policy.kind]} now needs {requirement}."
