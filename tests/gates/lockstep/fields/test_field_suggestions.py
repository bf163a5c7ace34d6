import json

import pytest

from support.suggestions import collect_verified_bindings


def build_spec(**names_by_schema):
    schemas = {name: {"properties": {key: {} for key in keys.split()}} for name, keys in names_by_schema.items()}
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Order"}}}
    paths = {"/orders": {"get": {"responses": {"200": {"description": "OK", "content": content}}}}}
    return json.dumps({"openapi": "3.1.0", "paths": paths, "components": {"schemas": schemas}}, indent=1)


@pytest.mark.parametrize(
    ("path", "source", "expected_keys"),
    [
        ("order.rs", "#[derive(Serialize)]\nstruct Order { id: u8, total: u8 }", {"symbol": "Order"}),
        (
            "order/types.go",
            'package order\ntype OrderInfo struct { A int `json:"id"`; B int `json:"total"` }\n',
            {"symbol": "OrderInfo"},
        ),
        ("Api.java", "class Api { record OrderDto(int id, int total) {} }", {"symbol": "Api.OrderDto"}),
        ("Order.cs", "record Order(int Id, int Total);", {"symbol": "Order", "case": "camel"}),
        (
            "order.ts",
            "export const orderSchema = z.object({ id: z.string(), total: z.number() })",
            {"symbol": "orderSchema"},
        ),
    ],
)
def test_type_is_bound(project, path, source, expected_keys):
    project.write({"openapi.json": build_spec(Order="id total"), path: source})
    assert collect_verified_bindings(project) == {"Order": {"source": path, "take": "fields", **expected_keys}}


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("order.ts", "interface Invoice { id: 1; total: 1 }"),
        ("order.ts", "interface CreateOrder { id: 1; total: 1 }"),
        ("tests/order.ts", "interface Order { id: 1; total: 1 }"),
        ("order.go", "package shop\ntype Order struct { ID, Total int }\n"),
        ("order.ts", "import { Base } from 'acme'; interface Order extends Base { id: 1; total: 1 }"),
    ],
)
def test_other_types_are_not_listed(project, path, source):
    project.write({"openapi.json": build_spec(Order="id total"), path: source})
    output = project.run_json("lockstep", "--suggest").json
    assert (output["field_suggestions"], output["field_drifts"]) == ([], [])


def test_drift_is_listed_and_not_written(project):
    source = "interface Order { id: 1; total: 1; note: 1 }\ninterface Refund { id: 1; reason: 1 }"
    project.write({"openapi.json": build_spec(Order="id total", Refund="id reason"), "types.ts": source})
    first, second = (project.run_json("lockstep", "--suggest", "--write").json for _ in range(2))
    assert [entry["binding"]["symbol"] for entry in first["field_suggestions"]] == ["Refund"]
    assert (first["suggestions"], first["unbound"], second["field_suggestions"]) == ([], [], [])
    assert [entry["only_in_source"] for entry in second["field_drifts"]] == [["note"]]
    assert project.run_json("lockstep").json["checked"]["bindings"] == 1


def test_init_writes_field_bindings(project):
    project.write({"openapi.json": build_spec(Order="id total"), "types.ts": "interface Order { id: 1; total: 1 }"})
    result = project.run("init", "--bindings")
    assert "Found the source of 1 unbound field list: 1 equal to it, 0 drifted." in result.stdout
    assert project.run_json("lockstep").json["checked"]["bindings"] == 1


def test_registry_identifies_the_handler_that_drops_an_input(project):
    parameters = [{"name": name, "in": "query"} for name in ("limit", "offset", "category")]
    paths = {f"/{name}": {"get": {"operationId": name, "parameters": parameters}} for name in ("all_notes", "all_tags")}
    files = {
        "openapi.json": json.dumps({"openapi": "3.1.0", "paths": paths}),
        "tools.js": "const handlers = {\n all_notes: Notes.list.bind(Notes),\n all_tags: Tags.list,\n};",
        "notes.js": "class Notes {\n  async list({ limit, offset }) {}\n}",
        "tags.js": "class Tags {\n  async list({ limit, offset, category }) {}\n}",
    }
    output = project.write(files).run_json("lockstep", "--suggest").json
    assert [entry["binding"]["symbol"] for entry in output["field_suggestions"]] == ["Tags.list"]
    [drift] = output["field_drifts"]
    assert (drift["binding"]["symbol"], drift["only_in_spec"]) == ("Notes.list", ["category"])
