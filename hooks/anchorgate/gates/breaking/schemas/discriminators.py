"""Compares the discriminator values that select the branches of two unions."""

from collections.abc import Callable

from anchorgate.core.messages import format_value
from anchorgate.gates.breaking.comparison import Change, Pair
from anchorgate.gates.breaking.schemas.keywords import describe_edit, describe_values
from anchorgate.gates.breaking.schemas.variant import Tag, Variant

# Returns the allowed values of each property that has an enum.
ConstantsGetter = Callable[[Variant], dict[str, frozenset[object]]]


class TagComparer:
    def __init__(self, variants: Pair[list[Variant]], get_constants: ConstantsGetter) -> None:
        self._variants = variants
        self._get_constants = get_constants
        # If the old mapping or names contradict the property's enum, clients can only have used the enum's values.
        self._prefers_enum = any(map(self._has_contradicted_tag, variants.old))
        self._values = variants.map_items(lambda items: frozenset().union(*map(self.get_values, items)))

    def get_values(self, variant: Variant) -> frozenset[str]:
        """Return the discriminator values that select `variant`."""
        if variant.tag is None:
            return frozenset()
        if self._prefers_enum:
            return self._get_enum_values(variant, variant.tag) or variant.tag.values
        return variant.tag.values

    def compare_tags(self, source: Variant, target: Variant | None) -> Change | None:
        """Return the change to the values of `source`. `target` is the branch that it was matched with, if any."""
        target_tag = (target or self._variants.target[0]).tag
        if target_tag is None:
            return None
        if source.tag is None:
            return self._compare_untagged(source, target_tag) if target else None
        tags = self._variants.create_pair(source.tag, target_tag)
        if tags.old.property_name != tags.new.property_name:
            names = tags.map_items(lambda tag: format_value(tag.property_name))
            message = describe_edit("discriminator property", names.old, names.new)
            return Change("error", "discriminator", message, tags.old.node, tags.new.node)
        missing_values = sorted(self.get_values(source) - self._values.target)
        if not missing_values:
            return None
        if target and (replaced_values := sorted(self.get_values(target) - self._values.source)):
            texts = self._variants.create_pair(format_value(missing_values[0]), format_value(replaced_values[0]))
            message = describe_edit("discriminator value", texts.old, texts.new)
            return Change("error", message, message, tags.old.node, tags.new.node)
        message = describe_values("discriminator value", missing_values, "removed" if tags.is_sent else "added")
        return Change(tags.constraint_severity, message, message, tags.old.node, tags.new.node)

    def _compare_untagged(self, source: Variant, target_tag: Tag) -> Change | None:
        """Warn if only the target's union has a discriminator, unless an enum already fixes the property's values."""
        if not source.branches or self._get_enum_values(source, target_tag):
            return None
        nodes = self._variants.create_pair(source.branches[0].parent, target_tag.node)
        message = f"discriminator was {'added' if nodes.is_sent else 'removed'}"
        return Change("warning", "discriminator", message, nodes.old, nodes.new)

    def _get_enum_values(self, variant: Variant, tag: Tag) -> frozenset[str]:
        return frozenset(map(str, self._get_constants(variant).get(tag.property_name, ())))

    def _has_contradicted_tag(self, variant: Variant) -> bool:
        if variant.tag is None:
            return False
        enum_values = self._get_enum_values(variant, variant.tag)
        return bool(enum_values) and enum_values.isdisjoint(variant.tag.values)
