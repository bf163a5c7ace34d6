"""Compares the properties of two object variants."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from anchorgate.core.findings import Severity
from anchorgate.core.messages import format_value
from anchorgate.gates.breaking.comparison import Change, Edge, Pair, Result
from anchorgate.gates.breaking.schemas.keywords import create_change, describe_nodes, find_nodes
from anchorgate.gates.breaking.schemas.members import merge_member_changes
from anchorgate.gates.breaking.schemas.variant import Variant
from anchorgate.parsers.data.references import DocumentNode

if TYPE_CHECKING:
    from anchorgate.gates.breaking.schemas.comparer import SchemaComparer

ADDITIONAL_KEYWORDS = ("additionalProperties", "unevaluatedProperties")


class ObjectComparer:
    """Compares `variants`. A client sends only declared properties, and ignores unknown ones that it receives."""

    def __init__(self, comparer: "SchemaComparer", variants: Pair[Variant]) -> None:
        self._comparer = comparer
        self._variants = variants
        self._hiding_keyword = "readOnly" if variants.is_sent else "writeOnly"
        self._hidden = variants.map_items(self._find_hidden_properties)
        self._additional = variants.map_items(_get_additional_schemas)

    def iter_results(self) -> Iterator[Result]:
        old, new, is_sent = self._variants
        removed_names = [name for name in old.properties if _is_visible(name, old, self._hidden.old)]
        removed_names = [name for name in removed_names if not _is_visible(name, new, self._hidden.new)]
        yield from merge_member_changes(map(self._report_removal, removed_names), old, new)
        yield from merge_member_changes(self._compare_required(set(removed_names)), new, old)
        for name, nodes in new.properties.items():
            if name in self._hidden.old or name in self._hidden.new:
                continue
            if name in old.properties:
                yield from self._comparer.compare_nodes(Pair(old.properties[name], nodes, is_sent))
            elif is_sent and name in old.required and not old.find_node("patternProperties"):
                old_nodes = self._additional.old or [old.required[name]._replace(value=True)]
                yield from self._comparer.compare_nodes(Pair(old_nodes, nodes, is_sent))
            else:
                yield from self._compare_with_map_values(name, nodes)
        if is_sent:
            yield from self._compare_closed_members()
        yield from self._compare_additional_properties()
        yield from self._compare_pattern_properties()
        yield from self._compare_property_names()

    def _find_hidden_properties(self, variant: Variant) -> dict[str, DocumentNode]:
        """Return the `readOnly` or `writeOnly` node of each property that is absent in this direction."""
        keyword = self._hiding_keyword
        flags = {name: self._comparer.find_flag(variant, nodes, keyword) for name, nodes in variant.properties.items()}
        return {name: flag for name, flag in flags.items() if flag}

    def _report_removal(self, name: str) -> Change:
        old, new, is_sent = self._variants
        hiding_node = self._hidden.new.get(name)
        if is_sent:
            is_certain = _is_closed(self._additional.new) and not hiding_node and not new.find_node("patternProperties")
        else:
            is_certain = name in old.required
        text = f"became {self._hiding_keyword}" if hiding_node else "was removed"
        prefix = "required " if name in old.required else ""
        nodes = Pair(old.properties[name][0], hiding_node, is_sent)
        message = f"{prefix}property {format_value(name)} {text}"
        change = self._create_change(nodes, "error" if is_certain else "warning", name, message)
        return change._replace(is_deprecated=bool(self._comparer.find_flag(old, old.properties[name], "deprecated")))

    def _compare_required(self, removed_names: set[str]) -> Iterator[Change]:
        variants, hidden = self._variants, self._hidden
        for name, node in variants.target.required.items():
            if name in hidden.target or (name in variants.source.required and name not in hidden.source):
                continue
            if not variants.is_sent and name in removed_names:
                continue
            nodes = variants.create_pair(None, node)
            message = f"property {format_value(name)} is no longer required"
            if variants.is_sent and name in hidden.old:
                nodes = Pair(hidden.old[name], variants.new.properties.get(name, [node])[0], is_sent=True)
                message = f"required property {format_value(name)} is no longer readOnly"
            elif variants.is_sent and name in variants.old.properties:
                message = f"property {format_value(name)} became required"
            elif variants.is_sent:
                message = f"required property {format_value(name)} was added"
            yield self._create_change(nodes, "error", name, message)

    def _compare_with_map_values(self, name: str, nodes: list[DocumentNode]) -> Iterator[Change]:
        """Check the new property `name`, which was a valid key of the old map, against the schema of its values."""
        value_schemas, is_sent = self._additional.old, self._variants.is_sent
        if _is_map(value_schemas) and not self._comparer.is_compatible(Pair(value_schemas, nodes, is_sent)):
            message = f"new property {format_value(name)} does not match the old additionalProperties"
            yield self._create_change(Pair(value_schemas[0], nodes[0], is_sent), "warning", name, message)

    def _compare_closed_members(self) -> Iterator[Change]:
        """Report the properties that a closed `allOf` member starts to reject, because another member declares them."""
        rejected = self._variants.map_items(_find_rejected_properties)
        for name, node in rejected.new.items():
            if name not in rejected.old and _is_visible(name, self._variants.old, self._hidden.old):
                message = f"property {format_value(name)} is rejected by a member with additionalProperties: false"
                nodes = Pair(self._variants.old.properties[name][0], node, is_sent=True)
                yield self._create_change(nodes, "error", name, message)

    def _compare_additional_properties(self) -> Iterator[Result]:
        schemas = self._additional
        if _is_closed(schemas.source) or not (_is_closed(schemas.target) or _is_map(schemas.target)):
            return
        nodes = schemas.map_items(lambda subschemas: next(iter(subschemas), None))
        keyword = str(schemas.target[0].pointer[-1])
        if _is_closed(schemas.target):
            if not schemas.is_sent:
                return
            is_certain = bool(schemas.old) and keyword == "additionalProperties"
            severity: Severity = "error" if is_certain else "warning"
            yield create_change(self._variants, nodes, severity, keyword, f"{keyword} became false")
        elif _is_map(schemas.source) or (schemas.is_sent and schemas.old):
            yield from self._comparer.compare_nodes(schemas)
        else:
            yield create_change(self._variants, nodes, "warning", keyword, describe_nodes(keyword, nodes))

    def _compare_pattern_properties(self) -> Iterator[Result]:
        schemas = self._variants.map_items(lambda variant: variant.merge_maps("patternProperties"))
        for pattern in schemas.old | schemas.new:
            if pattern in schemas.old and pattern in schemas.new:
                yield from self._comparer.compare_nodes(
                    Pair(schemas.old[pattern], schemas.new[pattern], schemas.is_sent)
                )
                continue
            is_rejected = pattern in schemas.source and _is_closed(self._additional.target)
            if is_rejected and not schemas.is_sent:
                continue  # Clients ignore unknown properties.
            if pattern in schemas.target or self._additional.target:
                old_nodes, new_nodes = schemas.old.get(pattern, [None]), schemas.new.get(pattern, [None])
                verb = "added" if pattern in schemas.new else "removed"
                message = f"patternProperties entry {format_value(pattern)} was {verb}"
                nodes = Pair(old_nodes[0], new_nodes[0], schemas.is_sent)
                # Another pattern may match the same names.
                severity: Severity = "error" if is_rejected and not schemas.target else "warning"
                yield create_change(self._variants, nodes, severity, f"pattern {pattern}", message)

    def _compare_property_names(self) -> Iterator[Result]:
        """Compare `propertyNames`. Only a map has names other than the declared ones, so only there is it an error."""
        variants = self._variants
        if not variants.target.find_node("propertyNames"):
            return
        schemas = variants.map_items(lambda variant: self._comparer.get_schema(_get_name_schemas(variant)))
        comparison = self._comparer.compare_schemas(schemas)
        has_free_names = self._additional.source or not variants.source.properties
        if has_free_names and not _is_closed(self._additional.source):
            yield Edge(comparison)
        elif not self._comparer.has_no_changes(comparison):
            nodes = find_nodes(variants, "propertyNames")
            yield create_change(variants, nodes, "warning", "propertyNames", describe_nodes("propertyNames", nodes))

    def _create_change(self, nodes: Pair[DocumentNode | None], severity: Severity, name: str, message: str) -> Change:
        return create_change(self._variants, nodes, severity, f"property {name}", message)._replace(property_name=name)


def _is_visible(name: str, variant: Variant, hidden_properties: dict[str, DocumentNode]) -> bool:
    return name in variant.properties and name not in hidden_properties


def _get_additional_schemas(variant: Variant) -> list[DocumentNode]:
    """Return the schemas of the undeclared properties. `false` comes first."""
    for keyword in ADDITIONAL_KEYWORDS:
        if nodes := variant.get_nodes(keyword, dict, bool):
            return sorted(nodes, key=lambda node: node.value is not False)
    return []


def _get_name_schemas(variant: Variant) -> list[DocumentNode]:
    """Return the schemas of the property names, which are always strings."""
    return [*variant.get_nodes("propertyNames", dict, bool), variant.node._replace(value={"type": "string"})]


def _is_closed(additional_schemas: list[DocumentNode]) -> bool:
    return any(node.value is False for node in additional_schemas)


def _is_map(additional_schemas: list[DocumentNode]) -> bool:
    """Return whether undeclared properties are allowed, and restricted by a schema."""
    has_schema = any(type(node.value) is dict and node.value for node in additional_schemas)
    return has_schema and not _is_closed(additional_schemas)


def _find_rejected_properties(variant: Variant) -> dict[str, DocumentNode]:
    """Return the `additionalProperties: false` that rejects each property that only other conjuncts declare."""
    rejected = {}
    for node in variant.conjuncts:
        if type(node.value) is not dict or "patternProperties" in node.value:
            continue
        if node.value.get("additionalProperties") is False:
            declared_names = node.get("properties", dict) or {}
            names = (name for name in variant.properties if name not in declared_names)
            rejected.update(dict.fromkeys(names, node.get_child("additionalProperties")))
    return rejected
