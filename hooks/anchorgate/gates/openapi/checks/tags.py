"""Checks of the top-level list of tags."""

from collections.abc import Iterator

from anchorgate.core.messages import format_value
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.validation.cycles import find_cycles
from anchorgate.gates.openapi.violation import Violation
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec


@register_check
def check_duplicate_tags(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each tag that has the name of an earlier tag."""
    first_tag_by_name: dict[str, DocumentNode] = {}
    for tag in spec.objects["tag"]:
        name = tag.get("name", str)
        if name is None:
            continue
        first_tag = first_tag_by_name.setdefault(name, tag)
        if first_tag is not tag:
            message = f"duplicate tag {format_value(name)}"
            related = [(first_tag, "first listed here")]
            yield Violation(rules.DUPLICATE_TAG, message, tag, key=("name",), related=related)


@register_check
def check_tag_parents(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """In 3.2, report each undefined parent tag, and each cycle of parents."""
    if spec.version != "3.2":
        return
    tags = {name: tag for tag in spec.objects["tag"] if (name := tag.get("name", str)) is not None}
    parent_names = {name: parent for name, tag in tags.items() if (parent := tag.get("parent", str)) is not None}
    for name, parent_name in parent_names.items():
        if parent_name not in tags:
            message = f"parent tag {format_value(parent_name)} is not defined"
            yield Violation(
                rules.TAG_PARENT, message, tags[name], key=("parent",), suggestion_input=(parent_name, tags)
            )
    for name in find_cycles(parent_names):
        message = f"circular parent: tag {format_value(name)} is its own ancestor"
        yield Violation(rules.TAG_PARENT, message, tags[name], key=("parent",))
