"""Builds specs and runs `lockstep --suggest` on them."""

import json
import tomllib


def build_spec(paths=None, **enums):
    schemas = {name: {"enum": values} for name, values in enums.items()}
    return json.dumps({"openapi": "3.1.0", "paths": paths or {}, "components": {"schemas": schemas}}, indent=1)


def collect_verified_bindings(project):
    """Assert that the suggested config passes, and return each binding's source keys by schema name or pointer."""
    result = project.run("lockstep", "--suggest")
    assert (result.exit_code, result.stdout.isascii()) == (0, True), result
    bindings = tomllib.loads(result.stdout).get("lockstep", [])
    check_result = project.write({"anchorgate.toml": result.stdout}).run_json("lockstep")
    assert (check_result.exit_code, check_result.json["checked"]["bindings"]) == (0, len(bindings)), check_result
    binding_by_name = {}
    for binding in bindings:
        del binding["spec"]
        name = binding.pop("pointer")
        if name.startswith("/components/"):
            name = name.split("/")[3]
        binding_by_name[name] = binding
    return binding_by_name
