"""Validates requests against GitHub's published OpenAPI spec, if npm has installed it."""

import json
from functools import cache

import jsonschema_rs

from support.tools import NODE_MODULES

API_SPEC_PATH = NODE_MODULES / "@octokit" / "openapi" / "generated" / "api.github.com.json"


def find_spec_violations(method, path, query, body):
    if not API_SPEC_PATH.exists() or path == "/graphql":
        return []
    return [
        f"{method} {path}: {violation}" for violation in _iter_violations(_find_operation(method, path), query, body)
    ]


def _iter_violations(operation, query, body):
    if operation is None:
        yield "no such operation"
        return
    parameters = map(_resolve_reference, operation.get("parameters", ()))
    schemas = {parameter["name"]: parameter["schema"] for parameter in parameters if parameter["in"] == "query"}
    typed_query = {name: int(value) if value.isdigit() else value for name, value in query.items()}
    yield from _validate({"properties": schemas}, typed_query)
    request_body = operation.get("requestBody")
    if body is None:
        if request_body and request_body.get("required"):
            yield "requires a body"
    elif request_body is None:
        yield "takes no body"
    else:
        yield from _validate(_resolve_reference(request_body["content"]["application/json"]["schema"]), body)


def _validate(schema, value):
    # GitHub ignores unknown fields, which would hide a misspelling.
    if "properties" in schema:
        schema = schema | {"additionalProperties": False}
    return [error.message for error in jsonschema_rs.Draft4Validator(schema).iter_errors(value)]


def _find_operation(method, path):
    paths = _load_api_spec()["paths"]
    matching_templates = [
        template for template in paths if method.lower() in paths[template] and _is_path_match(path, template)
    ]
    if not matching_templates:
        return None
    most_specific_template = min(matching_templates, key=lambda template: template.count("{"))
    return paths[most_specific_template][method.lower()]


def _is_path_match(path, template):
    segments, template_segments = path.split("/"), template.split("/")
    return len(segments) == len(template_segments) and all(map(_is_segment_match, segments, template_segments))


def _is_segment_match(segment, template_segment):
    if template_segment.endswith(("_number}", "_id}")):
        return segment.isdigit()
    return segment == template_segment or template_segment.startswith("{")


def _resolve_reference(node):
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return _load_api_spec()["components"][section][name]


@cache
def _load_api_spec():
    return json.loads(API_SPEC_PATH.read_bytes())
