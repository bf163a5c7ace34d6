"""Defaults and examples against their schemas."""

import json
import sys

import pytest

from support.project import Project

LOOKAHEAD = {"pattern": "^(?=b)"}
READ_ONLY = {"properties": {"id": {"allOf": [{"$ref": "#/components/schemas/Id"}]}}}
LIST = {"$id": "list", "items": {"$dynamicRef": "#item"}, "$defs": {"item": {"$dynamicAnchor": "item"}}}
STRING_LIST = {"$id": "strings", "$ref": "list", "$defs": {"item": {"$dynamicAnchor": "item", "type": "string"}}}
OVERLAP = [{"type": "object"}, {"minProperties": 0}]
# The version, the schema, its default, and the expected severity.
CASES = {
    "not": ("3.0.3", {"not": {"type": "string"}}, "a", "error"),
    "if": ("3.1.0", {"if": {"type": "integer"}, "then": {"minimum": 2}}, 1, "error"),
    "contains": ("3.1.0", {"contains": {"const": 1}}, [2], "error"),
    "prefixItems": ("3.1.0", {"prefixItems": [{"type": "string"}], "items": False}, ["a", 1], "error"),
    "dependentRequired": ("3.1.0", {"dependentRequired": {"a": ["b"]}}, {"a": 1}, "error"),
    "propertyNames": ("3.1.0", {"propertyNames": {"pattern": "^a"}}, {"b": 1}, "error"),
    "patternProperties": ("3.1.0", {"patternProperties": {"^a": {"type": "string"}}}, {"ab": 1}, "error"),
    "unevaluated": ("3.1.0", {"allOf": [READ_ONLY], "unevaluatedProperties": False}, {"b": 1}, "error"),
    "evaluated": ("3.1.0", {"allOf": [READ_ONLY], "unevaluatedProperties": False}, {"id": 1}, None),
    "dynamicRef": ("3.1.0", STRING_LIST, [1], "error"),
    "required": ("3.0.3", {"required": ["field"]}, {}, "error"),
    "read-only": ("3.0.3", {"allOf": [READ_ONLY, {"required": ["id"]}]}, {}, None),
    "not-read-only": ("3.0.3", {"required": ["id"], "properties": {"id": {}}}, {}, "error"),
    "negated-read-only": ("3.0.3", {"anyOf": [{"not": {"required": ["id"]}}]}, {}, None),
    "accent": ("3.0.3", {"pattern": "^[a-z]+$"}, "café", "error"),
    "escape": ("3.0.3", {"pattern": r"^[a-z\u00e9]+$"}, "café", None),
    "no-break-space": ("3.0.3", {"pattern": r"^a\sb$"}, "a\xa0b", None),
    "backtracking": ("3.0.3", {"pattern": "^(a+)+$"}, "a" * 100 + "b", "error"),
    "backtracking-key": (
        "3.1.0",
        {"patternProperties": {"^(a+)+$": {}}, "additionalProperties": False},
        {"a" * 100 + "b": 1},
        "error",
    ),
    "lookahead": ("3.0.3", LOOKAHEAD, "a", None),
    "negated-lookahead": ("3.0.3", {"not": LOOKAHEAD}, "a", None),
    "beside-lookahead": ("3.0.3", {**LOOKAHEAD, "nullable": True, "not": {"minLength": 1}}, "a", "error"),
    "negated-remote": ("3.0.3", {"not": {"$ref": "https://example.com/a"}}, "a", None),
    "decimal": ("3.0.3", {"multipleOf": 0.01, "not": {"$ref": "https://example.com/a"}}, 0.07, None),
    "not-multiple": ("3.0.3", {"multipleOf": 0.01}, 0.075, "error"),
    "exclusive": ("3.0.3", {"minimum": 1, "exclusiveMinimum": True}, 1, "error"),
    "nullable": ("3.0.3", {"type": "string", "nullable": True}, None, None),
    "overlap": ("3.0.3", {"oneOf": OVERLAP}, {}, "warning"),
    "overlap-and-error": ("3.0.3", {"oneOf": OVERLAP, "required": ["field"]}, {}, "error"),
    "discriminated": ("3.0.3", {"oneOf": OVERLAP, "discriminator": {"propertyName": "kind"}}, {"kind": "a"}, None),
    "malformed": ("3.1.0", {"minimum": "2", "required": True, "type": [], "allOf": [], "items": 1}, 1, None),
    "dialect": ("3.1.0", {"$schema": "https://example.com/dialect", "minimum": 2}, 1, None),
}


def render_spec(version, schemas):
    header = {"openapi": version, "info": {"title": "Library", "version": "1"}, "paths": {}}
    return json.dumps(header | {"components": {"schemas": schemas}})


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    files = {
        f"{name}.json": render_spec(
            version, {"A": schema | {"default": default}, "Id": {"readOnly": True}, "Ids": READ_ONLY, "List": LIST}
        )
        for name, (version, schema, default, _) in CASES.items()
    }
    result = Project(tmp_path_factory.mktemp("instances")).write(files).run_json("openapi", *files)
    assert result.exit_code == 1
    return [finding for finding in result.json["findings"] if finding["rule"] == "invalid-default"]


@pytest.mark.parametrize("name", CASES)
def test_default_is_validated(name, findings):
    expected_severities = list(filter(None, CASES[name][3:]))
    assert [finding["severity"] for finding in findings if finding["path"] == f"{name}.json"] == expected_severities


def test_example_of_a_subtype_is_validated_against_its_base(project):
    base = {"required": ["kind"], "oneOf": [{"$ref": f"#/components/schemas/{name}"} for name in ("Cat", "Dog")]}
    subtype = {"allOf": [{"$ref": "#/components/schemas/Pet"}]}
    schemas = {"Pet": base, "Cat": subtype | {"example": {"kind": "cat"}}, "Dog": subtype | {"example": {}}}
    [finding] = project.write({"openapi.json": render_spec("3.0.3", schemas)}).run_json("openapi").json["findings"]
    assert finding["message"] == 'components.schemas.Dog.example: missing required property "kind"'


@pytest.mark.parametrize("subschema", [False, {"type": "string"}])
def test_first_invalid_additional_property_is_reported(project, subschema):
    schemas = {"A": {"additionalProperties": subschema, "default": {f"key{index}": 1 for index in range(200)}}}
    [finding] = project.write({"openapi.json": render_spec("3.0.3", schemas)}).run_json("openapi").json["findings"]
    assert "default.key0: " in finding["message"]


def test_example_that_a_bundler_replaces_is_not_validated(project):
    schemas = {"A": {"type": "string", "example": {"$ref": "examples/a.json"}}}
    assert project.write({"openapi.json": render_spec("3.0.3", schemas)}).run_json("openapi").findings == []


@pytest.mark.parametrize(("default", "is_imported"), [(1, False), ("a", True)])
def test_jsonschema_is_imported_only_for_an_invalid_value(project, default, is_imported):
    project.write({"openapi.json": render_spec("3.0.3", {"A": {"type": "integer", "default": default}})})
    result = project.call(sys.executable, "-X", "importtime", "-m", "anchorgate", "openapi")
    assert (" jsonschema.validators\n" in result.stderr) == is_imported
