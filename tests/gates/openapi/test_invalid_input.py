"""Files that do not parse, have no version, or exceed a limit."""

import json

import pytest

from support.project import Project

SPEC_HEADER = 'openapi: 3.1.0\ninfo: {title: Library, version: "1"}\npaths: {}\n'
FILLER = "x-filler:\n" + "".join(f"  key{index}:\n    text: some words\n" for index in range(500))
FILLER_LINE_COUNT = FILLER.count("\n")

# The text after SPEC_HEADER, the line of the error within that text, and a substring of the message.
INVALID_YAML_CASES = {
    "tab": ("x-a:\n\tb: 1\n", 2, "unexpected tab"),
    "quote": ('x-a: "open\nx-b: 1\nx-c: "closed"\n', 1, "unclosed quote"),
    "swallowed": ("x-a:\n  b: 'open\n  c:\n    $ref: '#/d'\n", 2, "unclosed quote"),
    "swallowed-more": ('x-a:\n  b: "open\n  c:\n    $ref: "#/d"\n    e: 1\n', 2, "unclosed quote"),
    "swallowed-below": ("x-a: 'open\n  $ref: '#/d'\n", 1, "unclosed quote"),
    "bracket": ("x-a: [1, 2\nx-b: 1\n", 1, "unclosed bracket"),
    "nested-bracket": ("x-a: [\n  {b: 1},\n  {b: ']'}\nx-b: 1\n", 1, "unclosed bracket"),
    "in-brackets": ('x-a: {\n  "b": 1,\n  "c": 2,\n  d: e [ ]\n  }\n', 4, "unexpected text in brackets"),
    "tag": ("x-a:\n  b: !include b.md\n", 2, "unsupported YAML tag !include"),
    "typed-tag": ("components:\n  schemas: !include schemas.yaml\n", 2, "unsupported YAML tag !include"),
    "binary-tag": ("x-a: [1, !!binary aGk=]\n", 1, "unsupported YAML tag !!binary"),
    "blank-lines": ("x-a: >\n \n   \n b\n", 4, "blank lines"),
    "duplicate-after-blank-line": ("x-a:\n  b: >\n   \n    c\n  b: 1\n", 5, "duplicate key"),
    "colon": ("x-a: Note: this\n", 1, "put the value in quotes"),
    "no-colon": ("x-a:\n  b: 1\n  c\n  d: 1\n", 3, 'missing ":"'),
    "no-parent-colon": ("x-a:\n  b: 1\n  c\n    d: 1\n", 3, 'missing ":"'),
    "extra-bracket": ('x-a: {\n  "b": 1,\n  "c": 2, [\n  "d": 3\n  }\n', 3, "unclosed bracket"),
    "indented-block": ("x-a:\n  b:\n    c: 1\n  d:\n      e: 1\n      f: 1\n    g: 1\n", 5, "indentation"),
    "indented-first-key": ("x-a:\n  b:\n     c:\n      d: 1\n      e: 1\n    f: 1\n", 3, "indentation"),
    "outdent": ("x-a:\n  b:\n    c: 1\n   d: 1\n", 4, "indentation does not match"),
    "alias": ("x-a: *missing\n", 1, "undefined alias"),
    "conflict": ("x-a:\n<<<<<<< SPEC_HEADER\n  b: 1\n=======\n  b: 2\n>>>>>>> other\n", 2, "merge conflict"),
    "documents": ("---\nx-a: 1\n", 2, "second YAML document"),
    "placeholder": ("x-a: {{name}}\n", 1, "put it in quotes"),
    "after-tabs": ("x-a:\ta\tb\t\n\t\nx-b: *missing\n", 3, "undefined alias"),
    "no-key": ("x-a:\n  : 1\n", 2, "missing key"),
    "no-break": ("x-a:\n  b: 1\n  c:\xa0d\n  e: 1\n", 3, "no-break space"),
    "no-break-first": ("x-a:\n  b:\xa0c\n  d: 1\n", 2, "no-break space"),
    "escape": ('x-a: "\\d"\n', 1, "unknown escape"),
    "nul": ("x-a: \0\n", 1, "U+0000"),
    "control": ("x-a: \x07\n", 1, "U+0007"),
    "duplicate": ("x-a:\n  b: 1\n  'b': 2\n", 3, "duplicate key"),
    "duplicate-section": ("paths: {}\n", 1, "duplicate key"),
}
INVALID_JSON_CASES = {
    "comma": ('{\n"a": 1\n"b": 2}', 2, "expecting ','"),
    "trailing": ('{\n"a": [1,\n\n]}', 2, "trailing comma"),
    "comment": ('{\n// note\n"a": 1}', 2, "comments are not allowed"),
    "nan": ('{"a": "NaN",\n"b": NaN}', 2, "NaN is not allowed"),
    "half": ('{"a": "\\\\ud800 \\ud83d\\ude00",\n"b": "\\ud800"}', 2, "unpaired surrogate"),
    "twice": (
        json.dumps({"swagger": "2.0", "info": {"title": "", "version": ""}})[:-1] + ',"paths":{},\n"paths":{}}',
        2,
        "duplicate key",
    ),
}
UNKNOWN_VERSION_CASES = {
    "empty.yaml": ("# nothing\n", "is empty"),
    "empty.json": ("", "is empty"),
    "list.yaml": ("- openapi: 3.1.0\n", "is not a mapping"),
    "text.json": ('"openapi"', "is not a mapping"),
    "future.yaml": ("openapi: 4.0.0\n", 'not "4.0.0"'),
    "past.yaml": ("openapi: '2.0'\n", "write swagger"),
}


@pytest.fixture(scope="module")
def get_findings(tmp_path_factory):
    files = {name: text for name, (text, _) in UNKNOWN_VERSION_CASES.items()}
    files |= {f"{name}.json": text for name, (text, *_) in INVALID_JSON_CASES.items()}
    for name, (text, *_) in INVALID_YAML_CASES.items():
        files |= {f"{name}.yaml": SPEC_HEADER + text, f"{name}-long.yaml": SPEC_HEADER + FILLER + text}
    project = Project(tmp_path_factory.mktemp("broken")).write({name: text.encode() for name, text in files.items()})
    findings = project.run_json("openapi", *files).json["findings"]
    return lambda name: [finding for finding in findings if finding["path"] == name]


@pytest.mark.parametrize("name", INVALID_YAML_CASES)
def test_yaml_error_is_reported_at_its_line_in_short_and_long_files(name, get_findings):
    _, line, expected_text = INVALID_YAML_CASES[name]
    [short], [long] = get_findings(f"{name}.yaml"), get_findings(f"{name}-long.yaml")
    assert (short["line"], long["line"]) == (3 + line, 3 + FILLER_LINE_COUNT + line)
    assert expected_text in short["message"]
    assert expected_text in long["message"]


@pytest.mark.parametrize("name", INVALID_JSON_CASES)
def test_json_error_is_reported_at_its_line(name, get_findings):
    _, line, expected_text = INVALID_JSON_CASES[name]
    [finding] = get_findings(f"{name}.json")
    assert finding["line"] == line
    assert expected_text in finding["message"]


@pytest.mark.parametrize("name", UNKNOWN_VERSION_CASES)
def test_file_without_supported_version_is_rejected(name, get_findings):
    [finding] = get_findings(name)
    assert finding["rule"] == "unknown-version"
    assert UNKNOWN_VERSION_CASES[name][1] in finding["message"]


def test_under_indented_continuation_lines_are_accepted(project):
    texts = ['x-a: "one\ntwo: three"\n', "x-a:\n  b: [1,\n  2]\n", f"x-a: {'9' * 5000}\n"]
    project.write({f"{n}.openapi.yaml": SPEC_HEADER + FILLER + text + "x-b: 1\n" for n, text in enumerate(texts)})
    assert project.run("openapi").stdout == "Checked 3 specs: clean.\n"


@pytest.mark.parametrize("entry", ["enum:[a, a]", "enum :[a, a]", "not:{enum:[a, a]}", "allOf: [enum:[a, a]]"])
def test_bracket_directly_after_a_flow_key_is_its_value(project, entry):
    schemas = f"components:\n  schemas:\n    A: {{\n      title: 'a:[b]',\n      {entry}\n      }}\n"
    project.write({"openapi.yaml": SPEC_HEADER + schemas + "x-text: a:[b]\n"})
    assert project.run_json("openapi").findings == [("duplicate-enum-value", "openapi.yaml", 8)]


def test_unquoted_placeholder_is_one_finding(project):
    project.write({"openapi.yaml": SPEC_HEADER + "servers:\n  - url: {{host}}\n"})
    assert project.run_json("openapi").findings == [("parse-error", "openapi.yaml", 5)]


def test_path_parameter_in_another_file_has_a_related_location(project):
    spec = SPEC_HEADER.replace("paths: {}", "paths: {/books: {parameters: [$ref: isbn.yaml]}}")
    project.write({"openapi.yaml": spec, "isbn.yaml": "in: path\nname: isbn\nrequired: true\nschema: {}\n"})
    [finding] = project.run_json("openapi").json["findings"]
    assert ("isbn.yaml", 2) in [(location["path"], location["line"]) for location in finding["related"]]


def build_doubling_aliases(initial_value, level_count):
    return f"x-0: &a0 {initial_value}\n" + "".join(f"x-{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(level_count))


def test_input_over_a_limit_is_rejected_and_other_files_are_checked(project):
    too_deep = {
        "flow.yaml": SPEC_HEADER + "x-a: " + "[" * 50_000,
        "dashes.yaml": SPEC_HEADER + "x-a:\n" + "- " * 50_000 + "a\n",
        "first-line.yaml": "- " * 50_000 + "a\n",
        "indents.yaml": SPEC_HEADER + "".join(f"{' ' * depth}x-a:\n" for depth in range(200)),
        "chained.yaml": SPEC_HEADER + "x-0: &a0 []\n" + "".join(f"x-{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200)),
        "itself.yaml": SPEC_HEADER + "x-a: &a\n  b: *a\n",
        "closed.json": "[" * 200 + "]" * 200,
        "open.json": "[" * 50_000,
    }
    too_many_aliases = {
        "values.yaml": SPEC_HEADER + build_doubling_aliases("[1]", 60),
        "characters.yaml": SPEC_HEADER + build_doubling_aliases("a" * 20_000, 16),
        "merges.yaml": SPEC_HEADER
        + "x-0: &a0 {a: 1}\n"
        + "".join(f"x-{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60)),
    }
    project.write(
        too_deep
        | too_many_aliases
        | {"good.yaml": SPEC_HEADER, "large.yaml": "", "latin.yaml": SPEC_HEADER.encode() + b"x-a: \xe9"}
    )
    with open(project.path / "large.yaml", "wb") as large:
        large.truncate(65 << 20)
    result = project.run(
        "openapi", *too_deep, *too_many_aliases, "large.yaml", "latin.yaml", "missing.yaml", "good.yaml"
    )
    expected_errors = dict.fromkeys(too_deep, "128 levels") | dict.fromkeys(too_many_aliases, "aliases expand")
    expected_errors |= {"large.yaml": "64 MiB", "latin.yaml": "line 4 is not UTF-8", "missing.yaml": "no such file"}
    for name, expected_error in expected_errors.items():
        assert any(name in line and expected_error in line for line in result.stderr.splitlines()), (name, result)
    assert result.exit_code == 2
    assert "Checked 1 spec" in result.stdout


def test_input_below_the_limits_is_checked(project):
    schema = {"type": "text"}
    for _ in range(120):
        schema = {"items": schema}
    chain = {f"S{n}": {"$ref": f"#/components/schemas/S{n + 1}", "default": 1} for n in range(2000)}
    diamond = {f"S{n}": {"allOf": [{"$ref": f"#/components/schemas/S{n + 1}"}] * 2, "default": 1} for n in range(60)}
    specs = {"deep": {"Deep": schema}, "chain": chain | {"S2000": {}}, "diamond": diamond | {"S60": {}}}
    project.write(
        {f"{name}.yaml": f"{SPEC_HEADER}components:\n  schemas: {json.dumps(specs[name])}" for name in ("deep",)}
    )
    header = {"openapi": "3.1.0", "info": {"title": "Library", "version": "1"}}
    project.write({f"{name}.json": json.dumps(header | {"components": {"schemas": specs[name]}}) for name in specs})
    project.write(
        {
            "ruled.yaml": f"{SPEC_HEADER}x-a: |\n  {'-' * 2000}\n",
            "aliases.yaml": f"{SPEC_HEADER}x-a: &a {[0] * 400}\nx-b:\n" + "  - *a\n" * 3500,
        }
    )
    result = project.run_json("openapi", "deep.yaml", *(f"{name}.json" for name in specs), "ruled.yaml", "aliases.yaml")
    assert (result.exit_code, result.findings) == (
        1,
        [("invalid-value", "deep.json", 1), ("invalid-value", "deep.yaml", 5)],
    )


def test_reference_outside_the_repository_is_not_read(repo, tmp_path):
    (tmp_path / "private.yaml").write_text("Book: {type: confidential}\n", encoding="utf-8")
    (repo.path / "link.yaml").symlink_to(tmp_path / "private.yaml")
    (repo.path / "directory").symlink_to(tmp_path)
    uris = [
        "../private.yaml",
        "link.yaml",
        "directory/private.yaml",
        "%2E%2E/private.yaml",
        tmp_path / "private.yaml",
    ]
    schemas = "".join(f"    S{n}: {{$ref: '{uri}#/Book'}}\n" for n, uri in enumerate(uris))
    result = repo.write({"openapi.yaml": f"{SPEC_HEADER}components:\n  schemas:\n{schemas}"}).run("openapi")
    assert result.stdout.count("is outside the repository") == len(uris)
    assert "confidential" not in result.stdout
