"""House rules, rule severities, and which files count as specs."""

SPEC = """
    openapi: 3.1.0
    info: {title: Library, version: "1"}
    servers: [{url: /}]
    tags: [{name: books}]
    paths:
      /books:
        post:
          parameters: [{name: page, in: query, schema: {}}]
          requestBody: {content: {}}
          responses:
            "404":
              description: Gone
              headers: {ETag: {schema: {}}}
    components:
      securitySchemes:
        key: {type: apiKey, name: key, in: header}
      schemas:
        Book:
          properties:
            title: {items: {}}
            sequel: {$ref: "#/components/schemas/Book", x-property: beside}
"""
LINE_BY_KIND = {
    "root": 1,
    "info": 2,
    "server": 3,
    "tag": 4,
    "path-item": 6,
    "operation": 7,
    "parameter": 8,
    "request-body": 9,
    "response": 11,
    "header": 13,
    "security-scheme": 16,
    "schema": 18,
    "property": 20,
}
SPEC_HEADER = 'openapi: 3.1.0\ninfo: {title: Library, version: "1"}\n'
INVALID_SPEC = SPEC_HEADER + "components: {schemas: {A: {enum: [a, a]}, B: {$ref: 'https://example.com/b'}}}\n"


def test_required_fields_apply_to_each_object_kind(project):
    config = "[openapi.required]\n" + "".join(f'{kind} = ["x-{kind}"]\n' for kind in LINE_BY_KIND)
    result = project.write({"openapi.yaml": SPEC, "anchorgate.toml": config}).run_json("openapi")
    assert result.findings == [("house-rule", "openapi.yaml", line) for line in LINE_BY_KIND.values()]
    assert all(
        f'"x-{kind}"' in finding["message"] for kind, finding in zip(LINE_BY_KIND, result.json["findings"], strict=True)
    )


def test_empty_required_field_is_reported_and_misspelled_one_is_reported_once(project):
    spec = """\
        paths:
          /books:
            get: {description: Lists, security: []}
            put: {description: " ", security: []}
            post: {descripton: Adds, security: []}
    """
    config = '[openapi]\nrequired = { operation = ["description", "security"] }'
    project.write({"rest.yaml": spec, "anchorgate.toml": config})
    result = project.write({"openapi.yaml": SPEC_HEADER + project.read("rest.yaml")}).run_json("openapi")
    assert result.findings == [("house-rule", "openapi.yaml", 6), ("unknown-field", "openapi.yaml", 7)]


def test_missing_required_responses_are_reported(project):
    config = '[openapi]\nrequired-responses = [404, "4xx", "2XX", "default", "401"]'
    result = project.write({"openapi.yaml": SPEC, "anchorgate.toml": config}).run_json("openapi")
    assert result.findings == [("house-rule", "openapi.yaml", 10)] * 3
    assert [finding["message"].split('"')[1] for finding in result.json["findings"]] == ["2XX", "default", "401"]


def test_severities_apply_globally_and_by_path_of_the_violation(project):
    config = """
        [rules]
        duplicate-enum-value = "warning"
        unchecked-ref = "error"

        [[overrides]]
        paths = ["shared/**"]
        rules = { duplicate-enum-value = "off", unchecked-ref = "warning" }
    """
    referencing_spec = SPEC_HEADER + "components: {schemas: {A: {$ref: 'shared/openapi.yaml#/components/schemas/A'}}}\n"
    files = {"openapi.yaml": INVALID_SPEC, "shared/openapi.yaml": INVALID_SPEC, "user.openapi.yaml": referencing_spec}
    result = project.write(files | {"anchorgate.toml": config}).run_json("openapi")
    assert [(finding["path"], finding["rule"], finding["severity"]) for finding in result.json["findings"]] == [
        ("openapi.yaml", "duplicate-enum-value", "warning"),
        ("openapi.yaml", "unchecked-ref", "error"),
        ("shared/openapi.yaml", "unchecked-ref", "warning"),
    ]


def test_referenced_file_is_not_checked_as_a_spec(project):
    project.write(
        {
            "api/openapi.yaml": SPEC_HEADER + "components: {schemas: {A: {$ref: book.openapi.yaml}}}\n",
            "api/book.openapi.yaml": "type: book\n",
            "globbed.toml": '[openapi]\nfiles = ["api/*.yaml"]',
        }
    )
    for arguments in ((), ("api/book.openapi.yaml",), ("api",), ("--config", "globbed.toml")):
        result = project.run_json("openapi", *arguments)
        assert result.findings == [("invalid-value", "api/book.openapi.yaml", 1)], arguments


def test_non_spec_file_with_spec_name_is_skipped_unless_passed_explicitly(project):
    non_spec_files = {
        ".github/workflows/openapi.yml": "on: push\njobs: {}\n",
        "config/swagger.yaml": "swagger: {ui: true}\n",
    }
    result = project.write(non_spec_files).run("openapi")
    assert (result.exit_code, result.stdout.count("not a spec")) == (0, 2)
    assert project.run("openapi", ".github/workflows/openapi.yml").exit_code == 1
    result = project.write({"openapi.yaml": "info: {title: Library}\n"}).run_json("openapi")
    assert result.findings == [("unknown-version", "openapi.yaml", 1)]


def test_directory_without_specs_exits_with_code_2(project):
    result = project.write({"docs/notes.yaml": "a: 1\n"}).run("openapi", "docs")
    assert result.exit_code == 2
    assert "no spec found in this directory" in result.stderr


def test_parallel_run_reports_every_spec(project):
    large_spec = INVALID_SPEC + f"x-filler: {'a' * 1_200_000}\n"
    project.write({f"{name}/openapi.yaml": large_spec for name in "abc"} | {"d/openapi.yaml": b"\xff"})
    result = project.run("openapi")
    assert result.exit_code == 2
    assert "d/openapi.yaml" in result.stderr
    assert "Checked 3 specs: 3 errors, 3 warnings, 1 input could not be checked." in result.stdout


def test_error_in_a_part_of_two_specs_is_one_finding(project):
    spec = SPEC_HEADER + "paths:\n  /books: {$ref: ../common.yaml}\n"
    project.write({"a/openapi.yaml": spec, "b/openapi.yaml": spec, "common.yaml": "get: {sumary: Lists}\n"})
    [finding] = project.run_json("openapi").json["findings"]
    assert [related["path"] for related in finding["related"]] == ["a/openapi.yaml", "b/openapi.yaml"]
