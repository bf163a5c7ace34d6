"""Compares the two sides of a binding."""

from collections.abc import Iterator

from anchorgate.core.findings import Finding, RelatedLocation
from anchorgate.core.messages import format_value
from anchorgate.gates.lockstep import rules
from anchorgate.gates.lockstep.value_set import ENUM_LABEL, Comparison, LocatedValue, ValueSet


def check_drift(comparison: Comparison) -> Iterator[Finding]:
    """Report each value that is on only one side, unless the binding's `relation` or `ignore` allows it."""
    binding, spec, source = comparison
    only_in_spec, only_in_source = find_differences(comparison)
    rule, noun = (rules.FIELD_DRIFT, "fields") if binding.take == "fields" else (rules.ENUM_DRIFT, "values")
    fix_hint = ""
    if spec.name == ENUM_LABEL:
        fix_hint = " (`anchorgate lockstep --fix` does that)"
    for item in only_in_spec:
        yield rule.create_finding(
            f"{format_value(item.value)} is in {spec.name} but not in {source.name}",
            item.get_location(),
            related=(RelatedLocation(source.get_location(), f"the source lists its {noun} here"), *source.related),
            hint=f"add it to the source, or remove it from the spec{fix_hint}",
        )
    for item in only_in_source:
        yield rule.create_finding(
            f"{format_value(item.value)} is in {source.name} but not in {spec.name}",
            spec.get_location(),
            related=(RelatedLocation(item.get_location(), "the source defines it here"), *source.related),
            hint=f"remove it from the source, or add it to the spec{fix_hint}",
        )


def check_unused_ignores(comparison: Comparison) -> Iterator[Finding]:
    """Report each entry of the binding's `ignore` that exempts no difference, because it could hide a later drift."""
    binding, spec, source = comparison
    only_in_spec, only_in_source = find_differences(comparison._replace(binding=binding._replace(ignore=())))
    difference_keys = {to_hashable(item.value) for item in only_in_spec + only_in_source}
    for value in binding.ignore:
        if to_hashable(value) not in difference_keys:
            message = f"the binding to {source.name} ignores {format_value(value)}, which causes no drift"
            yield rules.UNUSED_IGNORE.create_finding(message, spec.get_location(), hint="remove it from `ignore`")


def find_differences(comparison: Comparison) -> tuple[list[LocatedValue], list[LocatedValue]]:
    """Return the values only in the spec and those only in the source, except those that the binding allows."""
    binding, spec, source = comparison
    spec_items, source_items = _index_by_value(spec), _index_by_value(source)
    ignored_keys = set(map(to_hashable, binding.ignore))
    only_in_spec, only_in_source = [], []
    if binding.relation != "source-in-spec":
        only_in_spec = _filter_unmatched(spec_items, source_items.keys() | ignored_keys)
    if binding.relation != "spec-in-source":
        only_in_source = _filter_unmatched(source_items, spec_items.keys() | ignored_keys)
    return only_in_spec, only_in_source


def to_hashable(value: object) -> object:
    """Return a key for the scalar `value` that distinguishes `True` from `1`, which Python treats as equal."""
    return (isinstance(value, bool), value)


def _index_by_value(value_set: ValueSet) -> dict[object, LocatedValue]:
    """Return the first item with each value. `null` is omitted, because it only marks an enum as nullable."""
    items_by_key: dict[object, LocatedValue] = {}
    for item in value_set.items:
        if item.value is not None:
            items_by_key.setdefault(to_hashable(item.value), item)
    return items_by_key


def _filter_unmatched(items_by_key: dict[object, LocatedValue], allowed_keys: set[object]) -> list[LocatedValue]:
    return [item for key, item in items_by_key.items() if key not in allowed_keys]
