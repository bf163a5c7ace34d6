"""A spec's path items, with references resolved to their operations and parameters."""

from typing import TYPE_CHECKING, NamedTuple

from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.object_types import METHODS_BY_VERSION

if TYPE_CHECKING:
    from anchorgate.parsers.openapi.spec import Spec

MAX_REFERENCE_CHAIN_LENGTH = 16


class Parameter(NamedTuple):
    name: str
    location: str  # The value of `in`.
    node: DocumentNode  # The item of the `parameters` list, which may be a reference.
    definition: DocumentNode  # `node` with references resolved.

    @property
    def unique_key(self) -> tuple[str, str]:
        """The name and location. Header names are case-insensitive."""
        if self.location == "header":
            return self.name.lower(), self.location
        return self.name, self.location


class ParameterList(NamedTuple):
    parameters: list[Parameter]
    is_complete: bool  # False if a parameter is unresolved or malformed, so none can be reported as missing.


class PathItem(NamedTuple):
    path: str | None  # None for a webhook or callback, whose key is not a path template.
    node: DocumentNode
    reference_chain: list[DocumentNode]  # `node`, then the path items that it references.
    operations_by_method: dict[str, DocumentNode]
    is_complete: bool  # False if the path item or one of its operations is unresolved.

    @property
    def operations(self) -> list[DocumentNode]:
        return list(self.operations_by_method.values())

    @property
    def parameters_parent(self) -> DocumentNode:
        """The first node of `reference_chain` that has `parameters`, or else `node`."""
        return next((node for node in self.reference_chain if "parameters" in node.value), self.node)


def collect_path_items(spec: "Spec") -> list[PathItem]:
    """Return the path items of `paths`, `webhooks` and all callbacks, in that order."""
    path_items = []
    for paths in spec.objects["paths"]:
        for path, node in get_patterned_fields(paths).items():
            path_items.append(_build_path_item(spec, path, node))
    if spec.has_json_schema:
        for node in spec.root.get_map_items("webhooks").values():
            path_items.append(_build_path_item(spec, None, node))
    for callback in spec.objects["callback"]:
        for node in get_patterned_fields(callback).values():
            path_items.append(_build_path_item(spec, None, node))
    return path_items


def get_parameters(spec: "Spec", parent: DocumentNode) -> ParameterList:
    """Return the parameters that `parent`, a path item or an operation, lists."""
    parameters = []
    for node in parent.get_list_items("parameters"):
        definition = spec.resolve_node(node)
        if definition is None:
            continue
        name = definition.get("name", str)
        location = definition.get("in", str)
        if name and location:
            parameters.append(Parameter(name, location, node, definition))
    items = parent.get_value("parameters", [])
    return ParameterList(parameters, is_complete=isinstance(items, list) and len(parameters) == len(items))


def get_patterned_fields(parent: DocumentNode) -> dict[str, DocumentNode]:
    """Return the children of `parent` that are mappings, except `x-` extensions."""
    return {
        key: parent.get_child(key)
        for key, child in parent.value.items()
        if isinstance(child, dict) and not key.startswith("x-")
    }


def _build_path_item(spec: "Spec", path: str | None, node: DocumentNode) -> PathItem:
    chain = [node]
    while len(chain) < MAX_REFERENCE_CHAIN_LENGTH and (target := spec.get_ref_target(chain[-1].value)):
        chain.append(target)
    final_target = spec.resolve_node(chain[-1])
    if final_target:
        chain[-1] = final_target
    methods = METHODS_BY_VERSION[spec.version or ""]
    operations_by_method: dict[str, DocumentNode] = {}
    for parent in reversed(chain):
        operations_by_method.update((key, parent.get_child(key)) for key in parent.value if key in methods)
        operations_by_method.update(parent.get_map_items("additionalOperations"))
    operations = {
        method: target for method, node in operations_by_method.items() if (target := spec.resolve_node(node))
    }
    is_complete = final_target is not None and len(operations) == len(operations_by_method)
    return PathItem(path, node, chain, operations, is_complete)
