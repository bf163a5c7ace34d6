"""Selection of the specs that a change affects, and the baseline of pre-existing violations."""

import pytest

SPEC_HEADER = 'openapi: 3.1.0\ninfo: {title: Library, version: "1"}\n'
MULTI_FILE_SPECS = {
    "api/openapi.yaml": SPEC_HEADER + "components: {schemas: {Book: {$ref: parts/book.yaml}}}\n",
    "api/parts/book.yaml": "properties:\n  state: {$ref: state.json}\n",
    "api/parts/state.json": '{"enum": ["lent"]}\n',
    "other/openapi.yaml": SPEC_HEADER + "paths: {books: {}}\n",
}
INVALID_SPEC = SPEC_HEADER + "components:\n  schemas:\n    A: {enum: [a, a]}\n"


def get_severities(result):
    return [(finding["rule"], finding["line"], finding["severity"]) for finding in result.json["findings"]]


@pytest.fixture
def create_branch(repo):
    def create(files):
        repo.commit(files)
        repo.run_git("switch", "-qc", "work")
        return repo

    return create


def test_changed_referenced_file_selects_only_the_spec_that_references_it(create_branch):
    repo = create_branch(MULTI_FILE_SPECS).write({"api/parts/state.json": '{"enum": ["lent",\n"lent"]}\n'})
    repo.run_git("add", "-A")
    for arguments in (("preflight",), ("preflight", "--staged"), ("openapi", "--hook", "api/parts/state.json")):
        result = repo.run_json(*arguments)
        assert (result.exit_code, result.findings) == (1, [("duplicate-enum-value", "api/parts/state.json", 2)])


def test_deleted_referenced_file_is_reported_as_broken_ref(create_branch):
    repo = create_branch(MULTI_FILE_SPECS)
    repo.run_git("mv", "api/parts/state.json", "api/parts/states.json")
    for arguments in (("preflight",), ("preflight", "--staged"), ("openapi", "--hook")):
        result = repo.run_json(*arguments)
        assert (result.exit_code, result.findings) == (1, [("broken-ref", "api/parts/book.yaml", 2)])
        assert 'did you mean "states.json"' in result.json["findings"][0]["message"]


@pytest.mark.parametrize(
    "mapping",
    [" {a: '#/components/schemas/A', b: ./b.yaml}", "\n          a: A\n\n          b: b.yaml", "\n          b: b.yaml"],
)
def test_discriminator_mapping_target_counts_as_referenced_file(create_branch, mapping):
    spec = f"{SPEC_HEADER}components:\n  schemas:\n    A:\n      discriminator:\n        propertyName: a\n"
    spec += f"        mapping:{mapping}\n"
    repo = create_branch({"openapi.yaml": spec, "b.yaml": "type: object\n"})
    repo.run_git("rm", "-q", "b.yaml")
    assert repo.run_json("preflight").findings == [("discriminator", "openapi.yaml", spec.count("\n"))]


def test_staged_checks_the_index_not_the_working_tree(create_branch):
    repo = create_branch(MULTI_FILE_SPECS).write({"api/parts/state.json": "{"})
    repo.run_git("add", "-A")
    assert repo.write(MULTI_FILE_SPECS).run_json("preflight", "--staged").findings == [
        ("parse-error", "api/parts/state.json", 1)
    ]


def test_syntax_error_in_an_unchanged_part_is_not_a_finding_and_not_clean(create_branch):
    repo = create_branch(MULTI_FILE_SPECS | {"api/parts/state.json": "{"})
    repo.write({"api/openapi.yaml": MULTI_FILE_SPECS["api/openapi.yaml"] + "paths: {books: {}}\n"})
    result = repo.run_json("preflight")
    assert (result.exit_code, [path for _, path, _ in result.findings]) == (2, ["api/openapi.yaml"])
    assert "api/parts/state.json:1: the spec cannot be fully checked" in repo.run("preflight").stderr


@pytest.mark.parametrize("is_referenced", [True, False])
def test_syntax_error_is_a_finding_if_the_change_edits_or_starts_to_reference_its_file(create_branch, is_referenced):
    old_parts = {"api/parts/state.json": "{"} | ({} if is_referenced else {"api/parts/book.yaml": "{}"})
    repo = create_branch(MULTI_FILE_SPECS | old_parts)
    result = repo.write(MULTI_FILE_SPECS | {"api/parts/state.json": "[" if is_referenced else "{"}).run_json(
        "preflight"
    )
    assert (result.exit_code, result.findings) == (1, [("parse-error", "api/parts/state.json", 1)])


def test_preexisting_error_is_counted_and_similar_new_one_is_an_error(create_branch):
    repo = create_branch({"openapi.yaml": INVALID_SPEC}).write({"openapi.yaml": f"# moved down\n{INVALID_SPEC}"})
    result = repo.run_json("preflight")
    assert (result.exit_code, get_severities(result)) == (0, [])
    assert "left out 1 error from before the change" in result.json["notes"][0]
    result = repo.write({"openapi.yaml": INVALID_SPEC + "    B: {enum: [a, a]}\n"}).run_json("preflight")
    assert get_severities(result) == [("duplicate-enum-value", 6, "error")]
    assert get_severities(repo.run_json("openapi")) == [
        ("duplicate-enum-value", 5, "error"),
        ("duplicate-enum-value", 6, "error"),
    ]


def test_preexisting_warnings_are_counted_and_new_ones_are_listed(create_branch):
    spec = SPEC_HEADER + "components:\n  schemas:\n    A: {type: integer, example: a}\n"
    repo = create_branch({"openapi.yaml": spec, "b.openapi.yaml": spec})
    repo.write({"openapi.yaml": spec + "    B: {type: integer, example: a}\n", "b.openapi.yaml": f"{spec}\n"})
    assert get_severities(repo.run_json("preflight")) == [("invalid-example", 6, "warning")]
    assert "left out 2 warnings from before the change" in repo.run("preflight").stdout
    assert len(repo.run_json("openapi").findings) == 3


def test_renamed_spec_keeps_its_baseline(create_branch):
    repo = create_branch({"openapi.yaml": INVALID_SPEC})
    repo.run_git("mv", "openapi.yaml", "library.openapi.yaml")
    assert get_severities(repo.run_json("preflight")) == []


def test_preexisting_violation_is_omitted_even_if_configured_as_error(create_branch):
    spec = SPEC_HEADER + "components:\n  schemas:\n    A: {$ref: 'https://example.com/a'}\n"
    repo = create_branch({"openapi.yaml": spec, "anchorgate.toml": '[rules]\nunchecked-ref = "error"'})
    result = repo.write({"openapi.yaml": spec + "    B: {$ref: 'https://example.com/b'}\n"}).run_json("preflight")
    assert get_severities(result) == [("unchecked-ref", 6, "error")]


def test_new_duplicate_is_an_error_even_if_inserted_first(create_branch):
    paths = "  /b: {get: {operationId: find}}\n  /c: {get: {operationId: find}}\n"
    repo = create_branch({"openapi.yaml": f"{SPEC_HEADER}paths:\n{paths}"})
    repo.write({"openapi.yaml": f"{SPEC_HEADER}paths:\n  /a: {{get: {{operationId: find}}}}\n{paths}"})
    assert sorted(severity for *_, severity in get_severities(repo.run_json("preflight"))) == ["error"]


@pytest.mark.parametrize("spec", [SPEC_HEADER + "paths: [\n", "openapi: 9.0.0\n"])
def test_non_configurable_rule_is_never_downgraded(create_branch, spec):
    assert (
        create_branch({"openapi.yaml": spec}).write({"openapi.yaml": spec + "# edited\n"}).run("preflight").exit_code
        == 1
    )


def test_new_reference_to_already_missing_schema_is_an_error(create_branch):
    spec = SPEC_HEADER + "components:\n  schemas:\n    A: {$ref: '#/lost'}\n"
    repo = create_branch({"openapi.yaml": spec}).write({"openapi.yaml": spec + "    B: {$ref: '#/lost'}\n"})
    assert get_severities(repo.run_json("preflight")) == [("broken-ref", 6, "error")]


def test_preexisting_misplaced_ref_does_not_suppress_new_broken_ref(create_branch):
    repo = create_branch({"openapi.yaml": SPEC_HEADER + "paths: {/a: {get: {$ref: get.yaml}}}\n", "get.yaml": "{}"})
    repo.run_git("rm", "-q", "get.yaml")
    assert sorted(get_severities(repo.run_json("preflight"))) == [
        ("broken-ref", 3, "error"),
    ]


def test_changed_file_with_version_field_is_a_spec_regardless_of_name(create_branch):
    specs = {
        "library.yaml": f"# The API\n{INVALID_SPEC}",
        "sorted.json": '{"info": {"title": "Library"}, "paths": {}, "swagger": "2.0"}',
        "broken.yml": "\ufeffopenapi: 3.1.0\npaths: [\n",
        "broken.json": '{\n  "info": {}\n  "openapi": "3.1.0"\n}',
    }
    non_spec_files = {
        "settings.yaml": "tool:\n  openapi: 3.1.0\n",
        "generator.yaml": "openapi: ./library.yaml\nswagger: true\ntool: {openapi: 3}\n",
        "commented.json": '{\n  "tools": {\n    "swagger": "2.0.1" // pinned\n  }\n}',
        "notes.txt": INVALID_SPEC,
    }
    repo = create_branch({"untouched.yaml": INVALID_SPEC}).write(specs | non_spec_files)
    repo.run_git("add", "-A")
    for arguments in (("preflight",), ("preflight", "--staged"), ("openapi", "--hook", *specs, *non_spec_files)):
        result = repo.run_json(*arguments)
        assert (result.exit_code, sorted(path for _, path, _ in result.findings)) == (1, sorted(specs))
    assert {path for _, path, _ in repo.run_json("openapi").findings} == {*specs, "untouched.yaml"}
    assert repo.write({"anchorgate.toml": '[openapi]\nfiles = ["untouched.yaml"]'}).run("preflight").exit_code == 0
