"""Symbols that are not a declared collection. Each case is a file, its content and a symbol with the values a and b."""

import pytest

CASES = [
    ("s.go", 'package p\nconst (\nother = "x"\nkindA = "a"\nkindB = "b"\n)\nfunc kindOf() {}\ntype kindT int', "kind*"),
    ("S.java", 'class S { static final String A_ERROR = "a", B_ERROR = "b", C = "c"; }', "S.*_ERROR"),
    (
        "s.go",
        'package p\nfunc f(k K) string {\nswitch k {\ncase o.A: return "a"\ncase o.B: return "b"\n}\nreturn ""\n}',
        "f",
    ),
    (
        "s.go",
        'package p\nconst (\nA K = iota\nB\n)\nfunc (k K) String() string { return [...]string{"a", "b"}[k] }',
        "K.String",
    ),
    (
        "s.rs",
        "enum E { A, B }\nimpl Display for E { fn fmt(&self, f: F) -> R {\n"
        'let s = match self { E::A => "a", E::B => "b" };\nwrite!(f, "{s}") } }',
        "E.fmt",
    ),
    ("s.rs", 'fn f(e: E) -> &str { match e { E::A => "a", E::B => { "b" } _ => unreachable!() } }', "f"),
    (
        "S.java",
        'class S { String f(E e) { return switch (e) { case A -> "a"; case B -> { yield "b"; } '
        "default -> throw new X(); }; } }",
        "f",
    ),
    (
        "S.java",
        'enum E { A, C, B; String f() { switch (this) { case A: case C: return "a"; default: return "b"; } } }',
        "E.f",
    ),
    ("S.kt", 'fun f(e: E) = when (e) {\nE.A -> "a"\nelse -> if (x) "b" else error("no")\n}', "f"),
    ("S.cs", 'class S { string F(E e) => e switch { E.A => "a", E.B => "b", _ => throw new X() }; }', "F"),
    ("s.rb", "def f\n  return 'a' if x\n  y ? 'b' : nil\nend", "f"),
    ("s.php", '<?php function f($e) { return match ($e) { 1 => "a", default => "b" }; }', "f"),
    (
        "s.swift",
        'func f(e: E) -> String {\nswitch e {\ncase .x: return "a"\ncase .y: "b"\ndefault: fatalError()\n}\n}',
        "f",
    ),
    (
        "s.py",
        "def f(x):\n    def g():\n        return 'c'\n    if x:\n        return 'a'\n    return 'b' if y else None",
        "f",
    ),
    ("s.ts", 'function f(e) { switch (e) { case 1: return "a"; default: return "b"; } }', "f"),
    (
        "S.java",
        'enum E { X, Y; static E of(String t) { switch (t.toLowerCase()) { case "a": return X; '
        'case "b": return Y; default: throw new Z(); } } }',
        "E.of",
    ),
    (
        "s.go",
        'package p\nfunc (k *K) UnmarshalText(t []byte) error {\nswitch string(t) {\ncase "a": *k = 1\n'
        'case "b", "": *k = 2\n}\nreturn nil\n}',
        "K.UnmarshalText",
    ),
    (
        "s.swift",
        'enum E {\ncase x, y\ninit(from d: Decoder) throws {\nswitch try d.text() {\ncase "a": self = .x\n'
        'case "b": self = .y\ndefault: throw Z()\n}\n}\n}',
        "E.init",
    ),
    ("s.py", "def f(kind: Annotated[Literal['a', 'b'], Query()] = 'a'): pass", "f.kind"),
    ("s.py", "Kind = Literal['a', 'b']\nasync def f(*, kind: Kind | None = None): pass", "f.kind"),
    ("s.ts", 'function f(kind: "a" | "b" = "a") {}', "f.kind"),
    ("s.ts", 'type T = "a" | "b" | (string & {});', "T"),
    (
        "s.ts",
        'const B = z.object({ k: z.enum(["x"]) });\nconst S = B.extend({ k: z.enum(["a", "b"]) }).strict();',
        "S.k",
    ),
    (
        "s.ts",
        'const B = z.object({ k: z.enum(["a", "b"]) });\nconst S = B.extend({ n: z.string() }).omit({ n: true });',
        "S.k",
    ),
    ("s.ts", 'import { B } from "outside";\nconst S = B.extend({ k: z.enum(["a", "b"]) });', "S.k"),
    (
        "s.ts",
        "const maybe = (values) => z.preprocess(trim, z.enum(values).optional());\n"
        'class D extends Z.class({ k: maybe(["a", "b"]) }) {}',
        "D.k",
    ),
]
UNREADABLE_CASES = [
    ("s.go", 'package p\nvar kindA, kindB = "a", load()', "kind*"),
    ("s.py", "def f(x):\n    if x:\n        return 'a'\n    return x", "f"),
    ("s.py", "def f(kind: str | None): pass", "f.kind"),
    ("s.ts", 'import { B } from "outside";\nconst S = B.extend({ n: z.string() });', "S.k"),
    ("s.ts", 'const f = (v) => f(v);\nconst X = f(["a", "b"]);', "X"),
]


@pytest.mark.parametrize(("path", "source", "symbol"), CASES)
def test_symbol_values(assert_binding_values, path, source, symbol):
    assert_binding_values(path, source, {"symbol": symbol}, ["a", "b"])


@pytest.mark.parametrize(("path", "source", "symbol"), UNREADABLE_CASES)
def test_incomplete_values_are_unreadable(assert_binding_error, path, source, symbol):
    assert_binding_error(path, source, {"symbol": symbol}, "cannot read")


def test_pattern_without_a_match_is_stale(assert_binding_error):
    assert_binding_error("s.go", "package p", {"symbol": "kind*"}, "no constant in this file matches kind*")
