"""The subschemas that a schema combines with `allOf`, `oneOf`, `anyOf` and `$ref`."""

from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

MAX_CONJUNCT_COUNT = 50


def get_conjuncts(spec: Spec, schema: DocumentNode) -> list[DocumentNode] | None:
    """Return `schema` and every schema that it includes through `allOf` and `$ref`, transitively.

    Return None if a reference is unresolved, or if there are more than `MAX_CONJUNCT_COUNT` schemas.
    """
    conjuncts = []
    queue = [schema]
    visited_ids = {id(schema.value)}
    for node in queue:
        subschemas = []
        # Before 3.1, the siblings of `$ref` are ignored.
        if spec.has_json_schema or "$ref" not in node.value:
            conjuncts.append(node)
            subschemas = node.get_list_items("allOf")
        if "$ref" in node.value:
            target = spec.get_ref_target(node.value)
            if target is None:
                return None
            subschemas.append(target)
        queue += (subschema for subschema in subschemas if id(subschema.value) not in visited_ids)
        visited_ids.update(id(subschema.value) for subschema in subschemas)
        if len(queue) > MAX_CONJUNCT_COUNT:
            return None
    return conjuncts


def get_alternatives(schema: DocumentNode) -> list[DocumentNode]:
    """Return the `oneOf` and `anyOf` subschemas of `schema`."""
    return [*schema.get_list_items("oneOf"), *schema.get_list_items("anyOf")]
