"""Fixtures that check one binding. A `selector` is a dict of `[[lockstep]]` keys, such as `{"symbol": "State"}`."""

import json

import pytest

from support.in_process import run_in_process

SPEC_PATH = "values.json"


def check_binding(project, source_path, source, selector, spec_values):
    """Bind `selector` in `source` to an enum of `spec_values`, run the gate and return its findings."""
    binding = {"spec": SPEC_PATH, "pointer": "/enum", "source": source_path, **selector}
    config = "[[lockstep]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in binding.items())
    project.write({source_path: source, SPEC_PATH: json.dumps({"enum": spec_values}), "anchorgate.toml": config})
    result = run_in_process(project, "lockstep", "--format", "json")
    assert result.exit_code != 2, result
    assert result.json["checked"]["bindings"] == 1, result
    return result.json["findings"]


@pytest.fixture
def assert_binding_values(project):
    """Return a function that asserts that `selector` evaluates to exactly `expected_values`."""

    def assert_values(source_path, source, selector, expected_values):
        assert check_binding(project, source_path, source, selector, expected_values) == []

    return assert_values


@pytest.fixture
def assert_binding_error(project):
    """Return a function that asserts that `selector` cannot be evaluated, with `expected_message` in the finding."""

    def assert_error(source_path, source, selector, expected_message):
        [finding] = check_binding(project, source_path, source, selector, ["unmatched"])
        assert finding["rule"] != "enum-drift"
        assert expected_message in finding["message"]
        assert SPEC_PATH in [location["path"] for location in (finding, *finding["related"])]

    return assert_error


@pytest.fixture
def check_files(project):
    """Return a function that binds `symbol` in the first of `files` to `spec_values` and returns the findings."""

    def check(files, symbol, spec_values, **keys):
        project.write(files)
        source_path = next(iter(files))
        return check_binding(project, source_path, files[source_path], {"symbol": symbol, **keys}, spec_values)

    return check
