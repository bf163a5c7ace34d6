"""The `unbound-enum` warning."""

import json

import pytest

BOUND_SCHEMA = {"enum": ["open", "closed"], "x-lockstep": "m.py#S"}
PRIORITY = {"enum": ["low", "high"]}
SOURCE = {"m.py": "S = ['open', 'closed']\n"}


def render_spec(parameters=(), **schemas):
    operation = {"parameters": list(parameters), "responses": {"200": {"description": "ok"}}}
    info = {"title": "t", "version": "1"}
    spec = {"openapi": "3.1.0", "info": info, "paths": {"/a": {"get": operation}}, "components": {"schemas": schemas}}
    return json.dumps(spec, indent=1)


def build_parameter(name, schema):
    return {"name": name, "in": "query", "schema": schema}


def list_warnings(repo, old_files, new_files):
    repo.commit(SOURCE | old_files)
    repo.run_git("switch", "-c", "topic")
    findings = repo.write(new_files).run_json("preflight").json["findings"]
    return [(finding["path"], finding["message"]) for finding in findings if finding["rule"] == "unbound-enum"]


@pytest.mark.parametrize(
    ("old_schemas", "new_schemas", "expected_names"),
    [
        ({}, {"Priority": PRIORITY}, ["Priority"]),
        ({"Priority": PRIORITY}, {"Priority": PRIORITY, "Level": PRIORITY}, ["Level"]),
        ({"Priority": PRIORITY}, {"Priority": {"enum": ["low", "normal", "high"]}}, []),
        ({"Priority": PRIORITY}, {"Urgency": PRIORITY}, []),
        ({}, {"Version": {"enum": ["v1", None]}, "Flag": {"enum": [True, False]}}, []),
        ({}, {"Other": BOUND_SCHEMA}, []),
    ],
    ids=["added", "copied", "edited", "renamed", "trivial", "bound"],
)
def test_only_an_added_unbound_enum_is_reported(repo, old_schemas, new_schemas, expected_names):
    old_spec, new_spec = (render_spec(Status=BOUND_SCHEMA, **schemas) for schemas in (old_schemas, new_schemas))
    assert list_warnings(repo, {"openapi.json": old_spec}, {"openapi.json": new_spec}) == [
        ("openapi.json", f'new enum "{name}" has no binding') for name in expected_names
    ]


def test_spec_without_bindings_is_not_reported(repo):
    old_files = {"openapi.json": render_spec(Status=BOUND_SCHEMA), "b/openapi.json": render_spec()}
    assert list_warnings(repo, old_files, {"b/openapi.json": render_spec(Priority=PRIORITY)}) == []


def test_inserted_parameter_is_told_from_the_shifted_one(repo):
    old_spec = render_spec([build_parameter("priority", PRIORITY)], Status=BOUND_SCHEMA)
    new_spec = render_spec([build_parameter(name, PRIORITY) for name in ("level", "priority")], Status=BOUND_SCHEMA)
    warnings = list_warnings(repo, {"openapi.json": old_spec}, {"openapi.json": new_spec})
    assert warnings == [("openapi.json", 'new enum "level" has no binding')]


def test_configured_binding_in_one_fragment_covers_the_whole_spec(repo):
    old_files = {
        "anchorgate.toml": '[[lockstep]]\nspec = "status.json"\npointer = "/enum"\nsource = "m.py"\nsymbol = "S"\n',
        "openapi.json": render_spec(Status={"$ref": "status.json"}, Order={"$ref": "order.json"}),
        "status.json": json.dumps({"enum": ["open", "closed"]}),
        "order.json": "{}",
    }
    warnings = list_warnings(repo, old_files, {"order.json": json.dumps({"properties": {"priority": PRIORITY}})})
    assert warnings == [("order.json", 'new enum "priority" has no binding')]


def test_alias_of_a_bound_list_is_bound(repo):
    old_spec = (
        "openapi: 3.1.0\ninfo: {title: t, version: '1'}\ncomponents:\n  schemas:\n"
        "    Status: {enum: &states [open, closed], x-lockstep: 'm.py#S'}\n"
    )
    new_spec = f"{old_spec}    Filter: {{enum: *states}}\n    Copy: {{enum: [open, closed]}}\n"
    warnings = list_warnings(repo, {"openapi.yaml": old_spec}, {"openapi.yaml": new_spec})
    assert warnings == [("openapi.yaml", 'new enum "Copy" has no binding')]
