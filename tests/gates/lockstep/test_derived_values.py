"""Values that the code derives from other values, or that several files declare together."""

import pytest

PYTHON_ENUM = "class E(Enum):\n    A = 'a'\n    B = 'b'\n    C = 'c'\n"
GO_MODULE = {"m/s.go": 'package m\ntype S string\nconst A S = "a"\n', "go.mod": "module example.com/x\n"}
ZOD_OPTIONS = '[z.object({ kind: z.literal("a") }), z.object({ kind: z.literal("b") })]'
CASES = {
    "python-filter": ("s.py", PYTHON_ENUM + "S = [e.value for e in E if e is not E.C]", "S"),
    "python-table-function": ("s.py", "def f(n):\n    return {1: 'a', 2: 'b'}[n]", "f"),
    "python-quoted-type": ("s.py", "T = Literal['a', 'b']\ndef f(status: Optional['T']): ...", "f.status"),
    "map": ("s.ts", 'const T = [{ id: "a" }, { id: "b" }];\nconst S = T.map((t) => t.id);', "S"),
    "filter": ("s.js", 'const S = ["a", "b", "c"].filter(s => s !== "c");', "S"),
    "union-property": ("s.ts", 'interface A { k: "a" }\ntype U = A | { k: "b" };\ntype S = U["k"];', "S"),
    "zod-discriminator": ("s.js", f'const S = z.discriminatedUnion("kind", {ZOD_OPTIONS});', "S.kind"),
    "joi": ("s.js", 'const S = Joi.object({ k: Joi.string().valid("a", ...["b"]).required() });', "S.k"),
    "mongoose": ("s.js", 'const S = new mongoose.Schema({ k: { type: String, enum: ["a", "b"] } });', "S.k.enum"),
    "decorated-field": ("s.ts", 'enum E { A = "a", B = "b" }\nclass S { @IsEnum(E) k: E = E.A; }', "S.k"),
    "exhaustive-switch": (
        "s.ts",
        'function f(n) { switch (n) { case 1: return "a"; case 2: return "b"; default: return assertNever(n); } }',
        "f",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_derived_values(assert_binding_values, name):
    source_path, source, symbol = CASES[name]
    assert_binding_values(source_path, source, {"symbol": symbol}, ["a", "b"])


@pytest.mark.parametrize(
    ("source_path", "source"),
    [
        ("s.py", PYTHON_ENUM + "S = [e.value for e in E if e != 'c']"),
        ("s.js", 'const S = ["a", "b"].filter(s => isEnabled(s));'),
        ("s.js", 'const S = Joi.string().valid("a").valid("b");'),
    ],
)
def test_unsupported_derivation_is_a_finding(assert_binding_error, source_path, source):
    assert_binding_error(source_path, source, {"symbol": "S"}, "computed at run time")


@pytest.mark.parametrize(
    ("import_path", "declaration", "expected_values"),
    [
        ("example.com/x/m", 'const B m.S = "b"', ["a", "b"]),
        ("example.com/x/m", 'const (\n\tA = m.S("b")\n)', ["a", "b"]),
        ("example.com/x/m", 'var B m.S = "b"', ["a"]),
        ("example.org/m", 'const B m.S = "b"', ["a"]),
    ],
)
def test_go_constant_in_another_package(check_files, import_path, declaration, expected_values):
    files = {**GO_MODULE, "n/t.go": f'package n\nimport "{import_path}"\n{declaration}\n'}
    assert check_files(files, "S", expected_values) == []


def test_typescript_module_augmentation_is_a_finding(check_files):
    files = {"s.ts": 'export enum S { A = "a" }', "t.ts": 'declare module "./s" { enum S { B = "b" } }'}
    [finding] = check_files(files, "S", ["a"])
    assert "from another file" in finding["message"]


def test_java_case_label_has_the_value_of_the_enum_in_another_file(project, assert_binding_values):
    project.write(
        {
            "S.java": 'enum S { @JsonProperty("a") OPEN, @JsonProperty("b") HELD }',
            "Other.java": "enum Other { OPEN, HELD }",
        }
    )
    source = "class T { void f(S s) { switch (s) { case OPEN -> a(); case HELD -> b(); } } }"
    assert_binding_values("T.java", source, {"tested": "s"}, ["a", "b"])
