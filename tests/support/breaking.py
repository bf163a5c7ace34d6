"""Builds pairs of specs from YAML fragments, and compares them with the real command."""

import json

import yaml_rs

from support.in_process import run_in_process

SEVERITIES = {"breaking-change": "error", "risky-change": "warning"}


def parse_fragment(fragment):
    """Parse YAML in which `@Name` is short for a reference to the schema `Name`."""
    if not isinstance(fragment, str):
        return fragment
    return _expand_references(yaml_rs.loads("{" + fragment.replace("@", "REF_") + "}"))


def _expand_references(value):
    if isinstance(value, dict):
        return {str(key): _expand_references(child) for key, child in value.items()}
    if isinstance(value, list):
        return list(map(_expand_references, value))
    if isinstance(value, str) and value.startswith("REF_"):
        return {"$ref": f"#/components/schemas/{value.removeprefix('REF_')}"}
    return value


def build_spec(fields, version="3.1.0"):
    version_key = "swagger" if version == "2.0" else "openapi"
    return {version_key: version, "info": {"title": "Orders", "version": "1.0.0"}} | parse_fragment(fields)


def build_operation_spec(operation, root_fields="", version="3.1.0"):
    return build_spec(
        {"paths": {"/orders": {"post": parse_fragment(operation)}}} | parse_fragment(root_fields), version
    )


def build_schema_spec(schema, direction, version="3.1.0"):
    """Return a spec that uses `schema` in `direction`. The key `defs` of `schema` contains other components."""
    schema = dict(parse_fragment(schema))
    schemas = {"Order": schema} | schema.pop("defs", {})
    message = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Order"}}}}
    request, response = {"requestBody": message}, {"responses": {"200": message}}
    operation = {"sent": request, "received": response, "both": request | response}[direction]
    return build_operation_spec(operation, {"components": {"schemas": schemas}}, version)


def compare_specs(project, old_spec, new_spec):
    """Return the findings of `anchorgate breaking OLD NEW`."""
    for name, spec in (("old.json", old_spec), ("new.json", new_spec)):
        (project.path / name).write_text(json.dumps(spec, indent=1))
    result = run_in_process(project, "breaking", "old.json", "new.json", "--format", "json")
    assert result.exit_code != 2, result
    return result.json["findings"]


def get_severities(project, old_spec, new_spec):
    """Return the severities of the findings, such as "error", "error warning" or "none"."""
    findings = compare_specs(project, old_spec, new_spec)
    assert all(finding["severity"] == SEVERITIES[finding["rule"]] for finding in findings)
    return " ".join(sorted(finding["severity"] for finding in findings)) or "none"
