"""Which enums `--fix` rewrites, which it skips, and what it reports."""

import os
import sys

import pytest

from support.project import WITHOUT_COVERAGE

SOURCE = "AB = ['a', 'b']\nAC = ['a', 'c']\nABC = ['a', 'b', 'c']\nNOTHING = []\nCOMPUTED = load()\n"


def render_binding(pointer, symbol, extra_keys="", spec="api.yaml"):
    table = f'[[lockstep]]\nspec = "{spec}"\npointer = "{pointer}"\nsource = "values.py"\nsymbol = "{symbol}"\n'
    return f"{table}{extra_keys}\n"


def render_spec_binding(spec, source):
    return f'[[lockstep]]\nspec = "{spec}"\npointer = "/enum"\nsource = "{source}"\nsource-pointer = "/enum"\n'


def run_fix(project, spec, *bindings):
    project.write({"api.yaml": spec, "values.py": SOURCE, "anchorgate.toml": "".join(bindings)})
    return project.run_json("lockstep", "--fix")


def test_ignore_and_relation_limit_the_edit(project):
    result = run_fix(
        project,
        "ignoring: [a, x, y]\nwithin: [a, x]\naround: [a, x]\n",
        render_binding("/ignoring", "ABC", 'ignore = ["x", "c"]'),
        render_binding("/within", "AB", 'relation = "spec-in-source"'),
        render_binding("/around", "AB", 'relation = "source-in-spec"'),
    )
    assert project.read("api.yaml") == "ignoring: [a, x, b]\nwithin: [a]\naround: [a, x, b]\n"
    assert (result.exit_code, result.json["ok"], result.findings) == (1, False, [])


def test_refs_and_aliases_resolve_to_the_edited_list(project):
    project.write({"parts/kind.json": '{"enum": ["a"]}'})
    spec = "referred: {$ref: parts/kind.json}\nbase: &base\n  enum: &list [a]\naliased: *list\nmerged:\n  <<: *base\n"
    pointers = ("/referred/enum", "/base/enum", "/aliased", "/merged/enum")
    result = run_fix(project, spec, *(render_binding(pointer, "AB") for pointer in pointers))
    assert project.read("api.yaml") == spec.replace("[a]", "[a, b]")
    assert project.read("parts/kind.json") == '{"enum": ["a", "b"]}'
    assert (result.findings, len(result.json["notes"])) == ([], 2)


def test_list_whose_anchor_is_in_an_extension_is_fixed(project):
    spec = "x-lists: {kinds: &list [a]}\nkind: {enum: *list}\nother: {enum: [a]}\n"
    run_fix(project, spec, render_binding("/kind/enum", "AB"))
    assert project.read("api.yaml") == spec.replace("&list [a]", "&list [a, b]")


@pytest.mark.parametrize("character", ["\u2028", "\u2029", "\x85"], ids=ascii)
@pytest.mark.parametrize("template", ["x: [a, # c{0}d\n  z]\n", "x:\n- a\n- z{0}- y\n", "x:\n- a # {0}- y\n- z\n"])
def test_unicode_line_separator_is_ordinary_text(project, template, character):
    result = run_fix(project, template.format(character), render_binding("/x", "AB"))
    assert (result.exit_code, result.findings) == (1, [])


def test_inline_binding_is_fixed_without_config(project):
    spec = "openapi: 3.1.0\ncomponents:\n  schemas:\n    Kind:\n      x-lockstep: values.py#AB\n      enum: [a]\n"
    assert project.write({"openapi.yaml": spec, "values.py": SOURCE}).run("lockstep", "--fix").exit_code == 1
    assert project.read("openapi.yaml") == spec.replace("[a]", "[a, b]")


@pytest.mark.parametrize(
    ("spec", "bindings", "expected_reason"),
    [
        ("x: [a, b]\n", [render_binding("/x", "AB"), render_binding("/x", "AC")], "disagree about"),
        ("x: &x [a]\ny: *x\n", [render_binding("/x", "AB"), render_binding("/y", "AC")], "disagree about"),
        ("x: {p: [a], q: [b]}\n", [render_binding("/x/*", "AB"), render_binding("/x/p", "AC")], "disagree about"),
        ("x: {p: {id: a}, q: {id: c}}\n", [render_binding("/x/*/id", "AB")], "is not one list"),
        ("x: &x [a]\ny: {enum: *x}\n", [render_binding("/x", "AB")], "shares the list with y.enum"),
        ("x: &x {enum: [a]}\ny: {<<: *x}\n", [render_binding("/y/enum", "AB")], "shares the list with x.enum"),
        ("x: [a, null]\n", [render_binding("/x", "NOTHING")], "the enum would be empty"),
        ("x: [a, &z z]\ny: *z\n", [render_binding("/x", "AB")], "a YAML anchor that is in use"),
        ("x: {enum: [a, z], x-enum-varnames: [A, Z]}\n", [render_binding("/x/enum", "AB")], "x-enum-varnames"),
    ],
)
def test_unfixable_enum_is_reported_and_others_are_fixed(project, spec, bindings, expected_reason):
    result = run_fix(project, f"{spec}other: [b]\n", *bindings, render_binding("/other", "AB"))
    assert project.read("api.yaml") == f"{spec}other: [b, a]\n"
    assert {rule for rule, *_ in result.findings} == {"enum-drift"}
    assert {expected_reason in note for note in result.json["notes"] if "not fixed" in note} == {True}


def test_compatible_bindings_are_both_satisfied(project):
    relation = 'relation = "source-in-spec"'
    assert (
        run_fix(
            project, "x: [a]\n", render_binding("/x", "AB", relation), render_binding("/x", "AC", relation)
        ).findings
        == []
    )
    assert project.read("api.yaml") == "x: [a, b, c]\n"


def test_unreadable_source_or_disabled_rule_causes_no_edit(project):
    result = run_fix(
        project,
        "x: [z]\n",
        '[rules]\nenum-drift = "off"\n',
        render_binding("/x", "AB"),
        render_binding("/x", "COMPUTED"),
    )
    assert [rule for rule, *_ in result.findings] == ["unreadable-values"]
    assert project.read("api.yaml") == "x: [z]\n"


def test_source_spec_is_fixed_before_dependent_spec(project):
    project.write({"copy.yaml": "enum: [a] # as in api.yaml\n"})
    result = run_fix(
        project, "enum: [z]\n", render_spec_binding("copy.yaml", "api.yaml"), render_binding("/enum", "AB")
    )
    assert (result.findings, project.read("copy.yaml")) == ([], "enum: [a, b] # as in api.yaml\n")


def test_circular_spec_bindings_are_not_fixed(project):
    project.write({"copy.yaml": "enum: [a]\n"})
    result = run_fix(
        project,
        "enum: [z]\n",
        render_spec_binding("copy.yaml", "api.yaml"),
        render_spec_binding("api.yaml", "copy.yaml"),
    )
    assert (result.exit_code, project.read("api.yaml"), project.read("copy.yaml")) == (1, "enum: [z]\n", "enum: [a]\n")


@pytest.mark.skipif(os.name == "nt", reason="creating a symlink requires a privilege on Windows")
def test_symlink_and_target_are_edited_as_one_file(project):
    (project.path / "link.yaml").symlink_to("api.yaml")
    result = run_fix(
        project, "x: [a]\ny: [a]\n", render_binding("/x", "AB", spec="link.yaml"), render_binding("/y", "AC")
    )
    assert (result.findings, project.read("api.yaml")) == ([], "x: [a, b]\ny: [a, c]\n")
    assert (project.path / "link.yaml").is_symlink()


def test_write_error_preserves_the_file(project):
    resource = pytest.importorskip("resource")
    project.write({"api.yaml": "x: [a]\n", "values.py": SOURCE, "anchorgate.toml": render_binding("/x", "AB")})
    script = (
        f"import resource, sys; resource.setrlimit({resource.RLIMIT_FSIZE}, (4, 4));"
        "from anchorgate.cli import main; sys.exit(main(['lockstep', '--fix']))"
    )
    result = project.call(sys.executable, "-B", "-c", script, env=WITHOUT_COVERAGE)
    assert (result.exit_code, project.read("api.yaml")) == (2, "x: [a]\n")
    assert "api.yaml: cannot be written" in result.stderr
    assert sorted(os.listdir(project.path)) == ["anchorgate.toml", "api.yaml", "values.py"]
