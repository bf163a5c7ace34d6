"""Cached validators for each kind of object in each OpenAPI version, built from the official meta-schemas."""

import json
import os
from functools import cache
from importlib.machinery import PathFinder
from typing import Any

from anchorgate.core.errors import CannotCheck
from anchorgate.files.reading import read_text
from anchorgate.gates.openapi.validation.meta_schema_patches import STANDARD_DIALECTS, patch_meta_schema
from anchorgate.parsers.json_schema.validator import SchemaValidator
from anchorgate.parsers.openapi.spec import Spec
from anchorgate.parsers.openapi.visitor import JSON_SCHEMA_VERSIONS

# Keyed by the URI without its scheme. The validator library bundles these meta-schemas.
OLDER_DRAFT_URIS = {
    uri.partition("//")[2]: uri
    for uri in (
        "http://json-schema.org/draft-04/schema",
        "http://json-schema.org/draft-06/schema",
        "http://json-schema.org/draft-07/schema",
        "https://json-schema.org/draft/2019-09/schema",
    )
}
# For each version, the kinds whose definition has a different name in the official meta-schema.
DEFINITION_NAMES = {"2.0": {"external-documentation": "externalDocs"}} | {
    version: {"callback": "callbacks"} for version in JSON_SCHEMA_VERSIONS
}


def get_nonstandard_dialect(dialect: object) -> str | None:
    """Return `dialect` if it is a URI other than those of OpenAPI's dialects and JSON Schema 2020-12."""
    if isinstance(dialect, str) and not dialect.startswith(STANDARD_DIALECTS):
        return dialect
    return None


def is_unknown_dialect(dialect: object) -> bool:
    """Return whether `dialect` is a URI that identifies neither an OpenAPI dialect nor a JSON Schema draft."""
    uri = get_nonstandard_dialect(dialect)
    return uri is not None and _find_draft_uri(uri) is None


def _find_draft_uri(dialect: str) -> str | None:
    return OLDER_DRAFT_URIS.get(dialect.partition("//")[2].rstrip("#"))


def get_kind_validator(spec: Spec, kind: str) -> SchemaValidator:
    """Return the validator for objects of `kind` in the version and dialect of `spec`."""
    has_standard_dialect = get_nonstandard_dialect(spec.root.value.get("jsonSchemaDialect")) is None
    return _build_kind_validator(spec.version, kind, has_standard_dialect)


def get_dialect_validator(dialect: str) -> SchemaValidator | None:
    """Return the validator for schemas in `dialect`, or None if it is not a known JSON Schema draft."""
    uri = _find_draft_uri(dialect)
    if uri is None:
        return None
    return _build_draft_validator(uri)


def load_official_schema(version: str) -> Any:
    """Return a new copy of the official meta-schema of the OpenAPI `version`."""
    # Importing the package would take longer than checking a spec.
    package = PathFinder.find_spec("openapi_spec_validator")
    if package is None or package.origin is None:
        raise CannotCheck("package openapi-spec-validator, which provides the meta-schemas, is not installed")
    package_directory = os.path.dirname(package.origin)
    return json.loads(read_text(os.path.join(package_directory, "resources", "schemas", f"v{version}", "schema.json")))


@cache
def _build_kind_validator(version: str, kind: str, has_standard_dialect: bool) -> SchemaValidator:
    meta_schema = patch_meta_schema(load_official_schema(version), version, has_standard_dialect=has_standard_dialect)
    if kind == "root":
        return SchemaValidator(meta_schema)
    return SchemaValidator(_extract_kind_schema(meta_schema, version, kind))


@cache
def _build_draft_validator(uri: str) -> SchemaValidator:
    return SchemaValidator({"$schema": uri, "allOf": [{"$ref": uri}]})


def _extract_kind_schema(meta_schema: Any, version: str, kind: str) -> Any:
    """Return a schema that accepts an object of `kind`, or a reference."""
    section = "definitions"
    if version in JSON_SCHEMA_VERSIONS:
        section = "$defs"
    name = DEFINITION_NAMES.get(version, {}).get(kind, kind)
    spellings = (name, name.replace("-", "").lower())
    definition_name = next((key for key in meta_schema[section] if key.lower() in spellings), None)
    object_schema = {"type": "object"}
    if definition_name:
        object_schema = {"$ref": f"#/{section}/{definition_name}"}
    base_schema = {key: meta_schema[key] for key in ("$id", "$schema", section) if key in meta_schema}
    if kind == "path-item" or (kind == "schema" and version in JSON_SCHEMA_VERSIONS):
        return base_schema | {"allOf": [object_schema]}  # These kinds define `$ref` as a regular field.
    reference_schema = {"type": "object", "required": ["$ref"], "properties": {"$ref": {"type": "string"}}}
    return base_schema | {"anyOf": [object_schema, reference_schema]}
