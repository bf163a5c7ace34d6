"""Loads the template text of a body policy."""

import os

from anchorgate.config.model import Config, KeyPath
from anchorgate.core.errors import MissingFileError
from anchorgate.core.messages import format_value
from anchorgate.files.paths import to_absolute_path
from anchorgate.files.reading import decode_text, read_text
from anchorgate.gates.body.defaults import DEFAULT_POLICIES
from anchorgate.gates.body.policy import Anchor, BodyPolicy


def load_template_text(policy: BodyPolicy, config: Config) -> str:
    """Return the configured template of `policy`, the built-in one, or one that is generated from its anchors."""
    if policy.template:
        path = to_absolute_path(policy.template, config.root)
        try:
            return decode_text(config.snapshot.read(path), path)
        except MissingFileError:
            message = f"{policy.kind}.template: file {format_value(policy.template)} not found"
            raise config.create_error(message, *get_key_path(policy), "template") from None
    if policy.anchors == DEFAULT_POLICIES[policy.kind].anchors:
        return read_text(os.path.join(os.path.dirname(__file__), "templates", f"{policy.kind}.md"))
    return _generate_template(policy)


def get_key_path(policy: BodyPolicy) -> KeyPath:
    """Return the path of the table that defines `policy` in the config."""
    if policy.variant_number:
        return (policy.kind, "variants", policy.variant_number - 1)
    return (policy.kind,)


def _generate_template(policy: BodyPolicy) -> str:
    # Sorted, so that the order does not disclose which anchors are hidden.
    anchors = sorted(policy.anchors, key=lambda anchor: (anchor.form == "heading", anchor.name))
    blocks = [_render_anchor(anchor) for anchor in anchors]
    if policy.resolves != "optional":
        blocks.insert(0, "Resolves #")
    return "\n\n".join(blocks) + "\n"


def _render_anchor(anchor: Anchor) -> str:
    prefixes_by_form = {"heading": f"## {anchor.name}\n\n", "label": f"{anchor.name}: ", "line": f"{anchor.name} "}
    text = f"{prefixes_by_form[anchor.form]}<!-- Needs {anchor.expected_content}. -->"
    if anchor.optional:
        text += " <!-- Optional. -->"
    elif anchor.when_paths:
        text += f" <!-- Required only for changes to {', '.join(anchor.when_paths)}. -->"
    if anchor.checklist:
        text += "\n\n- [ ] Done"
    return text
