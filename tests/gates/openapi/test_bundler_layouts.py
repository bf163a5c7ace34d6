"""References that only a bundler resolves."""

import pytest

CONFIG = {"anchorgate.toml": '[rules]\nmisplaced-ref = "off"\n'}
FILES = {
    "openapi.yaml": """
        openapi: VERSION
        info:
          title: Library
          version: "1"
          description: {$ref: intro.md}
        tags: {$ref: "common.yaml#/tags"}
        paths: {$ref: paths.yaml}
        components:
          schemas:
            $ref: schemas/index.yaml
            Inline: {type: string}
          parameters: {$ref: "common.yaml#/parameters"}
          securitySchemes: {$ref: "common.yaml#/schemes"}
    """,
    "intro.md": "# Library\n\nNote: books: many [and\n",
    "common.yaml": """
        tags: [{name: books}]
        parameters:
          Id: {name: id, in: path, required: true, schema: {type: string}}
        list: [{$ref: "#/components/parameters/Id"}]
        schemes:
          key: {type: apiKey, name: key, in: header}
        names: [title]
        kinds: [novel, poem]
        properties:
          title: {type: string}
          kind: {type: string, enum: {$ref: "#/kinds"}, default: poem}
          sequel: {properties: {$ref: "#/properties"}}
    """,
    "paths.yaml": """
        /books/{id}:
          get:
            parameters: {$ref: "common.yaml#/list"}
            security: [{key: []}]
            responses:
              "200":
                description: A book
                content:
                  application/json:
                    schema: {$ref: "#/components/schemas/Book"}
    """,
    "schemas/index.yaml": "Book: {$ref: book.yaml}\nUnused: {type: object}\n",
    "schemas/book.yaml": """
        additionalProperties: false
        required: {$ref: "../common.yaml#/names"}
        properties: {$ref: "../common.yaml#/properties"}
    """,
}


def write_spec(project, version="3.0.3", old="", new=""):
    return project.write({name: text.replace("VERSION", version).replace(old, new) for name, text in FILES.items()})


@pytest.mark.parametrize("version", ["3.0.3", "3.1.0", "3.2.0"])
def test_layout_is_clean_with_misplaced_ref_off(project, version):
    assert write_spec(project, version).write(CONFIG).run("openapi").stdout == "Checked 1 spec: clean.\n"


@pytest.mark.parametrize("version", ["3.0.3", "3.1.0"])
def test_each_reference_is_one_finding_whose_hint_names_the_setting(project, version):
    findings = write_spec(project, version).run_json("openapi").json["findings"]
    assert [finding["rule"] for finding in findings] == ["misplaced-ref"] * 13
    assert all('misplaced-ref = "off"' in finding["hint"] for finding in findings)


@pytest.mark.parametrize("version", ["3.0.3", "3.1.0"])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("intro.md}", "gone.md}", ("broken-ref", "openapi.yaml", 5)),
        ("$ref: intro.md", '$ref: "common.yaml#/names"', ("invalid-value", "common.yaml", 7)),
        ("{name: books}", "{name: books}, {name: books}", ("duplicate-tag", "common.yaml", 1)),
        ("Unused: {type: object}", "Unused: {type: objct}", ("invalid-value", "schemas/index.yaml", 2)),
        ("Unused:", "Un used:", ("invalid-name", "schemas/index.yaml", 2)),
        ("Inline: {type: string}", "Inline: {type: text}", ("invalid-value", "openapi.yaml", 11)),
        ("schemas/Book", "schemas/Bok", ("broken-ref", "paths.yaml", 10)),
        ("{key: []}", "{token: []}", ("undefined-security", "paths.yaml", 4)),
        ('list: [{$ref: "#/components/parameters/Id"}]', "list: []", ("path-parameter", "paths.yaml", 1)),
        ("[title]", "[isbn]", ("impossible-required", "common.yaml", 7)),
        ("[novel, poem]", "[poem, poem]", ("duplicate-enum-value", "common.yaml", 8)),
        ("default: poem", "default: play", ("invalid-default", "common.yaml", 11)),
        ("[novel, poem]", '{$ref: "#/kinds"}', ("broken-ref", "common.yaml", 8)),
        ("../common.yaml#/properties", "gone.yaml", ("broken-ref", "schemas/book.yaml", 3)),
        ('{$ref: "#/properties"}', '{$ref: "#/components/schemas/Inline"}', ("broken-ref", "common.yaml", 12)),
    ],
)
def test_target_is_checked(project, version, old, new, expected):
    assert write_spec(project, version, old, new).write(CONFIG).run_json("openapi").findings == [expected]


def test_hook_checks_the_spec_when_its_text_file_is_deleted(repo):
    write_spec(repo).commit(CONFIG)
    repo.run_git("rm", "-q", "intro.md")
    assert repo.run_json("openapi", "--hook").findings == [("broken-ref", "openapi.yaml", 5)]


def test_init_turns_misplaced_ref_off_only_for_a_bundler_layout(repo):
    write_spec(repo).run("init")
    assert repo.run("openapi").exit_code == 0
    (repo.path / "anchorgate.toml").unlink()
    repo.write({"openapi.yaml": 'openapi: 3.1.0\ninfo: {title: A, version: {$ref: "#/info/title"}}\npaths: {}\n'})
    repo.run("init")
    assert "misplaced-ref" not in repo.read("anchorgate.toml")
