import json

import pytest

SOURCE = {"order.ts": "interface Order { a: 1; b: 1 }"}
BASE_REFERENCE = {"$ref": "#/components/schemas/Base"}


def build_schema(*names, **keywords):
    return {"properties": {name: {} for name in names}, **keywords}


def build_components(order):
    return {"components": {"schemas": {"Order": order, "Base": build_schema("a")}}}


@pytest.mark.parametrize(
    "schema",
    [
        build_schema("b") | BASE_REFERENCE,
        build_schema("b", allOf=[BASE_REFERENCE, {"$ref": "#/components/schemas/Order"}]),
        build_schema("b", anyOf=[BASE_REFERENCE, {"type": "null"}]),
        build_schema("a", "b", oneOf=[{"required": ["a"]}, {"required": ["b"]}]),
        build_schema("a", "b", discriminator={"propertyName": "a"}, oneOf=[build_schema("c"), build_schema("d")]),
        {"properties": {"a": True, "b": {"$ref": "https://example.com/b.json"}}},
    ],
)
def test_schema_properties(check_spec, schema):
    assert check_spec(SOURCE, build_components(schema)) == []


@pytest.mark.parametrize(
    ("schema", "expected_rule"),
    [
        (build_schema("a", "b", oneOf=[build_schema("c"), build_schema("d")]), "unreadable-values"),
        (build_schema("a", "b", allOf=[{"$ref": "#/missing"}]), "stale-binding"),
        ({"type": "string"}, "stale-binding"),
        ([], "stale-binding"),
    ],
)
def test_schema_without_a_list_of_properties_is_reported(check_spec, schema, expected_rule):
    assert [finding["rule"] for finding in check_spec(SOURCE, build_components(schema))] == [expected_rule]


def test_pointer_may_end_with_properties(check_spec):
    spec = build_components(build_schema("b", allOf=[BASE_REFERENCE]))
    assert check_spec(SOURCE, spec, pointer="/components/schemas/Order/properties") == []


def test_write_only_property_matches_a_field_that_is_not_serialized(check_spec):
    source = "#[derive(Serialize, Deserialize)] struct Order { #[serde(skip_serializing)] a: u8 }"
    assert check_spec({"lib.rs": source}, build_components({"properties": {"a": {"writeOnly": True}}})) == []


def test_additional_properties_allow_a_wildcard(check_spec):
    files = {"order.ts": "interface Order { a: 1; [key: string]: 1 }"}
    assert check_spec(files, build_components(build_schema("a", additionalProperties=True))) == []


def test_operation_has_parameters_and_writable_json_properties(check_spec):
    content = {
        "application/merge-patch+json; charset=utf-8": {"schema": {"properties": {"b": {}, "id": {"readOnly": True}}}},
        "multipart/form-data": {"schema": build_schema("upload")},
    }
    operation = {"parameters": [{"name": "X-Trace", "in": "header"}], "requestBody": {"content": content}}
    spec = {"paths": {"/orders": {"parameters": [{"name": "a", "in": "path"}], "post": operation}}}
    files = {"tools.js": "function create({ a, b, 'x-trace': trace }) {}"}
    assert check_spec(files, spec, pointer="/paths/~1orders/post", symbol="create") == []


def test_swagger_body_parameter_stands_for_its_properties(check_spec):
    operation = {"parameters": [{"name": "body", "in": "body", "schema": build_schema("a")}]}
    spec = {"paths": {"/orders": {"post": operation}}}
    assert check_spec({"tools.py": "def create(a): pass"}, spec, pointer="/paths/~1orders/post", symbol="create") == []


def test_inline_binding_of_an_operation(project):
    path_item = {"parameters": [{"name": "a", "in": "path"}], "get": {"x-lockstep": "tools.py#find", "responses": {}}}
    spec = {"openapi": "3.1.0", "paths": {"/{a}": path_item}}
    project.write({"openapi.json": json.dumps(spec), "tools.py": "def find(): pass"})
    [finding] = project.run_json("lockstep").json["findings"]
    assert finding["message"] == '"a" is in this operation but not in find'


def test_case_leaves_explicit_names_unchanged(check_type):
    source = 'package shop\ntype Order struct { OrderID int; Note int `json:"gift_note"` }\n'
    assert check_type({"order.go": source}, "orderId gift_note", case="camel") == []


@pytest.mark.parametrize(
    ("path", "source"), [("order.rb", "class Order; end"), ("order.txt", ""), ("order.json", "{}")]
)
def test_unsupported_language_is_unreadable(assert_unreadable, path, source):
    assert_unreadable({path: source}, "fields are read only from")


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("lib.rs", '#[derive(Serialize, Deserialize)] struct Order { #[serde(alias = "x", alias = "y")] a: u8 }'),
        ("Order.java", 'record Order(@JsonAlias({"x", "y"}) int a) {}'),
        ("Order.kt", 'class Order(@JsonAlias("x", "y") val a: Int)\n'),
        ("order.py", 'class Order(BaseModel):\n    a: int = Field(validation_alias=AliasChoices("a", "x", "y"))'),
    ],
)
def test_alias_may_be_listed_only_if_a_request_uses_the_schema(check_type, path, source):
    assert check_type({path: source}, "a y", is_request=True) == []
    assert [finding["rule"] for finding in check_type({path: source}, "a y")] == ["field-drift"]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("lib.rs", "#[derive(Serialize)] struct Order { A: u8 } impl<'de> Deserialize<'de> for Order {}"),
        ("lib.rs", '#[derive(Serialize, Deserialize)] #[serde(from = "Wire")] struct Order { A: u8 }'),
        ("Order.java", "@JsonDeserialize(using = Reader.class) record Order(int A) {}"),
        ("order.go", "package shop\ntype Order struct { A int }\nfunc (o *Order) UnmarshalJSON(b []byte) error {}\n"),
    ],
)
def test_custom_deserializer_matters_only_for_a_request(check_type, path, source):
    assert check_type({path: source}, "A") == []
    assert [finding["rule"] for finding in check_type({path: source}, "A", is_request=True)] == ["unreadable-values"]
