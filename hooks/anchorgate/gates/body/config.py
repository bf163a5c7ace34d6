"""The `[pr]` and `[review]` tables."""

from collections.abc import Iterator
from typing import Any

from anchorgate.config.model import Config, Table, subtract_items, to_keyword_arguments
from anchorgate.gates.body.anchor_matching import find_words
from anchorgate.gates.body.defaults import DEFAULT_POLICIES
from anchorgate.gates.body.policy import Anchor, BodyPolicy

BODY_KINDS = tuple(DEFAULT_POLICIES)
ANCHOR_LIST_KEYS = ("visible", "hidden")
ANCHOR_FORMS = ("heading", "label", "line")


def parse_policy(config: Config, kind: str) -> BodyPolicy:
    """Return the policy for `kind` ("pr" or "review"): its table applied over the default policy."""
    if kind not in config.tables:
        return DEFAULT_POLICIES[kind]
    table = config.tables[kind]
    policy = _apply_table(DEFAULT_POLICIES[kind], table)
    variants = (
        _parse_variant(policy, variant_table)._replace(variant_number=number)
        for number, variant_table in enumerate(table.get("variants", ()), 1)
    )
    return policy._replace(variants=tuple(variants))


def find_weakenings(old: Config, new: Config) -> Iterator[str]:
    """Yield each enabled policy that changed other than by gaining anchors. No description names an anchor."""
    for kind in BODY_KINDS:
        old_policy = parse_policy(old, kind)
        if old_policy.is_configured and old_policy.enabled and not _is_extension(old_policy, parse_policy(new, kind)):
            yield f"alters the [{kind}] policy"


def _apply_table(inherited: BodyPolicy, table: Table) -> BodyPolicy:
    fields = to_keyword_arguments(table)
    fields.pop("variants", None)
    if any(key in table for key in ANCHOR_LIST_KEYS):
        for key in ANCHOR_LIST_KEYS:
            fields[key] = tuple(map(_parse_anchor, table.get(key, ())))
    return inherited._replace(is_configured=True, **fields)


def _parse_variant(policy: BodyPolicy, table: Table) -> BodyPolicy:
    """Return the variant in `table`. It inherits an anchor list that it omits, unless that is the built-in one."""
    variant = _apply_table(policy, table)
    if ("visible" in table) == ("hidden" in table) or policy.anchors == DEFAULT_POLICIES[policy.kind].anchors:
        return variant
    own_names = {anchor.name.casefold() for anchor in variant.anchors}
    omitted_anchors = policy.hidden if "visible" in table else policy.visible
    inherited_anchors = tuple(anchor for anchor in omitted_anchors if anchor.name.casefold() not in own_names)
    if "visible" in table:
        return variant._replace(hidden=inherited_anchors, inherited_anchors=inherited_anchors)
    return variant._replace(visible=inherited_anchors, inherited_anchors=inherited_anchors)


def _parse_anchor(table: Table) -> Anchor:
    fields = to_keyword_arguments(table)
    form: Any = next(form for form in ANCHOR_FORMS if form in fields)
    name = fields.pop(form)
    fields["aliases"] = tuple(map(_normalize_name, fields.get("aliases", ())))
    if bounds := fields.get("range"):
        fields["range"] = (int(min(bounds)), int(max(bounds)))
    fields.setdefault("blocks_approval", find_words(name)[:1] == ("required",))
    return Anchor(form, _normalize_name(name), **fields)


def _normalize_name(name: str) -> str:
    return name.strip().removesuffix(":")


def _is_extension(old: BodyPolicy, new: BodyPolicy) -> bool:
    """Return whether `new` differs from `old` only by added anchors, a higher severity, or `template` and `skill`."""
    if subtract_items(old.visible, new.anchors) or subtract_items(old.hidden, new.hidden):
        return False
    if len(old.variants) != len(new.variants) or not all(map(_is_extension, old.variants, new.variants)):
        return False
    if new.severity == "error":
        new = new._replace(severity=old.severity)
    ignored_fields = ("visible", "hidden", "inherited_anchors", "template", "skill", "variants")
    return old == new._replace(**{field: getattr(old, field) for field in ignored_fields})
