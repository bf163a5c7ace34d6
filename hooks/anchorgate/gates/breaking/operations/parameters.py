"""Reads and compares parameters and headers."""

from collections.abc import Iterator
from typing import NamedTuple

from anchorgate.core.messages import format_value
from anchorgate.gates.breaking.comparison import Change, Edge, Pair, Result
from anchorgate.gates.breaking.operations.operation import TEMPLATE_VARIABLE, Operation
from anchorgate.gates.breaking.schemas.comparer import SchemaComparer
from anchorgate.gates.breaking.schemas.keywords import describe_edit
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.path_items import get_parameters
from anchorgate.parsers.openapi.spec import Spec

ParameterKey = tuple[str | int, str]

BODY_LOCATIONS = ("body", "formData")
# OpenAPI 3 ignores these, because the media types and the security schemes define them.
RESERVED_HEADERS = {("accept", "header"), ("content-type", "header"), ("authorization", "header")}
FORM_LOCATIONS = ("query", "cookie", "formData")
STYLES_BY_COLLECTION_FORMAT = {"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}
STYLE_KEYWORDS = ("style", "explode", "collectionFormat", "content")


class Parameter(NamedTuple):
    """A parameter, a response header, or a form field with its encoding."""

    spec: Spec
    name: str
    location: str
    node: DocumentNode  # May be a reference.
    definition: DocumentNode

    @property
    def label(self) -> str:
        noun = {"header": "header", "formData": "form field"}.get(self.location, f"{self.location} parameter")
        return f"{noun} {format_value(self.name)}"

    @property
    def is_required(self) -> bool:
        return self.definition.value.get("required") is True

    def find_schema(self) -> DocumentNode | None:
        media_types = map(self.spec.resolve_node, self.definition.get_map_items("content").values())
        parents = (self.definition, *filter(None, media_types))
        schema = next((parent.get_child("schema") for parent in parents if "schema" in parent.value), None)
        if schema is None and (self.spec.version == "2.0" or "type" in self.definition.value):
            return self.definition
        return schema

    def get_style(self, type_name: str) -> str:
        """Return a description that is equal for equal serializations of a value of the type `type_name`."""
        definition = self.definition
        if content := definition.get("content", dict):
            return str(next(iter(content)))
        style = definition.get("style", str) or ("form" if self.location in FORM_LOCATIONS else "simple")
        is_exploded = definition.value.get("explode", style in ("form", "cookie")) is True
        if self.spec.version == "2.0":
            collection_format = definition.get("collectionFormat", str) or "csv"
            style = STYLES_BY_COLLECTION_FORMAT.get(collection_format, style)
            is_exploded = collection_format == "multi"
        if type_name not in ("array", "object"):
            return style if style in ("label", "matrix") else "plain"
        if style == "deepObject" or not is_exploded or (style, type_name) == ("simple", "array"):
            return style
        return "exploded form" if style in STYLES_BY_COLLECTION_FORMAT.values() else f"exploded {style}"


def collect_parameters(operation: Operation) -> dict[ParameterKey, Parameter]:
    """Return the effective parameters. A path parameter's key is its position, because clients do not send its name."""
    spec = operation.spec
    variables = TEMPLATE_VARIABLE.findall(operation.key)
    parameters = {}
    for parent in (operation.path_item.parameters_parent, operation.node):
        for parameter in get_parameters(spec, parent).parameters:
            key: ParameterKey = parameter.unique_key
            if parameter.location == "path" and parameter.name in variables:
                key = (variables.index(parameter.name), "path")
            elif parameter.location == "querystring":  # It is the whole query, so its name is not sent either.
                key = (0, "querystring")
            parameters[key] = Parameter(spec, *parameter)
    return parameters


def collect_headers(spec: Spec, response: DocumentNode) -> dict[ParameterKey, Parameter]:
    headers: dict[ParameterKey, Parameter] = {}
    for name, node in response.get_map_items("headers").items():
        headers[name.lower(), "header"] = Parameter(spec, name, "header", node, spec.resolve_node(node) or node)
    return headers


def compare_parameters(
    comparer: SchemaComparer, parameters: Pair[dict[ParameterKey, Parameter]], parents: Pair[DocumentNode]
) -> Iterator[Result]:
    """Compare all but the body parameters of 2.0. A side without a parameter is located at its node in `parents`."""
    is_swagger = comparer.old_index.spec.version == comparer.new_index.spec.version == "2.0"
    for key, parameter in (parameters.old | parameters.new).items():
        if parameter.location in BODY_LOCATIONS or (key in RESERVED_HEADERS and not is_swagger):
            continue
        if key in parameters.old and key in parameters.new:
            yield from _compare_parameter(comparer, Pair(parameters.old[key], parameter, parameters.is_sent))
        elif parameter.location == "path":
            continue  # The path still has the variable, whose declaration is missing on one side.
        elif key in parameters.old:
            yield _report_removal(parameter, parents)
        elif parameters.is_sent and parameter.is_required:
            yield Change("error", "required", f"required {parameter.label} was added", parents.old, parameter.node)


def compare_styles(parameters: Pair[Parameter], type_names: frozenset[str]) -> Iterator[Change]:
    """Report a changed serialization of a value that has one of `type_names`."""
    for type_name in sorted(type_names):
        old_style, new_style = parameters.old.get_style(type_name), parameters.new.get_style(type_name)
        if old_style != new_style:
            nodes = parameters.map_items(lambda parameter: _find_field(parameter.definition, *STYLE_KEYWORDS))
            message = describe_edit(f"serialization of {parameters.new.label}", old_style, new_style)
            yield Change("error", "style", message, nodes.old, nodes.new)
            return


def _compare_parameter(comparer: SchemaComparer, parameters: Pair[Parameter]) -> Iterator[Result]:
    old, new, is_sent = parameters
    if parameters.target.is_required and not parameters.source.is_required and new.location != "path":
        message = f"{new.label} became required" if is_sent else f"{new.label} is no longer required"
        nodes = parameters.map_items(lambda parameter: _find_field(parameter.definition, "required"))
        yield Change("error", "required", message, nodes.old, nodes.new)
    old_schema, new_schema = old.find_schema(), new.find_schema()
    if is_sent and old_schema is None and new_schema and "$ref" not in old.definition.value:
        yield _compare_first_schema(comparer, parameters, new_schema)
    if old_schema is None or new_schema is None:
        return
    if comparer.is_unchanged([old.definition], [new.definition]):
        return
    type_names = comparer.get_schema([old_schema]).types & comparer.get_schema([new_schema]).types
    yield from compare_styles(parameters, type_names)
    schemas = Pair([old_schema], [new_schema], is_sent)
    if "content" not in parameters.target.definition.value:
        schemas = _unwrap_target_array(comparer, schemas)
    yield from comparer.compare_nodes(schemas)


def _compare_first_schema(comparer: SchemaComparer, parameters: Pair[Parameter], new_schema: DocumentNode) -> Edge:
    """Compare a sent parameter that had no schema. Without `content`, each value is sent as a string."""
    old_definition = parameters.old.definition
    nodes = Pair([old_definition._replace(value={"type": "string"})], [new_schema], is_sent=True)
    nodes = _unwrap_target_array(comparer, nodes)
    if "content" in parameters.new.definition.value or "string" not in comparer.get_schema(nodes.new).types:
        nodes = Pair([old_definition._replace(value=True)], [new_schema], is_sent=True)
    return Edge(comparer.compare_schemas(nodes.map_items(comparer.get_schema)), old_definition, new_schema)


def _unwrap_target_array(comparer: SchemaComparer, schemas: Pair[list[DocumentNode]]) -> Pair[list[DocumentNode]]:
    """Compare a scalar with the items of an array, because it is serialized like an array with one item."""
    source, target = comparer.get_schema(schemas.source), comparer.get_schema(schemas.target)
    if not source.types.isdisjoint(("array", "object")) or target.types - {"null"} != {"array"}:
        return schemas
    item_schemas = target.common.get_nodes("items", dict)
    if not item_schemas or any(node.value > 1 for node in target.common.get_nodes("minItems", int)):
        return schemas
    return schemas.create_pair(schemas.source, item_schemas)


def _report_removal(parameter: Parameter, parents: Pair[DocumentNode]) -> Change:
    is_certain = parameter.is_required and not parents.is_sent
    prefix = "required " if parameter.is_required else ""
    return Change(
        "error" if is_certain else "warning",
        parameter.label,
        f"{prefix}{parameter.label} was removed",
        parameter.node,
        parents.new,
        is_removal=True,
        is_deprecated=parameter.definition.value.get("deprecated") is True,
    )


def _find_field(parent: DocumentNode, *keys: str) -> DocumentNode:
    """Return the first of `keys` that `parent` has, or else `parent`."""
    return next((parent.get_child(key) for key in keys if key in parent.value), parent)
