"""The object kind of each field of each OpenAPI object. An unlisted field contains plain data, such as an example."""

from typing import NamedTuple

ONE, LIST, MAP = "one", "list", "map"
METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
METHODS_BY_VERSION = {"2.0": METHODS[:-2], "3.0": METHODS[:-1], "3.1": METHODS[:-1], "3.2": METHODS}


class Field(NamedTuple):
    """A field that contains objects of `kind`. `shape` is `ONE`, `LIST` or `MAP`."""

    shape: str
    kind: str


def _create_fields(shape: str, kind: str, *names: str) -> dict[str, Field]:
    return dict.fromkeys(names, Field(shape, kind))


_SERVERS = _create_fields(LIST, "server", "servers")
_PARAMETERS = _create_fields(LIST, "parameter", "parameters")
_HEADERS = _create_fields(MAP, "header", "headers")
_CONTENT = _create_fields(MAP, "media-type", "content")
_SCHEMA = _create_fields(ONE, "schema", "schema")
_EXAMPLES = _create_fields(MAP, "example", "examples")
_DOCS = _create_fields(ONE, "external-documentation", "externalDocs")
_ITEMS = _create_fields(ONE, "primitives-items", "items")
_ENCODINGS = (
    _create_fields(MAP, "encoding", "encoding")
    | _create_fields(LIST, "encoding", "prefixEncoding")
    | _create_fields(ONE, "encoding", "itemEncoding")
)

FIELDS: dict[str, dict[str, Field]] = {
    "root": {
        "info": Field(ONE, "info"),
        "tags": Field(LIST, "tag"),
        "paths": Field(ONE, "paths"),
        "webhooks": Field(MAP, "path-item"),
        "components": Field(ONE, "components"),
        "definitions": Field(MAP, "schema"),
        "parameters": Field(MAP, "parameter"),
        "responses": Field(MAP, "response"),
        "securityDefinitions": Field(MAP, "security-scheme"),
        **_DOCS,
        **_SERVERS,
    },
    "info": {"contact": Field(ONE, "contact"), "license": Field(ONE, "license")},
    "tag": _DOCS,
    "components": {
        "schemas": Field(MAP, "schema"),
        "responses": Field(MAP, "response"),
        "parameters": Field(MAP, "parameter"),
        "requestBodies": Field(MAP, "request-body"),
        "securitySchemes": Field(MAP, "security-scheme"),
        "links": Field(MAP, "link"),
        "callbacks": Field(MAP, "callback"),
        "pathItems": Field(MAP, "path-item"),
        "mediaTypes": Field(MAP, "media-type"),
        **_EXAMPLES,
        **_HEADERS,
    },
    "path-item": {
        "additionalOperations": Field(MAP, "operation"),
        **_create_fields(ONE, "operation", *METHODS),
        **_PARAMETERS,
        **_SERVERS,
    },
    "operation": {
        "requestBody": Field(ONE, "request-body"),
        "responses": Field(ONE, "responses"),
        "callbacks": Field(MAP, "callback"),
        **_DOCS,
        **_PARAMETERS,
        **_SERVERS,
    },
    "parameter": _SCHEMA | _CONTENT | _EXAMPLES | _ITEMS,
    "header": _SCHEMA | _CONTENT | _EXAMPLES | _ITEMS,
    "primitives-items": _ITEMS,
    "link": _create_fields(ONE, "server", "server"),
    "security-scheme": _create_fields(MAP, "oauth-flow", "flows"),
    "request-body": _CONTENT,
    "response": _SCHEMA | _CONTENT | _HEADERS | _create_fields(MAP, "link", "links"),
    "media-type": _create_fields(ONE, "schema", "schema", "itemSchema") | _EXAMPLES | _ENCODINGS,
    "encoding": _HEADERS | _ENCODINGS,
    "schema": (
        _create_fields(ONE, "schema", "items", "additionalItems", "unevaluatedItems", "contains", "contentSchema")
        | _create_fields(ONE, "schema", "additionalProperties", "unevaluatedProperties", "propertyNames")
        | _create_fields(ONE, "schema", "not", "if", "then", "else")
        | _create_fields(LIST, "schema", "allOf", "anyOf", "oneOf", "prefixItems")
        | _create_fields(MAP, "schema", "properties", "patternProperties", "dependentSchemas", "$defs", "definitions")
        | _create_fields(ONE, "discriminator", "discriminator")
        | _DOCS
    ),
}

# Objects in which every field except `x-` extensions contains the same kind.
PATTERNED_FIELD_KINDS = {"paths": "path-item", "responses": "response", "callback": "path-item"}

# The kinds that a `$ref` can replace, by OpenAPI version.
_REFERABLE_IN_2 = {"parameter", "path-item", "response", "schema"}
_REFERABLE_IN_3 = _REFERABLE_IN_2 | {"callback", "example", "header", "link", "request-body", "security-scheme"}
REFERABLE_KINDS = {
    "2.0": _REFERABLE_IN_2,
    "3.0": _REFERABLE_IN_3,
    "3.1": _REFERABLE_IN_3,
    "3.2": _REFERABLE_IN_3 | {"media-type"},
}

# The kind of a `$ref` that replaces a map, a list or a scalar, which only a bundler resolves.
VALUE_KIND = "value"
# Fields whose items are arbitrary data, in which `$ref` is an ordinary key.
DATA_COLLECTION_FIELDS = {"enum", "examples"}
# The fields that contain neither objects nor arbitrary data, so that a `$ref` mapping in one can only be a reference.
PLAIN_SCHEMA_KEYWORDS = {
    *("title", "description", "type", "format", "pattern", "required", "xml", "multipleOf", "dependentRequired"),
    *(f"{bound}{unit}" for bound in ("min", "max") for unit in ("imum", "Length", "Items", "Properties")),
    *DATA_COLLECTION_FIELDS,
}
PLAIN_FIELDS = {
    *PLAIN_SCHEMA_KEYWORDS,
    *("summary", "name", "version", "termsOfService", "url", "email", "identifier", "operationId", "tags", "security"),
    *("host", "basePath", "schemes", "consumes", "produces", "variables", "mapping", "scopes", "contentType"),
    *("authorizationUrl", "tokenUrl", "refreshUrl", "openIdConnectUrl"),
}
