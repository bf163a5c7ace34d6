"""`pointers` in `[[overrides]]`."""

import pytest

SPEC = """
    openapi: 3.1.0
    info: {title: Library, version: "1"}
    components:
      schemas:
        Book: {enum: [a, a]}
        Books: {enum: [b, b]}
        a/b: {oneOf: [{enum: [c, c]}, {enum: [d, d]}]}
"""


def render_config(pointer, rule="duplicate-enum-value", severity="off"):
    return f'[[overrides]]\npaths = ["*.yaml"]\npointers = ["{pointer}"]\nrules = {{ {rule} = "{severity}" }}\n'


def find_lines(project, spec, config, rule="duplicate-enum-value"):
    result = project.write({"openapi.yaml": spec, "anchorgate.toml": config}).run_json("openapi")
    return [line for rule_id, _, line in result.findings if rule_id == rule]


@pytest.mark.parametrize(
    ("pointer", "expected_lines"),
    [
        ("/components/schemas/Book", [6, 7, 7]),
        ("#/components/schemas/Book/enum/1", [6, 7, 7]),
        ("/components/schemas/a~1b/oneOf/1", [5, 6, 7]),
        ("/components", []),
        ("/components/schemas/Book/enum/1/name", [5, 6, 7, 7]),
    ],
)
def test_override_applies_at_and_below_its_pointers(project, pointer, expected_lines):
    assert find_lines(project, SPEC, render_config(pointer)) == expected_lines


def test_override_enables_a_rule_that_is_off_elsewhere(project):
    config = '[rules]\nduplicate-enum-value = "off"\n' + render_config("/components/schemas/Books", severity="error")
    assert find_lines(project, SPEC, config) == [6]


def test_other_references_to_a_missing_target_are_still_reported(project):
    spec = SPEC.replace("{enum: [a, a]}", "{$ref: '#/gone'}").replace("{enum: [b, b]}", "{$ref: '#/gone'}")
    assert find_lines(project, spec, render_config("/components/schemas/Book", "broken-ref"), "broken-ref") == [6]


def test_override_applies_to_lockstep(project):
    bindings = "".join(
        f'[[lockstep]]\nspec = "openapi.yaml"\npointer = "/components/schemas/{name}/enum"\n'
        'source = "kinds.py"\nsymbol = "KINDS"\n'
        for name in ("Book", "Books")
    )
    config = bindings + render_config("/components/schemas/Book", "enum-drift")
    project.write({"openapi.yaml": SPEC, "anchorgate.toml": config, "kinds.py": 'KINDS = ["x"]\n'})
    assert set(project.run_json("lockstep").findings) == {("enum-drift", "openapi.yaml", 6)}


def test_pointer_must_start_with_a_slash(project):
    result = project.write({"openapi.yaml": SPEC, "anchorgate.toml": render_config("components")}).run("openapi")
    assert result.exit_code == 2
    assert "overrides[0].pointers[0]" in result.stdout + result.stderr


def test_override_applies_to_a_duplicate_key(project):
    spec = SPEC.replace("enum: [a, a]", "title: a, title: b").replace("enum: [b, b]", "title: a, title: b")
    assert find_lines(project, spec, render_config("/components/schemas/Book", "duplicate-key"), "duplicate-key") == [6]
