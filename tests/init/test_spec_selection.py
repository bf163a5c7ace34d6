import json
import tomllib

import pytest

from support.ci import Change

PATH_ITEM = {"get": {"responses": {"200": {"description": "OK"}}}}


def build_spec(title="Shop", url_paths=("/orders", "/users"), path_item=PATH_ITEM):
    paths = dict.fromkeys(url_paths, path_item)
    return json.dumps({"openapi": "3.0.3", "info": {"title": title, "version": "1"}, "paths": paths}, indent=2)


SPEC = build_spec()
SPLIT_FILES = {"api/root.yaml": build_spec(path_item={"$ref": "item.yaml"}), "api/item.yaml": json.dumps(PATH_ITEM)}


def build_files(*paths):
    return dict.fromkeys(paths, SPEC)


@pytest.mark.parametrize(
    ("files", "patterns", "live_count"),
    [
        (build_files("api.yaml", "old/v1.8.yaml", "old/v1.9.yaml", "old/v1.10.yaml"), ["!old/v[0-9]*.yaml"], 1),
        (build_files("v1.8.yaml", "v1.9.yaml", "v1.10.yaml"), ["!v1.8.yaml", "!v1.9.yaml"], 1),
        (
            build_files("v1.8.yaml", "v1.9.yaml", "v1.10.yaml") | {"admin.yaml": build_spec(title="Admin")},
            ["!v1.8.yaml", "!v1.9.yaml"],
            2,
        ),
        (build_files("api.yaml", "api-1.0.yaml"), ["!api-1.0.yaml"], 1),
        (SPLIT_FILES | build_files("api/all.yaml"), ["!api/all.yaml"], 1),
        (build_files("[api]/swagger.json", "[api]/swagger.yaml"), ["![[]api]/swagger.json"], 1),
        (build_files("docs/api.yaml", "spec/api.yaml", "dist/api.yaml"), ["!dist/api.yaml", "!docs/api.yaml"], 1),
        (build_files("docs/api.json", "api.ytt.yaml"), ["!api.ytt.yaml"], 1),
        (build_files("api.yaml", "testdata/api.yaml"), None, 1),
        (build_files("v1/api.json", "v2/api.yaml", "v3/api.yaml"), None, 3),
        (build_files("east/api.yaml", "west/api.yaml"), None, 2),
        ({"api.yaml": SPEC, "docs/admin.json": build_spec(title="Admin")}, None, 2),
        ({"api.yaml": SPEC, "docs/admin.json": build_spec(url_paths=["/orders", "/audit"])}, None, 2),
        ({"api.yaml": build_spec(path_item={"$ref": "base.json#/paths/~1orders"}), "base.json": SPEC}, None, 2),
    ],
)
def test_config_excludes_only_frozen_versions_and_copies(repo, files, patterns, live_count):
    stdout = repo.write(files).run("init").stdout
    assert tomllib.loads(repo.read("anchorgate.toml")).get("openapi", {}).get("files") == patterns
    assert stdout.startswith(f"Found {live_count} spec")
    assert repo.run_json("openapi").json["checked"] == {"specs": live_count}


def test_later_frozen_version_is_excluded_and_later_spec_is_checked(repo):
    repo.write(build_files("api.yaml", "v1.1.yaml", "v1.2.yaml", "v1.3.yaml")).run("init")
    repo.write(dict.fromkeys(("v1.4.yaml", "volumes.yaml"), SPEC.replace('"title"', '"x-title"')))
    assert [path for _, path, _ in repo.run_json("openapi").findings] == ["volumes.yaml"]


def test_binding_names_the_source_spec_and_not_its_bundle(repo):
    parameter = {"name": "status", "in": "query", "schema": {"enum": ["open", "paid", "shipped"]}}
    item = PATH_ITEM | {"parameters": [parameter]}
    repo.write(SPLIT_FILES | {"api/item.yaml": json.dumps(item), "api/all.json": build_spec(path_item=item)})
    repo.write({"status.py": 'STATUSES = ["open", "paid", "shipped"]\n'}).run("init", "--bindings")
    assert [binding["spec"] for binding in tomllib.loads(repo.read("anchorgate.toml"))["lockstep"]] == ["api/item.yaml"]


def test_excluding_many_frozen_versions_is_one_warning(repo):
    specs = build_files("api.yaml", "v1.1.yaml", "v1.2.yaml", "v1.3.yaml", "v1.4.yaml")
    change = Change(repo, specs, {"anchorgate.toml": 'openapi.files = ["!v[0-9]*.yaml"]'})
    [finding] = change.run_pr_event().json["findings"]
    assert (finding["rule"], finding["path"]) == ("weakened-policy", "anchorgate.toml")
    assert finding["message"].endswith("4 specs out of the OpenAPI gate: v1.1.yaml, v1.2.yaml, v1.3.yaml, v1.4.yaml")
