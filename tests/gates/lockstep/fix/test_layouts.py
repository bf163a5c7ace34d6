"""How `--fix` preserves the formatting of a sequence. One run fixes all YAML cases."""

import json

import pytest

from support.project import Project

# Each case: the original text after `enum:`, the source's values, and the expected text.
CASES = {
    "block": ("\n  - a\n  - b\n", ["c", "b", "a"], "\n  - a\n  - b\n  - c\n"),
    "block without indent": ("\n- a\n- b\n", ["b", "c"], "\n- b\n- c\n"),
    "block with a wide dash": ("\n  -   a\n", ["a", "b"], "\n  -   a\n  -   b\n"),
    "block with comments": (
        " # kinds\n  # first\n  - a # stays\n\n  - b # goes\n  # last\n",
        ["a", "c"],
        " # kinds\n  # first\n  - a # stays\n\n  - c\n  # last\n",
    ),
    "block with multiline items": (
        "\n  - >-\n    a\n    b\n  -\n    c\n  - !!str 1\n  - |-\n    d\n\n",
        ["d", "e"],
        "\n  - |-\n    d\n  - e\n\n",
    ),
    "single quotes": ("\n  - 'a'\n", ["a", "it's"], "\n  - 'a'\n  - 'it''s'\n"),
    "double quotes": ('\n  - "a"\n', ["a", "é\n"], '\n  - "a"\n  - "é\\n"\n'),
    "strings that resolve to other types": (
        " [a]\n",
        ["a", "no", "1", "null", "", "1:30", "2020-01-01", "1_000", "1e3", "x y"],
        ' [a, "no", "1", "null", "", "1:30", "2020-01-01", "1_000", "1e3", x y]\n',
    ),
    "punctuation": (
        "\n  - a\n",
        ["a", "read:pets", "a: b", "a #b", "*", "-", "@x"],
        '\n  - a\n  - read:pets\n  - "a: b"\n  - "a #b"\n  - "*"\n  - "-"\n  - "@x"\n',
    ),
    "colon in flow sequence": (" [a]\n", ["a", "read:pets"], ' [a, "read:pets"]\n'),
    "string replaces number": (" [1, 2]\n", [1, "2", 2.5, True], ' [1, "2", 2.5, true]\n'),
    "null stays last": (" [a, null]\n", ["a", "b"], " [a, b, null]\n"),
    "null is not added": (" [a]\n", ["a", "b", None], " [a, b]\n"),
    "only null": ("\n  - ~\n", ["a"], "\n  - ~\n  - a\n"),
    "duplicate value": (" [a, b, a]\n", ["b"], " [b]\n"),
    "empty": (" []\n", ["a", "b"], " [a, b]\n"),
    "first item removed": (" [ a, b ] # note\n", ["b"], " [ b ] # note\n"),
    "last two items removed": (" [ a, b, c ]\n", ["a"], " [ a ]\n"),
    "all items replaced": (" [a,b]\n", ["c", "d"], " [c,d]\n"),
    "trailing comma": (" [a, b,]\n", ["a"], " [a,]\n"),
    "wrapped": (" [a, b,\n  c, d,\n  e]\n", ["a", "d"], " [a,\n  d]\n"),
    "one item per line": (
        " [\n  a, # stays, too\n  b, # goes\n  c # last\n  ]\n",
        ["a", "c", "d"],
        " [\n  a, # stays, too\n  c, # last\n  d\n  ]\n",
    ),
    "one item per line, last item removed": (" [\n  a, # stays\n  b # goes\n  ]\n", ["a"], " [\n  a # stays\n  ]\n"),
    "one item per line, trailing comma": (" [\n  a,\n  b,\n  ]\n", ["a", "c"], " [\n  a,\n  c,\n  ]\n"),
    "on the next line": ("\n  [a, b]\n", ["a", "c"], "\n  [a, c]\n"),
    "anchored sequence": (" &kinds\n  - a\n", ["a", "b"], " &kinds\n  - a\n  - b\n"),
    "aliased items": (" [&x a, *x, b]\n", ["a", "c"], " [&x a, *x, c]\n"),
}
# The BOM and the newline of each variant.
FILE_FORMATS = {"lf": ("", "\n"), "bom-crlf": ("\ufeff", "\r\n"), "cr": ("", "\r")}


def render_spec(enum, file_format):
    bom, newline = FILE_FORMATS[file_format]
    return bom + f"# é 😀\ntitle:   x\nenum:{enum}type: string\n".replace("\n", newline)


def render_binding(name, symbol, pointer="/enum"):
    return f'[[lockstep]]\nspec = "{name}"\npointer = "{pointer}"\nsource = "values.js"\nsymbol = "{symbol}"\n'


@pytest.fixture(scope="module")
def fixed_project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("layouts"))
    config = source = ""
    for index, (case, (original_text, values, _)) in enumerate(CASES.items()):
        source += f"const V{index} = {json.dumps(values)};\n"
        for file_format in FILE_FORMATS:
            project.write({f"{case}.{file_format}.yaml": render_spec(original_text, file_format).encode()})
            config += render_binding(f"{case}.{file_format}.yaml", f"V{index}")
    result = project.write({"anchorgate.toml": config, "values.js": source}).run_json("lockstep", "--fix")
    assert (result.exit_code, result.stderr) == (1, "")
    return project


@pytest.mark.parametrize("case", CASES)
def test_yaml_formatting_is_preserved(fixed_project, case):
    _, _, expected_text = CASES[case]
    for file_format in FILE_FORMATS:
        assert fixed_project.read(f"{case}.{file_format}.yaml") == render_spec(expected_text, file_format)


def test_fix_is_idempotent(fixed_project):
    assert fixed_project.run("lockstep", "--fix").exit_code == 0


def test_json_formatting_and_line_endings_are_preserved(project):
    def render_json(*values, indent):
        return json.dumps({"a": "😀", "enum": values, "z": 1.0}, indent=indent, ensure_ascii=False)

    files = {
        "two-spaces.json": (render_json("a", "b", indent=2), render_json("a", "c", indent=2)),
        "tabs.json": (render_json("b", indent="\t"), render_json("a", "c", indent="\t")),
        "minified.json": ('{"enum":["b","\\u0061"]}', '{"enum":["\\u0061","c"]}'),
        "numbers.json": ('{"enum": [1]}', '{"enum": ["a", "c"]}'),
        "flow-mapping.yaml": ("{type: string, enum: [a, b]}\n", "{type: string, enum: [a, c]}\n"),
        "no-final-newline.yaml": ("enum:\r\n- a\r\n- b", "enum:\r\n- a\r\n- c"),
        "no-final-newline-removal.yaml": ("enum:\n- a\n- c\n- b", "enum:\n- a\n- c"),
        "mixed-newlines.yaml": ("x: 1\r\nenum:\n- b\r\n- a\ny: 2\r\n", "x: 1\r\nenum:\n- a\n- c\ny: 2\r\n"),
    }
    project.write({name: original_text.encode() for name, (original_text, _) in files.items()})
    project.write({"anchorgate.toml": "".join(render_binding(name, "V") for name in files)})
    project.write({"values.js": "const V = ['a', 'c'];"})
    assert project.run_json("lockstep", "--fix").findings == []
    assert {name: project.read(name) for name in files} == {
        name: expected_text for name, (_, expected_text) in files.items()
    }
