"""Moving or renaming keeps an error pre-existing, and repairing or deleting one does not excuse another."""

import json

import pytest

BROKEN = {"type": "object", "properties": {"id": {"type": "strng"}, "name": {"type": "string"}}}
VALID = {"type": "object", "properties": {"id": {"type": "string"}, "name": {"type": "string"}}}
NO_SCHEMA = {"name": "page", "in": "query"}
HAS_SCHEMA = NO_SCHEMA | {"schema": {}}


def build_spec(schemas=None, **paths):
    spec = {"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}}
    return spec | {
        "paths": {f"/{name}": item for name, item in paths.items()},
        "components": {"schemas": schemas or {}},
    }


def build_item(schema=None, method="get", **fields):
    response = {"description": "OK", "content": {"application/json": {"schema": schema or {}}}}
    return {method: {"responses": {"200": response}} | fields}


def build_ref(target):
    return {"$ref": target if "." in target else f"#/components/schemas/{target}"}


def build_parent(target):
    discriminator = {"propertyName": "id", "mapping": {"a": target}}
    return VALID | {"required": ["id"], "discriminator": discriminator}


def run_change(repo, old, new):
    """`old` and `new` are each a spec, or files by name."""

    def write_files(files):
        for path in repo.path.rglob("*.json"):
            path.unlink()
        files = {"api.json": files} if "openapi" in files else files
        return repo.write({name: json.dumps(data, indent=1) for name, data in files.items()})

    write_files(old).commit()
    return write_files(new).run_json("preflight")


INLINE = build_spec(a=build_item(BROKEN))
NAMED = build_spec({"A": BROKEN}, a=build_item(build_ref("A")))
SPLIT = {"api.json": build_spec(a=build_item(build_ref("./parts/a.json"))), "parts/a.json": BROKEN}
DUPLICATE_A, DUPLICATE_B = (build_item(operationId="find", summary=name) for name in "ab")
EQUIVALENT_CHANGES = {
    "extracted": (INLINE, NAMED),
    "inlined": (NAMED, INLINE),
    "split": (NAMED, SPLIT),
    "bundled": (SPLIT, NAMED),
    "moved with its part": (SPLIT, {f"v1/{name}": data for name, data in SPLIT.items()}),
    "schema renamed": (NAMED, build_spec({"B": BROKEN}, a=build_item(build_ref("B")))),
    "unused schema renamed and edited": (build_spec({"A": BROKEN}), build_spec({"B": BROKEN | {"title": "B"}})),
    "schema renamed, and its name reused": (
        NAMED,
        build_spec({"A": {"oneOf": [{"type": "integer"}]}, "B": BROKEN}, a=build_item(build_ref("B"))),
    ),
    "path renamed": (INLINE, build_spec(b=build_item(BROKEN))),
    "operation moved": (
        build_spec(a=build_item(BROKEN, operationId="find") | build_item(method="put"), b=build_item(method="put")),
        build_spec(a=build_item(method="put"), b=build_item(BROKEN, operationId="find") | build_item(method="put")),
    ),
    "moved to another spec": (
        build_spec(a=build_item(BROKEN), b=build_item()),
        {"api.json": build_spec(b=build_item()), "other.json": INLINE},
    ),
    "broken reference split": (
        build_spec(a=build_item(build_ref("Gone"))),
        {
            "api.json": build_spec(a=build_ref("a.json")),
            "a.json": build_item(build_ref("api.json#/components/schemas/Gone")),
        },
    ),
    "discriminator target split": (
        build_spec({"A": BROKEN, "Pet": build_parent("#/components/schemas/A")}),
        {"api.json": build_spec({"Pet": build_parent("./a.json")}), "a.json": BROKEN},
    ),
    "parameter inserted": (
        build_spec(a=build_item(parameters=[NO_SCHEMA])),
        build_spec(a=build_item(parameters=[HAS_SCHEMA | {"name": "limit"}, NO_SCHEMA | {"description": "Page"}])),
    ),
    "duplicates reordered": (build_spec(a=DUPLICATE_A, b=DUPLICATE_B), build_spec(b=DUPLICATE_B, a=DUPLICATE_A)),
}
NEW_ERRORS = {
    "other schema": (build_spec({"A": BROKEN, "B": VALID}), build_spec({"A": VALID, "B": BROKEN})),
    "new schema": (build_spec({"A": BROKEN}), build_spec({"A": VALID, "B": BROKEN})),
    "new schema with one keyword": (
        build_spec({"A": {"type": "strng"}}),
        build_spec({"A": {"type": "string"}, "B": {"type": "strng"}}),
    ),
    "deleted schema": (build_spec({"A": BROKEN, "B": VALID}), build_spec({"B": BROKEN})),
    "retargeted reference": (
        build_spec({"A": BROKEN, "B": VALID}, a=build_item(build_ref("A"))),
        build_spec({"A": VALID, "B": BROKEN}, a=build_item(build_ref("B"))),
    ),
    "copied schema": (build_spec({"A": BROKEN}), build_spec({"B": BROKEN, "A": BROKEN})),
    "copied spec": (INLINE, {"api.json": INLINE | {"tags": []}, "other.json": INLINE}),
    "other parameter": (
        build_spec(a=build_item(parameters=[NO_SCHEMA])),
        build_spec(a=build_item(parameters=[NO_SCHEMA | {"name": "limit"}, HAS_SCHEMA])),
    ),
    "replaced parameter": (
        build_spec(a=build_item(parameters=[NO_SCHEMA])),
        build_spec(a=build_item(parameters=[{"name": "token", "in": "header"}])),
    ),
    "other member": (
        build_spec({"A": {"allOf": [BROKEN | {"title": "a"}, VALID]}}),
        build_spec({"A": {"allOf": [VALID | {"title": "a"}, BROKEN]}}),
    ),
}


@pytest.mark.parametrize(("old", "new"), EQUIVALENT_CHANGES.values(), ids=EQUIVALENT_CHANGES)
def test_error_stays_preexisting(repo, old, new):
    result = run_change(repo, old, new)
    assert (result.exit_code, result.findings) == (0, []), result
    assert "left out 1 error from before the change" in result.json["notes"][0]


@pytest.mark.parametrize(("old", "new"), NEW_ERRORS.values(), ids=NEW_ERRORS)
def test_error_is_new(repo, old, new):
    result = run_change(repo, old, new)
    assert (result.exit_code, len(result.findings)) == (1, 1), result
