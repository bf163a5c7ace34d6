"""Reads and compares the bodies of requests and responses."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from anchorgate.core.messages import format_value
from anchorgate.gates.breaking.comparison import Change, Edge, Pair, Result
from anchorgate.gates.breaking.operations.operation import Operation
from anchorgate.gates.breaking.operations.parameters import Parameter, compare_styles
from anchorgate.gates.breaking.schemas.comparer import SchemaComparer
from anchorgate.gates.breaking.schemas.keywords import describe_values
from anchorgate.gates.breaking.schemas.schema import Schema, SchemaIndex
from anchorgate.gates.breaking.schemas.variant import Variant
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

URLENCODED = "application/x-www-form-urlencoded"
FORM_MEDIA_TYPES = (URLENCODED, "multipart/form-data")
UNSPECIFIED = "unspecified"  # The media type of a 2.0 body without `consumes` or `produces`.


class Content(NamedTuple):
    """The description of a body in one media type."""

    node: DocumentNode  # The node that names the media type.
    schema: DocumentNode | None
    form_fields: Sequence[Parameter] = ()  # Used instead of `schema` for a 2.0 form.


class Body(NamedTuple):
    spec: Spec
    node: DocumentNode
    contents: dict[str, Content]
    media_types_node: DocumentNode  # The node that lists the media types.
    required_node: DocumentNode | None = None


class FormSchema(Schema):
    """The `formData` parameters of 2.0 as an object schema located at `node`."""

    def __init__(self, index: SchemaIndex, node: DocumentNode, fields: Sequence[Parameter]) -> None:
        super().__init__(index, [node._replace(value={"type": "object"})])
        self.common = Variant(index.spec, self.nodes)
        self.common.properties = {field.name: [field.definition] for field in fields}
        self.common.required = {
            field.name: field.definition.get_child("required") for field in fields if field.is_required
        }


def read_request_body(operation: Operation, parameters: Sequence[Parameter]) -> Body:
    """Return the request body of `operation`. If it has none, the result has no contents."""
    spec, node = operation.spec, operation.node
    if spec.version != "2.0":
        if "requestBody" in node.value and (definition := spec.resolve_node(node.get_child("requestBody"))):
            return _read_content(spec, definition)._replace(required_node=_find_required_node([definition]))
        return Body(spec, node, {}, node)
    fields = [parameter for parameter in parameters if parameter.location == "formData"]
    definitions = [parameter.definition for parameter in parameters if parameter.location == "body"]
    if definitions:
        body = _read_swagger_body(operation, definitions[0], "consumes")
        return body._replace(required_node=_find_required_node(definitions))
    if fields:
        body = _read_swagger_body(operation, node, "consumes")
        contents = {
            media_type: Content(content.node, None, fields)
            for media_type, content in body.contents.items()
            if media_type in FORM_MEDIA_TYPES
        }
        required_node = _find_required_node([field.definition for field in fields])
        return body._replace(
            contents=contents or {UNSPECIFIED: Content(node, None, fields)}, required_node=required_node
        )
    return Body(spec, node, {}, node)


def read_response_body(operation: Operation, response: DocumentNode) -> Body:
    if operation.spec.version == "2.0" and "schema" in response.value:
        return _read_swagger_body(operation, response, "produces")
    return _read_content(operation.spec, response)


def compare_bodies(comparer: SchemaComparer, bodies: Pair[Body]) -> Iterator[Result]:
    old, new, is_sent = bodies
    if old.contents and not new.contents:
        # A server usually ignores a body that it does not need, like an unknown parameter or form field.
        is_certain = not is_sent or (old.required_node is not None and not _is_swagger_form(old))
        yield Change("error" if is_certain else "warning", "body", "the body was removed", old.node, new.node)
        return
    if _has_new_requirement(bodies):
        message = "the request body became required" if is_sent else "the request body is no longer required"
        yield Change("error", "required", message, old.required_node or old.node, new.required_node or new.node)
    for media_type, content in old.contents.items():
        new_media_types = _find_matching_media_types(media_type, _list_candidates(bodies, media_type), is_sent=is_sent)
        if not new_media_types:
            message = f"media type {media_type} was removed"
            if media_type == UNSPECIFIED:
                message = (
                    "the form was replaced by a body" if content.form_fields else "the body was replaced by a form"
                )
            yield Change("error", media_type, message, content.node, new.media_types_node, is_removal=True)
        for new_media_type in new_media_types:
            contents = Pair(content, new.contents[new_media_type], is_sent)
            yield from _compare_contents(comparer, contents, (media_type, new_media_type))
            yield from _compare_part_media_types(contents)
    if is_sent:
        yield from _compare_range_overrides(comparer, bodies)


def _compare_range_overrides(comparer: SchemaComparer, bodies: Pair[Body]) -> Iterator[Result]:
    """Compare each added media type with the range that described it, because only the most specific one applies."""
    old, new, is_sent = bodies
    old_media_types = list(old.contents)
    for media_type, content in new.contents.items():
        for old_media_type in _find_matching_media_types(media_type, old_media_types, is_sent=is_sent):
            if "*" in old_media_type and old_media_type != media_type and old_media_type in new.contents:
                contents = Pair(old.contents[old_media_type], content, is_sent)
                yield from _compare_contents(comparer, contents, (old_media_type, media_type))


def _list_candidates(bodies: Pair[Body], media_type: str) -> list[str]:
    """Return the new media types that can replace `media_type`. A 2.0 form is replaced only by a form or a range."""
    old, new, _ = bodies
    if not (_is_swagger_form(old) or _is_swagger_form(new)):
        return list(new.contents)
    is_form = _is_form(old, media_type)
    return [candidate for candidate in new.contents if "*" in candidate or _is_form(new, candidate) == is_form]


def _is_form(body: Body, media_type: str) -> bool:
    return _is_swagger_form(body) or media_type in FORM_MEDIA_TYPES


def _has_new_requirement(bodies: Pair[Body]) -> bool:
    if not bodies.target.required_node or bodies.source.required_node:
        return False
    # A 2.0 form is required through its fields, which are compared separately.
    return not (_is_swagger_form(bodies.target) and bodies.source.contents)


def _is_swagger_form(body: Body) -> bool:
    return any(content.form_fields for content in body.contents.values())


def _compare_contents(
    comparer: SchemaComparer, contents: Pair[Content], media_types: tuple[str, str]
) -> Iterator[Result]:
    # A body without a schema accepts anything.
    nodes = contents.map_items(lambda content: content.schema or content.node._replace(value=True))
    if not (contents.old.form_fields or contents.new.form_fields):
        is_raw = "json" not in media_types[1] and not (contents.old.schema and contents.new.schema)
        if is_raw and "string" in comparer.get_schema([nodes.target]).types:
            return  # In 3.1, a binary body has no schema.
        yield from comparer.compare_nodes(nodes.map_items(lambda node: [node]))
        if URLENCODED not in media_types:
            return
    schemas = Pair(
        _get_schema(comparer.old_index, contents.old, nodes.old),
        _get_schema(comparer.new_index, contents.new, nodes.new),
        contents.is_sent,
    )
    if contents.old.form_fields or contents.new.form_fields:
        yield Edge(comparer.compare_schemas(schemas))
    if URLENCODED in media_types or (contents.old.form_fields and contents.new.form_fields):
        yield from _compare_encodings(comparer, contents, schemas)


def _get_schema(index: SchemaIndex, content: Content, node: DocumentNode) -> Schema:
    if content.form_fields:
        return FormSchema(index, content.form_fields[0].node, content.form_fields)
    return index.get_schema([node])


def _compare_encodings(comparer: SchemaComparer, contents: Pair[Content], schemas: Pair[Schema]) -> Iterator[Change]:
    """Compare the serializations of the fields of a URL-encoded form or a 2.0 form."""
    properties = schemas.map_items(lambda schema: schema.common.properties)
    old_fields = _collect_form_fields(contents.old, schemas.old)
    for name, new_field in _collect_form_fields(contents.new, schemas.new).items():
        if name in old_fields:
            type_names = (
                comparer.get_schema(properties.old[name]).types & comparer.get_schema(properties.new[name]).types
            )
            yield from compare_styles(Pair(old_fields[name], new_field, contents.is_sent), type_names)


def _collect_form_fields(content: Content, schema: Schema) -> dict[str, Parameter]:
    if content.form_fields:
        return {field.name: field for field in content.form_fields}
    encodings = _get_encodings(content)
    nodes = {name: encodings.get(name) or content.node._replace(value={}) for name in schema.common.properties}
    return {name: Parameter(schema.index.spec, name, "formData", node, node) for name, node in nodes.items()}


def _get_encodings(content: Content) -> dict[str, DocumentNode]:
    return content.node.get_map_items("encoding") if type(content.node.value) is dict else {}


def _compare_part_media_types(contents: Pair[Content]) -> Iterator[Change]:
    """Report each media type that the `contentType` of a multipart field loses."""
    encodings = contents.map_items(_get_encodings)
    for name, old in encodings.old.items():
        new = encodings.new.get(name)
        if new is None or not (old.get("contentType", str) and new.get("contentType", str)):
            continue
        old_types, new_types = (
            list(map(_normalize_media_type, node.value["contentType"].split(","))) for node in (old, new)
        )
        removed_types = [
            item for item in old_types if not _find_matching_media_types(item, new_types, is_sent=contents.is_sent)
        ]
        if removed_types:
            message = describe_values("media type", removed_types, f"removed from field {format_value(name)}")
            yield Change("error", "contentType", message, old.get_child("contentType"), new.get_child("contentType"))


def _find_matching_media_types(media_type: str, new_media_types: list[str], *, is_sent: bool) -> list[str]:
    """Return the most specific of `new_media_types` that covers `media_type`."""
    essence = media_type.partition(";")[0]
    main_type, _, subtype = essence.partition("/")
    suffix = subtype.rpartition("+")[2]
    for candidate in (media_type, essence, f"{main_type}/*+{suffix}", f"{main_type}/*", "*/*", UNSPECIFIED):
        if candidate in new_media_types:
            return [candidate]
    # A client that receives a range handles each media type in it.
    if media_type == UNSPECIFIED or (not is_sent and subtype == "*"):
        prefix = "" if main_type in ("*", UNSPECIFIED) else f"{main_type}/"
        return [candidate for candidate in new_media_types if candidate.startswith(prefix)]
    return []


def _normalize_media_type(text: str) -> str:
    """Return `text` in lower case, without spaces and without `charset`."""
    parts = text.lower().replace(" ", "").split(";")
    return ";".join(part for part in parts if part and not part.startswith("charset="))


def _read_content(spec: Spec, parent: DocumentNode) -> Body:
    if not parent.get("content", dict):
        return Body(spec, parent, {}, parent)
    content_node = parent.get_child("content")
    contents = {}
    for media_type in content_node.value:
        node = content_node.get_child(media_type)
        definition = spec.resolve_node(node)
        contents[_normalize_media_type(media_type)] = Content(
            definition or node, definition and _find_schema(definition)
        )
    return Body(spec, parent, contents, content_node)


def _read_swagger_body(operation: Operation, parent: DocumentNode, media_types_key: str) -> Body:
    schema = _find_schema(parent)
    list_node = operation.find_inherited(media_types_key, list)
    if list_node is None or not list_node.value:
        return Body(operation.spec, parent, {UNSPECIFIED: Content(parent, schema)}, parent)
    contents = {_normalize_media_type(str(node.value)): Content(node, schema) for node in list_node.iter_children()}
    return Body(operation.spec, parent, contents, list_node)


def _find_schema(parent: DocumentNode) -> DocumentNode | None:
    return next((parent.get_child(key) for key in ("schema", "itemSchema") if key in parent.value), None)


def _find_required_node(parents: Sequence[DocumentNode]) -> DocumentNode | None:
    return next((parent.get_child("required") for parent in parents if parent.value.get("required") is True), None)
