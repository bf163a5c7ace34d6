"""Other files that mutate a collection. In each case, the symbol X of the first file is declared with a and b."""

import pytest

PYTHON_SOURCE = {"p/s.py": "X = ['a', 'b']", "p/__init__.py": ""}
JS_SOURCE = {"s.js": 'export const X = ["a", "b"];'}
JAVA_SOURCE = {"S.java": 'package p; class S { static List<String> X = new ArrayList<>(List.of("a", "b")); }'}
RUBY_SOURCE = {"s.rb": "class S\n  X = %w[a b]\nend"}
MUTATED_CASES = {
    "javascript-frozen-set": {
        "s.js": 'export const X = Object.freeze(new Set(["a", "b"]));',
        "t.js": 'import { X } from "./s.js";\nX.add("c");',
    },
    "java-reassigned-item": {
        "S.java": 'class S { static String B = "b"; static final List<String> X = List.of("a", B); }',
        "T.java": 'class T { static { S.B = "c"; } }',
    },
    "kotlin-reassigned-item": {"S.kt": 'var B = "b"\nval X = listOf("a", B)\n', "T.kt": 'fun f() { B = "c" }\n'},
    "csharp-reassigned-item": {
        "S.cs": 'class S { public static string B = "b"; public static string[] X => ["a", B]; }',
        "T.cs": 'S.B = "c";',
    },
    "java-method-reference": {**JAVA_SOURCE, "T.java": "package p; class T { { items.forEach(S.X::add); } }"},
    "javascript-import-callback": {**JS_SOURCE, "t.js": 'import("./s.js").then(({ X }) => X.push("c"));'},
    "javascript-import-callback-module": {**JS_SOURCE, "t.js": 'import("./s.js").then((m) => m.X.push("c"));'},
    "python-augmented": {**PYTHON_SOURCE, "t.py": "from p.s import X\nX += ['c']"},
    "python-module-attribute": {**PYTHON_SOURCE, "t.py": "from p import s\ns.X = ['c']"},
    "python-dotted": {**PYTHON_SOURCE, "t.py": "import p.s\np.s.X.append('c')"},
    "python-wildcard": {**PYTHON_SOURCE, "t.py": "from p.s import *\ndel X[0]"},
    "python-renamed-reexport": {
        **PYTHON_SOURCE,
        "p/__init__.py": "from .s import X as KNOWN",
        "t.py": "from p import (\n    KNOWN,\n)\nKNOWN.append('c')",
    },
    "python-alias-in-third-file": {
        **PYTHON_SOURCE,
        "t.py": "from p.s import X\nY = X\nZ = 1",
        "u.py": "from t import Y\nY.clear()",
    },
    "python-imported-function": {
        "s.py": "from t import grow\nX = ['a', 'b']\ngrow(items=X)",
        "t.py": "def grow(items):\n    items.append('c')",
    },
    "python-stored-in-attribute": {
        "s.py": "X = ['a', 'b']\nclass C:\n    def __init__(self):\n        self.x = X\n"
        "    def f(self):\n        self.x.append('c')"
    },
    "python-extended-enum": {
        "s.py": "class X(Enum):\n    A = 'a'\n    B = 'b'",
        "t.py": "from s import X\nextend_enum(X, 'C', 'c')",
    },
    "python-mutated-by-importer": {"s.py": "from t import V\nV.append('c')\nX = [*V]", "t.py": "V = ['a', 'b']"},
    "python-reassigned-item": {"s.py": "B = 'b'\nX = ['a', B]", "t.py": "import s\ns.B = 'c'"},
    "go-reassigned-item": {
        "s.go": 'package p\nvar b = "b"\nvar X = []string{"a", b}',
        "t.go": 'package p\nfunc init() { b = "c" }',
    },
    "javascript-getter": {
        "s.js": 'const X = ["a", "b"];\nexport function getAll() { return X; }',
        "t.js": 'import { getAll } from "./s.js";\ngetAll().push("c");',
    },
    "java-getter": {
        "S.java": 'class S { private static List X = Arrays.asList("a", "b"); static List all() { return X; } }',
        "T.java": 'class T { { S.all().set(0, "c"); } }',
    },
    "python-one-line": {**PYTHON_SOURCE, "t.py": "from p.s import X; X.append('c')"},
    "python-continued-import": {**PYTHON_SOURCE, "t.py": "from p.s import Y, \\\n    X\nX.append('c')"},
    "python-accented-name": {"s.py": "É = ['a', 'b']\nX = [*É]", "t.py": "from s import É\nÉ.append('c')"},
    "javascript-destructured-namespace": {
        **JS_SOURCE,
        "t.js": 'import * as m from "./s.js";\nconst { X } = m;\nX.push("c");',
    },
    "javascript-renamed": {**JS_SOURCE, "t.ts": 'import { X as Y } from "./s.js";\nY.push("c");'},
    "javascript-renamed-export": {
        "s.js": 'const X = ["a", "b"];\nexport { X as Y };',
        "t.js": 'import { Y } from "./s.js";\nY.length = 0;',
    },
    "javascript-default": {
        "s.js": 'const X = ["a", "b"];\nexport default X;',
        "t.js": 'import list from "./s.js";\nlist.push("c");',
    },
    "javascript-stored-in-object": {"s.js": 'const X = ["a", "b"];\nconst o = { X };\no.X.push("c");'},
    "typescript-cast": {**JS_SOURCE, "t.ts": 'import { X } from "./s";\n(X as string[]).push("c");'},
    "commonjs": {
        "s.js": 'const X = ["a", "b"];\nmodule.exports = { X };',
        "t.js": 'const m = require("./s");\nm.X.push("c");',
    },
    "commonjs-inline-require": {"s.js": 'exports.X = ["a", "b"];', "t.js": 'require("./s").X.push("c");'},
    "java-qualified": {**JAVA_SOURCE, "T.java": 'package p; class T { static { S.X.add("c"); } }'},
    "java-static-import": {
        **JAVA_SOURCE,
        "T.java": 'import static p.S.X;\nclass T { { Collections.addAll(X, "c"); } }',
    },
    "kotlin": {"S.kt": 'package p\nval X = mutableListOf("a", "b")', "T.kt": 'package p\nfun f() {\nX += "c"\n}'},
    "csharp": {
        "S.cs": 'class S { public static List<string> X = new() { "a", "b" }; }',
        "T.cs": 'class T { void F() { S.X.Add("c"); } }',
    },
    "ruby-qualified": {**RUBY_SOURCE, "t.rb": "S::X << 'c'"},
    "ruby-reopened-class": {**RUBY_SOURCE, "t.rb": "class S\n  X.push('c')\nend"},
    "php": {"s.php": '<?php class S { public static $X = ["a", "b"]; }', "t.php": '<?php S::$X[] = "c";'},
    "swift": {"s.swift": 'enum S { static var X = ["a", "b"] }', "t.swift": 'func f() { S.X.append("c") }'},
}
UNCHANGED_CASES = {
    "javascript-frozen-array": {
        "s.js": 'export const X = Object.freeze(["a", "b"]);',
        "t.js": 'import { X } from "./s.js";\nX.push("c");',
    },
    "rust-test-module": {"s.rs": "enum X { a, b }", "tests.rs": "impl Serialize for X {}"},
    "java-reading-method-reference": {
        **JAVA_SOURCE,
        "T.java": "package p; class T { { items.filter(S.X::contains); } }",
    },
    "javascript-other-import-callback": {**JS_SOURCE, "t.js": 'import("other").then(({ X }) => X.push("c"));'},
    "python-fixture": {**PYTHON_SOURCE, "fixtures/t.py": "from p.s import X\nX.append('c')"},
    "python-test": {**PYTHON_SOURCE, "tests/t.py": "from p.s import X\nX.append('c')"},
    "python-shadowed": {**PYTHON_SOURCE, "t.py": "from p.s import X\ndef f(X):\n    X.append('c')"},
    "python-tuple-rebinding": {"s.py": "X = ('a', 'b')", "t.py": "from s import X\nX += ('c',)"},
    "python-reading-function": {**PYTHON_SOURCE, "t.py": "from p.s import X\ndef f(v):\n    return len(v)\nf(X)"},
    "javascript-copy": {**JS_SOURCE, "t.js": 'import { X } from "./s.js";\nconst Y = [...X];\nY.push("c");'},
    "javascript-replaced-property": {"s.js": 'const X = ["a", "b"];\nconst o = { X };\no.X = [];'},
    "javascript-comment": {**JS_SOURCE, "t.js": 'import { X } from "./s.js";\n// X.push("c");'},
    "java-other-class": {**JAVA_SOURCE, "T.java": 'package p; class T { static List X; S s; { T.X.add("c"); } }'},
    "ruby-other-class": {**RUBY_SOURCE, "t.rb": "S.new\nT::X << 'c'"},
}


@pytest.mark.parametrize("name", MUTATED_CASES)
def test_mutation_is_a_finding(check_files, name):
    [finding] = check_files(MUTATED_CASES[name], "X", ["a", "b"])
    assert "modifies it after its declaration" in finding["message"]


@pytest.mark.parametrize("name", UNCHANGED_CASES)
def test_near_miss_passes(check_files, name):
    assert check_files(UNCHANGED_CASES[name], "X", ["a", "b"]) == []


def test_file_that_only_reads_the_collection_is_not_parsed(project, check_files):
    """Parsing the file would exit with code 2, because its indentation exceeds the parser's limit."""
    blocks = "".join(f"{' ' * depth}if 'a' in X:\n" for depth in range(300))
    assert check_files({**PYTHON_SOURCE, "t.py": f"from p.s import X\n{blocks}"}, "X", ["a", "b"]) == []
