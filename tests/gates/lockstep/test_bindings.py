"""Comparison, pointer resolution and error reporting for configured and inline bindings."""

import json

import pytest

SPEC = """
    openapi: 3.0.3
    components:
      schemas:
        Status:
          enum:
            - open
            - gone
            - null
"""
POINTER = "/components/schemas/Status/enum"
SOURCE = 'STATES = [\n  "open",\n  "new",\n]\n'


def render_binding(**settings):
    settings = {"spec": "openapi.yaml", "pointer": POINTER, "source": "s.py", "symbol": "STATES", **settings}
    lines = (f"{key.replace('_', '-')} = {json.dumps(value)}" for key, value in settings.items() if value is not None)
    return "\n".join(("[[lockstep]]", *lines, ""))


def run_lockstep(project, config, source=SOURCE, **files):
    project.write({"openapi.yaml": SPEC, "s.py": source, "anchorgate.toml": config, **files})
    return project.run_json("lockstep")


def get_messages(result):
    return [finding["message"] for finding in result.json["findings"]]


def test_drift_reports_spec_and_source_locations(project):
    result = run_lockstep(project, render_binding())
    assert result.exit_code == 1
    assert [
        (finding["message"], finding["line"], [(related["path"], related["line"]) for related in finding["related"]])
        for finding in result.json["findings"]
    ] == [
        ('"new" is in STATES but not in this enum', 5, [("s.py", 3)]),
        ('"gone" is in this enum but not in STATES', 7, [("s.py", 1)]),
    ]


@pytest.mark.parametrize(
    ("settings", "expected_values", "expected_exit_code"),
    [
        ({"relation": "spec-in-source"}, ["gone"], 1),
        ({"relation": "source-in-spec"}, ["new"], 1),
        ({"ignore": ["new"]}, ["gone"], 1),
        ({"ignore": ["new", "gone"]}, [], 0),
    ],
)
def test_relation_and_ignore_filter_differences(project, settings, expected_values, expected_exit_code):
    result = run_lockstep(project, render_binding(**settings))
    assert [message.split('"')[1] for message in get_messages(result)] == expected_values
    assert result.exit_code == expected_exit_code


def test_unused_ignore_is_a_warning(project):
    result = run_lockstep(project, render_binding(relation="spec-in-source", ignore=["gone", "open", "new", "never"]))
    assert result.exit_code == 0
    findings = result.json["findings"]
    assert {(finding["rule"], finding["severity"]) for finding in findings} == {("unused-ignore", "warning")}
    assert [message.split('"')[1] for message in get_messages(result)] == ["open", "new", "never"]


def test_drift_severity_does_not_apply_to_stale_bindings(project):
    rules_table = '[rules]\nenum-drift = "warning"\n'
    warning_result = run_lockstep(project, rules_table + render_binding())
    assert (warning_result.exit_code, len(warning_result.findings)) == (0, 2)
    assert run_lockstep(project, rules_table + render_binding(symbol="GONE")).exit_code == 1


def test_values_of_different_types_are_unequal(project):
    spec = {"openapi.yaml": 'a: {enum: [1, "2", true, 4.0, 0]}'}
    result = run_lockstep(project, render_binding(pointer="/a/enum"), 'STATES = ["1", 2, 1, 4, False]', **spec)
    assert sorted(message.split()[0] for message in get_messages(result)) == ['"1"', '"2"', "0", "2", "false", "true"]


def test_numeric_spec_selects_ordinals_unless_source_sets_a_converter(project):
    source = "enum Open { A, B }\n[JsonConverter(typeof(JsonStringEnumConverter))] enum Named { A, B }"
    config = "".join(render_binding(pointer="/a", source="s.cs", symbol=symbol) for symbol in ("Open", "Named"))
    result = run_lockstep(project, config, **{"openapi.yaml": "a: [0, 1]", "s.cs": source})
    assert len(result.findings) == 4
    assert all("Named" in message for message in get_messages(result))


def test_missing_file_pointer_or_symbol_is_a_stale_binding(project):
    config = "".join(
        render_binding(**settings)
        for settings in (
            {"spec": "gone.yaml"},
            {"source": "gone.py"},
            {"source": "gone.json"},
            {"pointer": "/components/schemas/State/enum"},
            {"pointer": "/components/schemas/Status"},
            {"symbol": "RENAMED"},
        )
    )
    result = run_lockstep(project, config)
    assert result.exit_code == 1
    assert [rule for rule, _, _ in result.findings] == ["stale-binding"] * 6
    for expected_text in ("gone.yaml", "gone.py", "gone.json", 'did you mean "Status"', "to a mapping", "RENAMED"):
        assert any(expected_text in message for message in get_messages(result))


@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [
        ({"source": "s.c"}, "reads only JSON, YAML, Protocol Buffers and these languages"),
        ({"symbol": None, "query": "(nonsense) @value"}, "query is not valid"),
        ({"symbol": None, "source_pointer": "/a"}, "source-pointer is for a JSON or YAML file"),
        ({"symbol": None, "tested": "a", "source": "openapi.yaml"}, "takes source-pointer or symbol"),
    ],
)
def test_invalid_binding_does_not_stop_other_bindings(project, settings, expected_message):
    result = run_lockstep(project, render_binding(**settings) + render_binding(), **{"s.c": "int a;"})
    assert result.exit_code == 2
    assert expected_message in result.stderr
    assert len(result.findings) == 2


def test_inline_bindings_need_no_config(repo):
    spec = """
        openapi: 3.1.0
        components:
          schemas:
            Here: {enum: [a], x-lockstep: '../src/s.go#State'}
            There: {$ref: parts/kind.yaml}
            Data: {enum: [a, b], x-lockstep: '../src/s.json#/states'}
            Malformed: {enum: [a], x-lockstep: ../src/s.go}
            Outside: {enum: [a], x-lockstep: '../../s.py#X'}
            Example: {example: {x-lockstep: nonsense}}
    """
    repo.commit(
        {
            "api/openapi.yaml": spec,
            "api/parts/kind.yaml": "enum: [a, c]\nx-lockstep: ../../src/s.json#states\n",
            "src/s.go": 'package s\nconst A State = "a"\n',
            "src/s.json": '{"states": ["a", "b"]}',
        }
    )
    assert repo.run_json("lockstep").findings == [
        ("stale-binding", "api/openapi.yaml", 7),
        ("stale-binding", "api/openapi.yaml", 8),
        ("enum-drift", "api/parts/kind.yaml", 1),
        ("enum-drift", "api/parts/kind.yaml", 1),
    ]


def test_inline_binding_is_found_in_spec_with_non_default_name(repo):
    spec = "enum: [a]\nx-lockstep: s.py#STATES\n"
    repo.commit({"shop-api.yml": spec, "s.py": "STATES = []", "spec/template.yaml": "{{ not: yaml"})
    result = repo.run_json("lockstep")
    assert (result.exit_code, result.findings) == (1, [("enum-drift", "shop-api.yml", 1)])


def test_source_with_bom_crlf_and_uppercase_suffix(project):
    source = '\ufeff# é\r\nSTATES = [\r\n  "é", "open",\r\n]\r\n'.encode()
    result = run_lockstep(project, render_binding(source="S.PY", ignore=["gone"]), **{"S.PY": source})
    [finding] = result.json["findings"]
    assert finding["message"].startswith('"é"')
    assert (finding["related"][0]["line"], finding["related"][0]["column"]) == (3, 3)


def test_pointer_unwraps_only_a_single_non_null_subschema(project):
    ref = {"$ref": "#/Status"}
    spec = {"Status": {"enum": ["open", "new"]}, "All": {"allOf": [ref]}, "Any": {"anyOf": [ref, {"type": "null"}]}}
    spec |= {"Wider": {"anyOf": [ref, {"type": "string"}]}}
    config = "".join(render_binding(spec="s.json", pointer=f"/{name}/enum") for name in spec)
    [message] = get_messages(run_lockstep(project, config, **{"s.json": json.dumps(spec)}))
    assert "cannot resolve pointer /Wider/enum" in message


def test_missing_key_in_ref_target_is_reported_at_the_ref(project):
    spec = "far: {type: string}\nnear: {$ref: '#/far'}\n"
    result = run_lockstep(project, render_binding(spec="s.yaml", pointer="/near/enum"), **{"s.yaml": spec})
    [finding] = result.json["findings"]
    assert (finding["line"], finding["related"][0]["line"]) == (2, 1)


@pytest.mark.parametrize("reference", ["#local", "part.json#external"])
def test_pointer_follows_ref_to_anchor(project, reference):
    enum = ["open", "new"]
    files = {
        "s.json": json.dumps({"Status": {"$ref": reference}, "$defs": {"A": {"$anchor": "local", "enum": enum}}}),
        "part.json": json.dumps({"$defs": {"B": {"$anchor": "external", "enum": enum}}}),
    }
    result = run_lockstep(project, render_binding(spec="s.json", pointer="/Status/enum"), **files)
    assert (result.exit_code, result.findings) == (0, [])


def test_pointer_follows_ref_in_root_array(project):
    files = {"s.json": '[{"$ref": "part.json"}]', "part.json": '{"enum": ["open", "new"]}'}
    result = run_lockstep(project, render_binding(spec="s.json", pointer="/0/enum"), **files)
    assert (result.exit_code, result.findings) == (0, [])


def test_unresolvable_ref_is_a_stale_binding(project):
    result = run_lockstep(
        project, render_binding(spec="s.yaml", pointer="/a/enum"), **{"s.yaml": "a:\n  $ref: missing.yaml\n"}
    )
    assert result.findings == [("stale-binding", "s.yaml", 2)]
    assert '$ref "missing.yaml"' in get_messages(result)[0]


def test_misspelled_symbol_is_explained(project):
    assert "STATES is defined here" in str(run_lockstep(project, render_binding(symbol="states")).json)
    assert 'invalid name "STATES."' in get_messages(run_lockstep(project, render_binding(symbol="STATES.")))[0]


def test_inline_binding_is_found_in_schema_named_default(project):
    schema = {"enum": ["open"], "x-lockstep": "s.py#STATES"}
    spec = {"openapi": "3.1.0", "components": {"schemas": {"A": {"$defs": {"default": schema}, "default": schema}}}}
    result = run_lockstep(project, "", **{"openapi.json": json.dumps(spec)})
    assert get_messages(result) == ['"new" is in STATES but not in this enum']
