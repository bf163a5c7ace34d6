"""--suggest selects the declaration that the API uses, among others that have the same or similar values."""

import json

import pytest

from support.suggestions import build_spec, collect_verified_bindings

STATES = ["open", "paid", "shipped"]
SPEC = build_spec(OrderStatus=STATES)
LOWERCASE_MAPPER = "class Json { Object m = builder().enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE); }"
RUST_ENUM = '#[derive(Serialize)]\n#[serde(rename_all = "snake_case")]\npub enum OrderStatus {\n%s\n}\n'
JAVA_ENUM = """enum OrderStatus {
    %s;
    private final String text;
    OrderStatus(String text) { this.text = text; }
}"""
ROUTE = "router.post('/:status', (req, res) => {\n  switch (req.params.status) {\n%s  }\n});\n"


def get_unbound_entry(project, files):
    report = project.write(files).run_json("lockstep", "--suggest").json
    assert report["suggestions"] == []
    [entry] = report["unbound"]
    return entry


def build_route(values):
    return ROUTE % "".join(f"    case '{value}': break;\n" for value in values)


def build_route_spec():
    parameter = {"name": "status", "in": "path", "schema": {"enum": STATES}}
    return build_spec({"/orders/{status}": {"post": {"parameters": [parameter]}}})


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("orders.py", f"ORDER_STATUSES = {STATES} + load_plugins()"),
        ("orders.py", f"ORDER_STATUSES = {STATES}\nORDER_STATUSES.append(load())"),
        ("orders.py", "class OrderStatus(Enum):\n  A = 'open'\n  B = 'paid'\n  C = 'shipped'\n  D = load()"),
        ("orders.ts", "export const ORDER_STATUSES = ['open', 'paid', 'shipped', ...load()];"),
    ],
    ids=["concatenated", "mutated", "computed-member", "spread"],
)
def test_equal_copy_of_an_unreadable_source_is_not_bound(project, path, source):
    entry = get_unbound_entry(project, {"openapi.json": SPEC, path: source, "export.py": f"ORDER_STATUSES = {STATES}"})
    assert (entry["reason"], entry["others"][0]["path"]) == ("the source is computed or changed at run time", path)


def test_unreadable_copy_does_not_hide_the_type(project):
    project.write({"openapi.json": SPEC, "orders.ts": "export type OrderStatus = 'open' | 'paid' | 'shipped';"})
    project.write({"export.ts": f"const ORDER_STATUSES = [...{STATES}, ...load()];"})
    assert collect_verified_bindings(project)["OrderStatus"]["source"] == "orders.ts"


def test_client_with_its_own_spec_is_not_the_source_of_the_server(project):
    project.write({"api/openapi.json": SPEC, "clients/proxy/openapi.json": SPEC})
    report = project.write({"clients/proxy/models.py": f"ORDER_STATUSES = {STATES}"}).run_json("lockstep", "--suggest")
    assert [entry["path"] for entry in report.json["suggestions"]] == ["clients/proxy/openapi.json"]


def test_serialized_enum_beats_its_grpc_counterpart(project):
    proto = 'syntax = "proto3";\nenum OrderStatus {\n  open = 0;\n  paid = 1;\n  shipped = 2;\n}\n'
    project.write({"openapi.json": SPEC, "api/orders.proto": proto, "src/lib.rs": RUST_ENUM % "Open, Paid, Shipped,"})
    assert collect_verified_bindings(project)["OrderStatus"]["source"] == "src/lib.rs"


def test_enum_is_found_among_many_functions_that_return_its_members(project):
    function = (
        "impl StoreEnum {\n  fn order_status(&self) -> OrderStatus {\n    match self {\n"
        + "".join(f"      Self::V{state} => OrderStatus::{state.title()},\n" for state in STATES)
        + "    }\n  }\n}\n"
    )
    project.write({f"src/order_status/store{index}_enum.rs": function for index in range(12)})
    members = "".join(f"    // {'A long comment about this member. ' * 12}\n    {state.title()},\n" for state in STATES)
    project.write({"openapi.json": SPEC, "src/types.rs": RUST_ENUM % members})
    assert collect_verified_bindings(project)["OrderStatus"]["source"] == "src/types.rs"


def test_variant_with_data_in_another_branch_is_not_drift(project):
    spec = json.loads(SPEC)
    spec["components"]["schemas"]["OrderStatus"] = {"oneOf": [{"enum": STATES}, {"properties": {"failed": {}}}]}
    project.write({"openapi.json": json.dumps(spec), "lib.rs": RUST_ENUM % "Open, Paid, Shipped, Failed(String),"})
    assert collect_verified_bindings(project)["OrderStatus"]["ignore"] == ["failed"]


@pytest.mark.parametrize("extra_value", ["NULL_TYPE", "not_set", "OPEN"])
def test_sentinel_or_second_spelling_is_ignored(project, extra_value):
    project.write({"openapi.json": SPEC, "m.py": f"ORDER_STATUSES = {[*STATES, extra_value]}"})
    assert collect_verified_bindings(project)["OrderStatus"]["ignore"] == [extra_value]


def test_enum_field_with_the_values_beats_the_member_names(project):
    source = JAVA_ENUM % 'IS_OPEN("is-open"), IS_PAID("is-paid")'
    project.write({"openapi.json": build_spec(OrderStatus=["is-open", "is-paid"]), "Json.java": LOWERCASE_MAPPER})
    assert collect_verified_bindings(project.write({"M.java": source}))["OrderStatus"]["symbol"] == "OrderStatus.text"


def test_enum_field_with_labels_is_not_drift(project):
    project.write({"openapi.json": SPEC, "M.java": JAVA_ENUM % 'OPEN("Open"), PAID("Paid"), SHIPPED("Shipped")'})
    assert collect_verified_bindings(project)["OrderStatus"]["symbol"] == "OrderStatus"


def test_members_that_share_a_prefix_are_not_drift(project):
    values = [f"TABLE_{action}" for action in ("DROP", "LIST", "READ", "WRITE")]
    members = [*values, "TABLE_CREATE", *(f"VIEW_{index}" for index in range(20))]
    source = "enum Privilege {\n" + ",\n".join(members) + "\n}"
    entry = get_unbound_entry(project, {"openapi.json": build_spec(TablePrivilege=values), "Privilege.java": source})
    assert entry["drift"] is False


def test_type_with_other_spelling_and_other_members_is_not_drift(project):
    spec = json.loads(build_spec())
    spec["components"]["schemas"]["GrantResource"] = {"properties": {"type": {"enum": ["db", "table", "view", "rule"]}}}
    source = "#[derive(Serialize)]\nenum ResourceType { Db, Table, View, Realm }"
    assert get_unbound_entry(project, {"openapi.json": json.dumps(spec), "models/event.rs": source})["drift"] is False


def test_type_with_the_name_of_a_small_schema_beats_an_equal_copy(project):
    sources = {"NodeType.java": "enum NodeType { JOB, DATASET, FIELD, RUN }", "M.java": "enum Type { JOB, DATASET }"}
    entry = get_unbound_entry(project, {"openapi.json": build_spec(NodeType=["JOB", "DATASET"]), **sources})
    assert entry["only_in_source"] == ["FIELD", "RUN"]


def test_anonymous_handler_beats_the_names_of_a_numeric_enum(project):
    project.write({"openapi.json": build_route_spec(), "routes/orders.ts": build_route(STATES)})
    project.write({"constants.ts": "export enum OrderStatus { OPEN = 1, PAID = 2, SHIPPED = 3 }"})
    [binding] = collect_verified_bindings(project).values()
    assert binding == {"source": "routes/orders.ts", "tested": "req.params.status"}


@pytest.mark.parametrize(
    ("source", "is_drift"),
    [(build_route([*STATES, "lost"]), True), (build_route(STATES) + build_route(["lost"]), False)],
    ids=["same-handler", "other-handler"],
)
def test_extra_case_is_drift_only_in_the_same_anonymous_handler(project, source, is_drift):
    entry = get_unbound_entry(project, {"openapi.json": build_route_spec(), "routes/orders.ts": source})
    assert entry["drift"] is is_drift


def test_list_of_constants_from_another_file_beats_a_partial_copy(project):
    def build_constants(prefix, values):
        return "const (\n" + "".join(f'\t{prefix}{value.title()} = "{value}"\n' for value in values) + ")\n"

    project.write({"openapi.json": SPEC, "go.mod": "module shop\n"})
    project.write({"shop/states.go": "package shop\n" + build_constants("Is", STATES)})
    project.write({"shop/lists.go": "package shop\nvar ValidOrderStatuses = []string{IsOpen, IsPaid, IsShipped}\n"})
    project.write({"metric/metric.go": "package metric\n" + build_constants("orderStatus", [*STATES, "other"])})
    assert collect_verified_bindings(project)["OrderStatus"]["symbol"] == "ValidOrderStatuses"


def test_parameters_named_type_do_not_hide_the_type_declaration(project):
    functions = "".join(f"func List{index}(listType ListMode) {{}}\n" for index in range(20))
    declaration = "type ListMode int\nconst (\n\tAllow ListMode = iota + 1\n\tDeny\n)\n"
    project.write({"list_mode.go": f"package shop\n{functions}", "z.go": f"package shop\n{declaration}"})
    project.write({"openapi.json": build_spec(ListMode=[1, 2])})
    assert collect_verified_bindings(project)["ListMode"] == {"source": "z.go", "symbol": "ListMode"}
