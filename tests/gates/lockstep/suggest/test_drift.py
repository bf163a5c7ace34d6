"""--suggest identifies the source before it compares values, and reports drift first."""

import json

import pytest

from support.suggestions import build_spec, collect_verified_bindings

STATES = ["open", "paid", "shipped"]
DRIFTED_MODEL = """
    from enum import StrEnum
    class OrderStatus(StrEnum):
        OPEN = "open"
        PAID = "paid"
        SHIPPED = "shipped"
        REFUNDED = "refunded"
"""
PARAMETER = {"name": "status", "in": "query", "schema": {"enum": STATES}}


def build_object_spec(schema_name, **enums):
    spec = json.loads(build_spec())
    spec["components"]["schemas"][schema_name] = {"properties": {name: {"enum": enums[name]} for name in enums}}
    return json.dumps(spec, indent=1)


SPECS = {
    "schema": build_spec(OrderStatus=STATES),
    "property": build_object_spec("Order", status=STATES),
    "parameter": build_spec({"/orders": {"get": {"operationId": "listOrders", "parameters": [PARAMETER]}}}),
}


@pytest.mark.parametrize("name", SPECS)
def test_drifted_model_beats_an_equal_copy(project, name):
    project.write({"openapi.json": SPECS[name], "orders.py": DRIFTED_MODEL, "export.py": f"ORDER_STATUSES = {STATES}"})
    report = project.run_json("lockstep", "--suggest").json
    [entry] = report["unbound"]
    assert (report["suggestions"], entry["drift"], entry["others"][0]["path"]) == ([], True, "orders.py")
    assert (entry["only_in_spec"], entry["only_in_source"]) == ([], ["refunded"])
    assert entry["binding"]["symbol"] == "OrderStatus"


def test_drift_is_shown_first_with_both_locations(repo):
    spec = build_spec(Size=["small", "medium", "large"], OrderStatus=[*STATES, "lost"], Version=["v1"])
    repo.write({"openapi.json": spec, "orders.py": DRIFTED_MODEL, "sizes.py": "SIZES = ['small', 'medium', 'large']"})
    output = repo.run("lockstep", "--suggest").stdout
    header, spec_line, source_line, *differences = output.splitlines()[:5]
    assert header.startswith("# Drift in 1 enum.")
    assert spec_line == "# openapi.json:14: OrderStatus"
    assert source_line.startswith("#   source: orders.py:2: OrderStatus")
    assert differences == ['#   only in the spec: "lost"', '#   only in the source: "refunded"']
    assert ('symbol = "SIZES"' in output, "Version" in output) == (True, False)


@pytest.mark.parametrize(
    "source",
    [
        "OPEN_STATUSES = ['open', 'paid']",
        "def run(status):\n    if status == 'open' or status == 'paid':\n        pass",
        "COLUMNS = ['open', 'paid', 'shipped', 'total']",
        "INVOICE_STATUSES = ['open', 'paid', 'void']",
    ],
    ids=["deliberate-subset", "default-branch", "unrelated-name", "generic-name"],
)
def test_overlap_alone_is_not_drift(project, source):
    report = (
        project.write({"openapi.json": SPECS["property"], "jobs.py": source}).run_json("lockstep", "--suggest").json
    )
    assert (report["suggestions"], report["unbound"][0]["drift"]) == ([], False)


def test_member_name_does_not_hide_a_changed_value(project):
    model = DRIFTED_MODEL.replace('"paid"', '"settled"').replace('REFUNDED = "refunded"', "")
    report = project.write({"openapi.json": SPECS["schema"], "orders.py": model}).run_json("lockstep", "--suggest").json
    assert report["unbound"][0]["only_in_source"] == ["settled"]


def test_renamed_value_of_two_is_drift(project):
    project.write({"openapi.json": build_spec(Door=["open", "closed"]), "m.ts": "type Door = 'open' | 'shut';"})
    assert project.run_json("lockstep", "--suggest").json["unbound"][0]["only_in_source"] == ["shut"]


def test_serde_enum_without_rename_all_has_drifted_in_case(project):
    project.write(
        {"openapi.json": SPECS["schema"], "m.rs": "#[derive(Serialize)]\nenum OrderStatus { Open, Paid, Shipped }"}
    )
    assert project.run_json("lockstep", "--suggest").json["unbound"][0]["only_in_source"] == ["Open", "Paid", "Shipped"]


def test_table_is_bound_by_its_keys_if_its_values_only_resemble_them(project):
    source = "SORT_FIELDS = {'name': 'name', 'email': 'email', 'age': 'birth_date'}"
    project.write({"openapi.json": build_spec(SortField=["name", "email", "age"]), "m.py": source})
    assert collect_verified_bindings(project)["SortField"]["take"] == "keys"


def test_sentinel_member_is_not_drift(project):
    project.write({"openapi.json": SPECS["schema"], "M.java": "enum OrderStatus { open, paid, shipped, unsupported }"})
    assert collect_verified_bindings(project)["OrderStatus"]["symbol"] == "OrderStatus"


@pytest.mark.parametrize(
    ("conversion", "other_values", "expected_case"),
    [
        ("JsonNamingPolicy.KebabCaseLower", ["a", "b"], "kebab"),
        ("status.ToString().ToLower()", ["inProgress", "onHold"], "lower"),
        ("null", ["inProgress", "onHold"], "camel"),
        ("null", ["in_progress", "on_hold"], "snake"),
    ],
)
def test_case_of_one_word_members_follows_the_code_then_the_spec(project, conversion, other_values, expected_case):
    source = f"enum OrderStatus {{ Open, Paid, Shipped }}\nclass Wire {{ object Convert() => {conversion}; }}\n"
    project.write({"openapi.json": build_spec(OrderStatus=STATES, Other=other_values), "M.cs": source})
    assert collect_verified_bindings(project)["OrderStatus"]["case"] == expected_case


def test_mapper_setting_determines_the_spelling_of_a_response_but_not_of_a_request(project):
    content = {"content": {"application/json": {"schema": {"properties": {"status": {"enum": ["OPEN", "PAID"]}}}}}}
    operation = {"operationId": "updateOrder", "requestBody": content, "responses": {"200": content}}
    mapper = "class Json { Object m = builder().enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE); }"
    project.write({"openapi.json": build_spec({"/orders": {"put": operation}}), "Json.java": mapper})
    report = project.write({"Order.java": "enum OrderStatus { OPEN, PAID }"}).run_json("lockstep", "--suggest").json
    [request], [response] = report["suggestions"], report["unbound"]
    assert ("requestBody" in request["pointer"], request["binding"]["take"]) == (True, "names")
    assert response["only_in_source"] == ["open", "paid"]


def test_source_that_another_file_mutates_is_not_bound(project):
    project.write({"openapi.json": SPECS["schema"], "orders.py": f"ORDER_STATUSES = {STATES}"})
    project.write({"plugin.py": "from orders import ORDER_STATUSES\nORDER_STATUSES.append(load())"})
    [entry] = project.run_json("lockstep", "--suggest").json["unbound"]
    assert (entry["drift"], entry["reason"]) == (False, "the source is computed or changed at run time")


def test_empty_string_in_the_spec_is_ignored(project):
    project.write({"openapi.json": build_spec(OrderStatus=["", *STATES]), "m.py": f"ORDER_STATUSES = {STATES}"})
    assert collect_verified_bindings(project)["OrderStatus"]["ignore"] == [""]


def test_digits_need_more_than_a_related_name(project):
    project.write({"openapi.json": build_spec(CgroupVersion=["1", "2"]), "m.ts": "type BuilderVersion = '1' | '2';"})
    assert collect_verified_bindings(project) == {}


def test_weak_candidates_that_tie_are_not_bound(project):
    sources = {"a.py": "FILE_PATH_TYPES = ['dir', 'leaf_node']", "b.py": "URL_PATH_TYPES = ['dir', 'leaf_node']"}
    project.write({"openapi.json": build_object_spec("Entry", path_type=["dir", "leaf_node"]), **sources})
    [entry] = project.run_json("lockstep", "--suggest").json["unbound"]
    assert [other["path"] for other in entry["others"]] == ["a.py", "b.py"]


def test_many_enums_with_equal_values_are_bound_by_name(project):
    names = [f"Job{index}Status" for index in range(200)]
    project.write({"openapi.json": build_spec(**dict.fromkeys(names, STATES))})
    project.write({"m.ts": "".join(f"export type {name} = 'open' | 'paid' | 'shipped';\n" for name in names)})
    assert {name: binding["symbol"] for name, binding in collect_verified_bindings(project).items()} == {
        name: name for name in names
    }
