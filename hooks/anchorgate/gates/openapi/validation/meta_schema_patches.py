"""Patches the official meta-schemas where the specification's text differs, or a check has a clearer message."""

from typing import Any

DRAFT_2020_12 = "https://json-schema.org/draft/2020-12/schema"
STANDARD_DIALECTS = ("https://spec.openapis.org/oas/", DRAFT_2020_12)
STRING = {"type": "string"}
BOOLEAN = {"type": "boolean"}
NOT_BOTH_EXAMPLES = {"required": ["example", "examples"]}
EXTENSIONS: dict[str, Any] = {"^x-": {}}


def patch_meta_schema(schema: Any, version: str, *, has_standard_dialect: bool) -> Any:
    """Patch `schema`, the official meta-schema of the OpenAPI `version`, in place, and return it."""
    schema["properties"]["tags"].pop("uniqueItems", None)
    if version == "2.0":
        host = schema["properties"]["host"]
        host["pattern"] += r"|^\[[\da-fA-F:.]+\](?::\d+)?$"  # Allow an IPv6 address.
        _patch_2_0(schema["definitions"])
    elif version == "3.0":
        _patch_3_0(schema["definitions"])
    else:
        _patch_3_1_and_later(schema["$defs"], version)
        if has_standard_dialect:
            _add_dialect(schema["$defs"], version)
    return schema


def _patch_2_0(definitions: Any) -> None:
    # A reference's siblings are ignored.
    del definitions["jsonReference"]["additionalProperties"]
    plain_schema = definitions["plainSchema"] = definitions["schema"]
    definitions["schema"] = {"anyOf": [{"$ref": "#/definitions/jsonReference"}, {"$ref": "#/definitions/plainSchema"}]}
    del definitions["parametersList"]["uniqueItems"]
    definitions["enum"] = plain_schema["properties"]["enum"] = {"type": "array", "minItems": 1}
    definitions["primitivesItems"]["required"] = ["type"]
    for flow in ("Implicit", "Password", "Application", "AccessCode"):
        definitions[f"oauth2{flow}Security"]["required"].append("scopes")
    definitions["securityScheme"] = definitions["securityDefinitions"]["additionalProperties"]
    _require_one_response(definitions["responses"])


def _patch_3_0(definitions: Any) -> None:
    for kind in ("PathItem", "Operation"):
        del definitions[kind]["properties"]["parameters"]["uniqueItems"]
    # The official schema does not validate a component that has an invalid name.
    for section in definitions["Components"]["properties"].values():
        [section["additionalProperties"]] = section.pop("patternProperties").values()
    for keyword in ("allOf", "anyOf", "oneOf"):
        definitions["Schema"]["properties"][keyword]["minItems"] = 1
    definitions["Example"]["not"] = {"required": ["value", "externalValue"]}
    definitions["Link"]["anyOf"] = [{"required": ["operationId"]}, {"required": ["operationRef"]}]
    definitions["Callback"]["not"] = {"required": ["$ref"]}  # Otherwise a reference matches both `oneOf` branches.
    http = definitions["HTTPSecurityScheme"]
    http["not"] = {"required": ["bearerFormat", "scheme"], "not": http.pop("oneOf")[0]}
    http["not"]["title"] = '"bearerFormat" is allowed only if "scheme" is "bearer"'
    definitions["SchemaXORContent"] = {
        "oneOf": [{"required": ["schema"]}, {"required": ["content"]}],
        "allOf": [{"not": {"required": ["content", key]}} for key in ("style", "explode", "allowReserved")],
    }
    _require_one_response(definitions["Responses"])


def _patch_3_1_and_later(definitions: Any, version: str) -> None:
    definitions["reference"].pop("unevaluatedProperties", None)
    del definitions["components"]["patternProperties"]
    definitions["license"]["dependentSchemas"]["identifier"]["not"]["required"] = ["identifier", "url"]
    link = definitions["link"]["properties"]
    link.pop("body", None)  # An error in the official schema; the field is `server`.
    link.update(server={"$ref": "#/$defs/server"}, parameters={"type": "object"})
    definitions["callbacks"]["patternProperties"] = EXTENSIONS
    del definitions["responses"]["if"], definitions["responses"]["then"]
    _require_one_response(definitions["responses"])
    if version == "3.1":
        _allow_default_flags(definitions["parameter"])
        definitions["examples"]["not"] = NOT_BOTH_EXAMPLES
        definitions["path-item"]["properties"]["$ref"] = STRING
        definitions["path-item-or-reference"] = {"$ref": "#/$defs/path-item"}
        for kind in ("parameter", "header"):  # Examples are also allowed with `content`.
            definitions[kind]["allOf"] = [{"$ref": "#/$defs/examples"}]
    else:
        definitions["parameters"] = {key: definitions["parameters"][key] for key in ("type", "items")}
        for kind, key in (("parameter", "in"), ("security-scheme", "type")):
            _require_key_in_conditions(key, definitions[kind])


def _allow_default_flags(parameter: Any) -> None:
    """Accept `false` for a query parameter's flags in any location: it is their default, and generators write it."""
    flags = ({"properties": {name: {"const": False}}} for name in ("allowReserved", "allowEmptyValue"))
    parameter["anyOf"] = [*flags, True]


def _require_key_in_conditions(key: str, schema: Any) -> None:
    """Make each `if` that tests `key` require it. Otherwise an object without `key` satisfies every condition."""
    if isinstance(schema, list):
        for item in schema:
            _require_key_in_conditions(key, item)
    elif isinstance(schema, dict):
        if key in schema.get("if", {}).get("properties", ()):
            schema["if"].setdefault("required", [key])
        for child in schema.values():
            _require_key_in_conditions(key, child)


def _require_one_response(responses: Any) -> None:
    responses.pop("minProperties")
    only_extensions = {"type": "object", "additionalProperties": False, "patternProperties": EXTENSIONS}
    responses["not"] = only_extensions | {"title": "must have at least one response"}


def _add_dialect(definitions: Any, version: str) -> None:
    """Validate Schema Objects, which the official schema skips, as JSON Schema 2020-12 plus OpenAPI's keywords."""
    xml = _build_closed_schema(name=STRING, namespace=STRING, prefix=STRING, attribute=BOOLEAN, wrapped=BOOLEAN)
    discriminator = _build_closed_schema(propertyName=STRING, mapping={"$ref": "#/$defs/map-of-strings"})
    discriminator["required"] = ["propertyName"]
    if version == "3.2":
        discriminator["properties"]["defaultMapping"] = STRING
        xml["properties"]["nodeType"] = {"enum": ["element", "attribute", "text", "cdata", "none"]}
        xml["allOf"] = [{"not": {"type": "object", "required": ["nodeType", key]}} for key in ("attribute", "wrapped")]
    keywords = {"discriminator": discriminator, "xml": xml, "externalDocs": {"$ref": "#/$defs/external-documentation"}}
    other_dialect = {"type": "string", "not": {"pattern": f"^({'|'.join(STANDARD_DIALECTS)})"}}
    definitions["schema"]["if"] = {"type": "object", "required": ["$schema"], "properties": {"$schema": other_dialect}}
    definitions["schema"]["else"] = {"$ref": DRAFT_2020_12, "properties": keywords}


def _build_closed_schema(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "patternProperties": EXTENSIONS, "additionalProperties": False}
