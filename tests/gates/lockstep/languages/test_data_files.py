"""Bindings to JSON and YAML sources."""

import pytest

YAML_SOURCE = """
    states: &states [a, b]
    labels: {a: First, b: Second}
    shared: {$ref: '#/schemas/Status'}
    schemas:
      Status: {enum: *states}
    items: [{id: A}, {id: B}]
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "states"}, ["a", "b"]),
        ({"symbol": "schemas.Status"}, ["a", "b"]),
        ({"source-pointer": "/shared/enum"}, ["a", "b"]),
        ({"symbol": "labels", "take": "keys"}, ["a", "b"]),
        ({"symbol": "/schemas/Status/enum"}, ["a", "b"]),
        ({"source-pointer": "/items/*/id", "case": "lower"}, ["a", "b"]),
        ({"symbol": "labels"}, ["First", "Second"]),
    ],
    ids=str,
)
def test_yaml_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.yaml", YAML_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "schemas"}, "contains collections"),
        ({"symbol": "items"}, "not to scalar values"),
        ({"symbol": "state"}, 'did you mean "states"'),
    ],
    ids=str,
)
def test_missing_keys_and_nested_collections_are_reported(assert_binding_error, selector, expected_message):
    assert_binding_error("s.yaml", YAML_SOURCE, selector, expected_message)


def test_json_root_array(assert_binding_values):
    assert_binding_values("list.json", '["a", 1]', {"source-pointer": "#"}, ["a", 1])


def test_invalid_json_is_reported(assert_binding_error):
    assert_binding_error("broken.json", '["a", ', {"source-pointer": "#"}, "does not parse")
