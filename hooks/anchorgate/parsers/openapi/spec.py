"""A spec as typed objects and resolved references, across all the files that it references."""

from collections import defaultdict
from functools import cached_property

from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.references import DocumentLoader, DocumentNode
from anchorgate.parsers.openapi.path_items import PathItem, collect_path_items, get_patterned_fields
from anchorgate.parsers.openapi.visitor import SpecVisitor


class Spec(SpecVisitor):
    """The visitor's results, with the lookups that checks use."""

    def __init__(self, document: Document, load_document: DocumentLoader) -> None:
        super().__init__(document, load_document)
        self._final_targets: dict[int, DocumentNode | None] = {}

    @cached_property
    def path_items(self) -> list[PathItem]:
        """The path items of `paths`, `webhooks` and all callbacks."""
        return collect_path_items(self)

    def get_schemas_with(self, keyword: str) -> list[DocumentNode]:
        """Return the schemas that have `keyword`."""
        return self.schemas_by_keyword.get(keyword, [])

    @cached_property
    def schemas_by_keyword(self) -> dict[str, list[DocumentNode]]:
        """The schemas that have each keyword. In 2.0, parameters and headers have schema keywords too."""
        kinds = ["schema"]
        if self.version == "2.0":
            kinds += ["parameter", "header", "primitives-items"]
        schemas_by_keyword = defaultdict(list)
        for kind in kinds:
            for schema in self.objects[kind]:
                for keyword in schema.value:
                    schemas_by_keyword[keyword].append(schema)
        return dict(schemas_by_keyword)

    def get_responses(self, operation: DocumentNode) -> list[DocumentNode]:
        """Return the responses of `operation` that resolve."""
        responses = self.resolve_node(operation.get_child("responses")) if "responses" in operation.value else None
        if responses is None:
            return []
        return list(filter(None, map(self.resolve_node, get_patterned_fields(responses).values())))

    def get_ref_target(self, value: object) -> DocumentNode | None:
        """Return the mapping that the `$ref` in the mapping `value` directly refers to, or None."""
        return self._ref_targets.get(id(value))

    def resolve_node(self, node: DocumentNode) -> DocumentNode | None:
        """Follow `$ref` from `node` to a mapping without one. Return None if that fails (a check reports it)."""
        if not isinstance(node.value, dict):
            return None
        target: DocumentNode | None = node
        visited_ids = []
        while target and "$ref" in target.value:
            value_id = id(target.value)
            if value_id in self._final_targets:
                target = self._final_targets[value_id]
                break
            visited_ids.append(value_id)
            self._final_targets[value_id] = None  # Terminates a cycle.
            target = self.get_ref_target(target.value)
        self._final_targets.update(dict.fromkeys(visited_ids, target))
        return target
