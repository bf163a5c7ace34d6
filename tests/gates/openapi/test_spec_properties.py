"""Property tests: randomly mutated specs are checked without a crash, and results agree with `jsonschema`."""

import copy
import json
import os
from functools import cache

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchorgate.core.errors import CannotCheck
from anchorgate.gates.openapi.check import find_violations
from anchorgate.gates.openapi.checks.examples import check_defaults
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.findings import create_findings
from anchorgate.gates.openapi.validation.meta_schema_patches import patch_meta_schema
from anchorgate.gates.openapi.validation.meta_schemas import get_kind_validator, load_official_schema
from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.references import TargetFileNotFoundError
from anchorgate.parsers.data.yaml.ruamel_rewriter import YamlSyntaxError, rewrite_document
from anchorgate.parsers.openapi.spec import Spec
from support.project import ROOT

FIXTURE_DIRECTORY = ROOT / "fixtures" / "openapi" / "marked"
TEXT_BY_PATH = {str(path): path.read_text(encoding="utf-8") for path in sorted(FIXTURE_DIRECTORY.rglob("*.yaml"))}
SPEC_PATHS = [path for path in TEXT_BY_PATH if os.path.dirname(path) == str(FIXTURE_DIRECTORY)]
VALID_SPEC_PATHS = [path for path in SPEC_PATHS if os.path.basename(path).startswith("valid")]
HOUSE_RULES_CONFIG = OpenApiConfig(
    required=dict.fromkeys(("schema", "property", "root"), ("title",)), required_responses=("4XX",)
)
EDGE_CASE_VALUES = [None, True, 0, -1, 1.5, 10**400, "", "a", "{", "#", "#/", [], [None], [[]], [{}], {}, {"": {}}]
EDGE_CASE_VALUES += [
    {"$ref": target} for target in ("#", "", "#/info", "#/paths", "#/openapi", "\0", "//[", 1, "parts/books.yaml")
]


@cache
def load_document(path):
    if path not in TEXT_BY_PATH:
        raise TargetFileNotFoundError(path, ())
    return Document(path, TEXT_BY_PATH[path])


def iter_entries(value):
    for key, child in list(value.items() if isinstance(value, dict) else enumerate(value)):
        yield value, key
        if isinstance(child, dict | list):
            yield from iter_entries(child)


@st.composite
def generate_mutated_data(draw, paths):
    data = copy.deepcopy(load_document(draw(st.sampled_from(paths))).data)
    for _ in range(draw(st.integers(1, 4))):
        entries = list(iter_entries(data))[1:]
        (parent, key), (other_parent, other_key) = draw(st.sampled_from(entries)), draw(st.sampled_from(entries))
        value = copy.deepcopy(draw(st.sampled_from(EDGE_CASE_VALUES) | st.just(other_parent[other_key])))
        match draw(st.sampled_from(["replace", "replace", "delete", "add"])):
            case "delete":
                del parent[key]
            case "add" if isinstance(parent, dict):
                parent[str(other_key)] = value
            case _:
                parent[key] = value
    return data


@st.composite
def generate_mutated_text(draw):
    text = TEXT_BY_PATH[draw(st.sampled_from(SPEC_PATHS))]
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        inserted = draw(
            st.sampled_from(["", "", *" \t\n\"'{}[]:,#&*!|>%?-\\\0\x85\u2028é", ": ", "- ", "\n---\n", "<<: "])
        )
        text = text[:start] + inserted + text[start + draw(st.sampled_from([0, 1, 2, 30])) :]
    return text


def check_text(name, text, config):
    spec = Spec(Document(str(FIXTURE_DIRECTORY / name), text), load_document)
    findings = list(create_findings(find_violations(spec, config), lambda violation: violation.severity))
    for finding in findings:
        assert 1 <= finding.location.line <= spec.documents[finding.location.path].text.count("\n") + 1
    return spec, [finding for finding in findings if finding.severity == "error"]


@cache
def build_reference_validator(version):
    schema = patch_meta_schema(load_official_schema(version), version, has_standard_dialect=True)
    return jsonschema.validators.validator_for(schema)(schema)


@given(generate_mutated_data(VALID_SPEC_PATHS))
def test_meta_schema_result_matches_jsonschema_and_invalid_data_is_reported(data):
    spec, errors = check_text("edited.json", json.dumps(data), OpenApiConfig())
    if spec.version:
        is_valid = build_reference_validator(spec.version).is_valid(data)
        assert (get_kind_validator(spec, "root").find_errors(data) == []) == is_valid
    assert errors or (spec.version and is_valid)


@given(generate_mutated_data(SPEC_PATHS))
def test_mutated_data_is_checked_without_crashing(data):
    check_text("edited.json", json.dumps(data, indent=1), HOUSE_RULES_CONFIG)


@given(generate_mutated_text())
def test_mutated_text_is_checked_and_unparsed_text_never_passes(text):
    try:
        spec, errors = check_text("edited.yaml", text, OpenApiConfig())
    except CannotCheck:
        return
    if not spec.root.document.is_parsed:
        assert errors
        with pytest.raises(YamlSyntaxError):
            rewrite_document(text)


VALUES = st.recursive(
    st.sampled_from([None, True, False, 0, 1, 1.0, 1.5, 4, "", "a", "ab"]),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(st.sampled_from("ab"), values),
    max_leaves=3,
)
TYPES = st.sampled_from(["null", "boolean", "integer", "number", "string", "array", "object"])
LIMIT_KEYWORDS = ["minimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxProperties", "multipleOf"]
KEYWORDS = st.one_of(
    st.tuples(st.just("type"), TYPES | st.lists(TYPES, min_size=1, unique=True)),
    st.tuples(st.sampled_from(LIMIT_KEYWORDS), st.integers(1, 2)),
    st.tuples(st.just("enum"), st.lists(VALUES, min_size=1, max_size=3)),
    st.tuples(st.just("const"), VALUES),
    st.sampled_from([("pattern", "^a$"), ("uniqueItems", True), ("required", ["a"]), ("additionalProperties", False)]),
)
JSON_SCHEMAS = st.recursive(
    st.lists(KEYWORDS, max_size=3).map(dict),
    lambda schemas: st.lists(
        KEYWORDS
        | st.tuples(st.sampled_from(["items", "additionalProperties", "not"]), schemas)
        | st.tuples(st.sampled_from(["allOf", "anyOf", "oneOf", "prefixItems"]), st.lists(schemas, min_size=1))
        | st.tuples(st.sampled_from(["properties", "patternProperties"]), st.dictionaries(st.just("a"), schemas)),
        max_size=3,
    ).map(dict),
    max_leaves=4,
)


@given(JSON_SCHEMAS, st.lists(VALUES, min_size=5, max_size=10))
def test_invalid_defaults_are_those_that_jsonschema_rejects(schema, values):
    schemas = {f"S{index}": {"allOf": [schema], "default": value} for index, value in enumerate(values)}
    spec, _ = check_text(
        "spec.json", json.dumps({"openapi": "3.1.0", "components": {"schemas": schemas}}), OpenApiConfig()
    )
    invalid_names = {violation.pointer[2] for violation in check_defaults(spec, OpenApiConfig())}
    for name, value in zip(schemas, values, strict=True):
        is_valid = jsonschema.Draft202012Validator(schema).is_valid(value)
        assert (name not in invalid_names) == is_valid or any(
            violation.rule.id == "enum-type" for violation in find_violations(spec, OpenApiConfig())
        )
