"""Fixtures that bind a type or a function to a spec."""

import json

import pytest

from support.in_process import run_in_process

SPEC_PATH = "openapi.json"
SCHEMA_POINTER = "/components/schemas/Order"
OPERATION_POINTER = "/paths/~1orders/post"


@pytest.fixture
def check_spec(project):
    """Return a function that binds `Order` in the first of `files` to a part of `spec`, and returns the findings."""

    def check(files, spec, **keys):
        binding = {"spec": SPEC_PATH, "pointer": SCHEMA_POINTER, "source": next(iter(files)), "symbol": "Order"}
        binding |= {"take": "fields", **keys}
        config = "[[lockstep]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in binding.items())
        spec_text = json.dumps({"openapi": "3.1.0", "info": {"title": "Shop", "version": "1"}, **spec}, indent=1)
        project.write({**files, SPEC_PATH: spec_text, "anchorgate.toml": config})
        result = run_in_process(project, "lockstep", "--format", "json")
        assert (result.exit_code != 2, result.json["checked"]["bindings"]) == (True, 1), result
        return result.json["findings"]

    return check


@pytest.fixture
def check_type(check_spec):
    """Like `check_spec`, for a schema with the space-separated property `names`."""

    def check(files, names, *, is_request=False, **keys):
        spec = {"components": {"schemas": {"Order": {"properties": {name: {} for name in names.split()}}}}}
        if is_request:
            body = {"content": {"application/json": {"schema": {"$ref": f"#{SCHEMA_POINTER}"}}}}
            spec["paths"] = {"/orders": {"post": {"requestBody": body}}}
        return check_spec(files, spec, **keys)

    return check


@pytest.fixture
def check_handler(check_spec):
    """Like `check_spec`, for the function `create` and an operation with the query parameters `names`."""

    def check(files, names, **keys):
        parameters = [{"name": name, "in": "query"} for name in names.split()]
        spec = {"paths": {"/orders": {"post": {"parameters": parameters}}}}
        return check_spec(files, spec, **{"pointer": OPERATION_POINTER, "symbol": "create", **keys})

    return check


@pytest.fixture
def assert_unreadable(check_type):
    """Return a function that asserts that the only finding is `unreadable-values`, with `expected_message` in it."""

    def assert_error(files, expected_message):
        [finding] = check_type(files, "id")
        assert finding["rule"] == "unreadable-values", finding
        assert expected_message in finding["message"]

    return assert_error
