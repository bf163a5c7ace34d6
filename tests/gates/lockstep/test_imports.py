"""Values from other files of the repository. In each case, the symbol X of the first file has the values a and b."""

import pytest

TS_VALUES = 'export const V = ["a", "b"] as const;'
TS_DECOY = 'export const V = ["decoy"];'
GO_MODULE = {"go.mod": "module example.com/shop\n"}
RESOLVED_CASES = {
    "python-relative": {"p/api/s.py": "from ..core import V\nX = [*V]", "p/core.py": "V = ('a', 'b')"},
    "python-bound-import": {"p/s.py": "from .core import V as X", "p/core.py": "V = ('a', 'b')"},
    "python-submodule": {
        "p/s.py": "from . import core\nX = core.V",
        "p/__init__.py": "from . import core",
        "p/core.py": "V = ['a', 'b']",
    },
    "python-dotted": {
        "src/p/s.py": "import p.one\nimport p.two\nX = p.one.V + p.two.V",
        "src/p/__init__.py": "",
        "src/p/one.py": "V = ['a']",
        "src/p/two.py": "V = ['b']",
    },
    "python-reexport": {
        "s.py": "from p import V\nX = V",
        "p/__init__.py": "from .core import *\nfrom .other import *",
        "p/core.py": "V = ['a', 'b']",
        "p/other.py": "__all__ = ['W']\nV = ['decoy']\nW = 1",
    },
    "python-enum-member": {
        "s.py": "from e import E\nX = [E.A.value, E.B]",
        "e.py": "class E(StrEnum):\n    A = auto()\n    B = 'b'",
    },
    "python-other-project": {
        "api/s.py": "from common.core import V\nX = V",
        "libs/c/pyproject.toml": "",
        "libs/c/src/common/core.py": "V = ['a', 'b']",
    },
    "typescript-js-suffix": {"s.ts": 'import { V as W } from "./v.js"; const X = [...W];', "v.ts": TS_VALUES},
    "typescript-renamed-reexport": {
        "s.ts": 'import { W } from "./d"; const X = W;',
        "d/index.ts": 'const V = ["decoy"]; export { V as W } from "./v";',
        "d/v.ts": TS_VALUES,
    },
    "typescript-namespace-reexport": {
        "s.ts": 'import * as d from "./d"; const X = d.inner.V;',
        "d.ts": 'export * as inner from "./v";',
        "v.ts": TS_VALUES,
    },
    "typescript-circular-wildcards": {
        "s.ts": 'import { V } from "./c"; const X = V;',
        "c.ts": 'const V = ["decoy"]; export * from "./d";',
        "d.ts": 'export * from "./c"; export * from "./v";',
        "v.ts": TS_VALUES,
    },
    "typescript-bound-reexport": {"s.ts": 'export { V as X } from "./v";', "v.ts": TS_VALUES},
    "typescript-type-and-constant": {
        "s.ts": 'import { V } from "./v"; const X = [V.A, "b"];',
        "v.ts": 'export const V = { A: "a" } as const; export type V = "a";',
    },
    "typescript-constant-and-type": {
        "s.ts": 'import { V } from "./v"; type X = V | "b";',
        "v.ts": 'export const V = ["decoy"]; export type V = "a";',
    },
    "rust-bound-reexport": {"src/lib.rs": "mod e; pub use e::E as X;", "src/e.rs": "pub enum E { a, b }"},
    "go-type-alias": {
        "s.go": 'package p\nimport "example.com/shop/c"\ntype X = c.T',
        "c/c.go": 'package c\ntype T string\nconst A, B T = "a", "b"',
        **GO_MODULE,
    },
    "go-constants-in-other-file": {"s.go": "package p\ntype X string", "c.go": 'package p\nconst A, B X = "a", "b"'},
    "typescript-enum": {
        "s.ts": 'import { E } from "./e"; const X = z.nativeEnum(E);',
        "e.ts": 'export enum E { A = "a", B = "b" }',
    },
    "typescript-derived-type": {
        "s.ts": 'import type { T, I } from "./t"; type X = T | I["kind"];',
        "t.ts": 'const V = ["a"] as const; export type T = (typeof V)[number]; export interface I { kind: "b" }',
    },
    "typescript-default-literal": {"s.ts": 'import V from "./v"; const X = V;', "v.ts": 'export default ["a", "b"];'},
    "typescript-extended-paths": {
        "app/s.ts": 'import { V } from "@/v"; const X = V;',
        "app/tsconfig.json": '{"extends": "../base", /* "x" */}',
        "base.json": '{"compilerOptions": {"paths": {"*": ["app/*"], "@/*": ["lib/*"]}}}',
        "lib/v.ts": TS_VALUES,
        "app/@/v.ts": TS_DECOY,
    },
    "typescript-workspace": {
        "api/s.ts": 'import { V } from "@shop/core"; const X = V;',
        "package.json": '{"workspaces": ["*"]}',
        "core/package.json": '{"name": "@shop/core", "exports": {".": {"import": "./dist/esm/main.js"}}}',
        "core/src/main.ts": TS_VALUES,
    },
    "javascript-subpath-import": {
        "s.js": 'import { V } from "#v"; const X = V;',
        "package.json": '{"imports": {"#v": "./lib/v.js"}}',
        "lib/v.js": 'const W = ["a", "b"]; export { W as V };',
    },
    "commonjs-whole-module": {"s.js": 'const X = require("./v");', "v.js": 'module.exports = ["a", "b"];'},
    "commonjs-member": {"s.js": 'const X = require("./v").V;', "v.js": 'module.exports = { V: ["a", "b"] };'},
    "commonjs-spread": {
        "s.js": 'const m = require("./i"); const { V: W } = m; const X = W;',
        "i.js": 'module.exports = { ...require("./v") };',
        "v.js": 'const V = ["a", "b"]; exports.V = V;',
    },
    "go-same-package": {"s.go": "package p\nvar X = []string{A, B}", "c.go": 'package p\nconst A, B = "a", "b"'},
    "go-package-name-differs": {
        "s.go": 'package p\nimport "example.com/shop/v2"\nvar X = codes.V',
        "v2/c.go": 'package codes\nvar V = []string{"a", "b"}',
        "v2/c_test.go": 'package codes\nvar V = []string{"decoy"}',
        **GO_MODULE,
    },
    "go-dot-import": {
        "s.go": 'package p\nimport . "example.com/shop/c"\nvar X = []T{A, T("b")}',
        "c/c.go": 'package c\ntype T string\nconst A T = "a"',
        **GO_MODULE,
    },
    "rust-use": {
        "src/api/s.rs": "use crate::{codes::{self, A as FIRST}};\nconst X: [&str; 2] = [FIRST, codes::B];",
        "src/api.rs": "mod s;",
        "src/lib.rs": "mod api; mod codes;",
        "src/codes/mod.rs": 'pub const A: &str = "a"; pub const B: &str = "b";',
    },
    "rust-super-and-reexport": {
        "src/s.rs": "use super::*;\nstatic X: Lazy<Vec<E>> = Lazy::new(|| vec![E::A, E::B]);",
        "src/main.rs": 'mod s; #[path = "other.rs"] mod e; pub use e::inner::E;',
        "src/other.rs": 'pub mod inner { #[serde(rename_all = "lowercase")] pub enum E { A, B } }',
    },
    "rust-workspace-crate": {
        "api/src/lib.rs": "const X: &[&str] = shop_core::V;",
        "core/Cargo.toml": '[package]\nname = "shop-core"',
        "core/src/lib.rs": 'pub const V: &[&str] = &["a", "b"];',
    },
    "java-imports": {
        "p/S.java": "package p; import static q.C.A; import r.*; class S { static List X = List.of(A, D.In.B); }",
        "q/C.java": 'package q; class C { static final String A = "a"; }',
        "r/D.java": 'package r; class D { static class In { static final String B = "b"; } }',
        "s/D.java": 'package s; class D { static class In { static final String B = "decoy"; } }',
    },
    "java-inherited-and-qualified": {
        "p/S.java": "package p; class S implements C { static List X = List.of(A, q.r.D.B); }",
        "p/C.java": 'package p; interface C { String A = "a"; }',
        "q/D.java": 'package q.r; class D { static final String B = "b"; }',
    },
    "java-nearest-build-module": {
        "one/S.java": "package p; class S { static List X = C.V; }",
        "one/C.java": 'package p; class C { static List V = List.of("a", "b"); }',
        "two/C.java": 'package p; class C { static List V = List.of("decoy"); }',
    },
    "kotlin-alias-and-java": {
        "S.kt": "package p\nimport q.A as First\nimport r.*\nval X = listOf(First, D.B)",
        "Any.kt": 'package q\nconst val A = "a"',
        "D.java": 'package r; class D { static final String B = "b"; }',
    },
    "csharp-namespaces": {
        "S.cs": "using Q;\nnamespace P.Api;\nclass S { static string[] X = { C.A, D.B }; }",
        "C.cs": 'namespace P { class C { public const string A = "a"; } }',
        "D.cs": 'namespace Q;\nclass D { public const string B = "b"; }',
        "E.cs": 'namespace R;\nclass D { public const string B = "decoy"; }',
    },
    "csharp-global-static-and-alias": {
        "S.cs": "using K = Q.C;\nclass S { static string[] X = { A, K.B }; }",
        "C.cs": 'global using static Q.C;\nnamespace Q { class C { public const string A = "a", B = "b"; } }',
    },
}
UNRESOLVED_CASES = {
    "python-outside-package": {
        "p/s.py": "from codes import V\nX = V",
        "p/__init__.py": "",
        "p/codes.py": "V = ['a', 'b']",
    },
    "python-fallback-import": {
        "s.py": "try:\n    from fast import V\nexcept ImportError:\n    from v import V\nX = V",
        "v.py": "V = ['a', 'b']",
    },
    "python-circular-import": {"s.py": "from t import X", "t.py": "from s import X"},
    "typescript-outside-package": {
        "s.ts": 'import { V } from "codes"; const X = V;',
        "fixture/package.json": '{"name": "codes"}',
        "fixture/index.ts": TS_VALUES,
    },
    "typescript-not-exported": {"s.ts": 'import { V } from "./v"; const X = V;', "v.ts": 'const V = ["a", "b"];'},
    "go-outside-module": {
        "s.go": 'package p\nimport "example.org/c"\nvar X = c.V',
        "c/c.go": 'package c\nvar V = []string{"a", "b"}',
        **GO_MODULE,
    },
    "go-build-variants": {
        "s.go": "package p\nvar X = V",
        "v_linux.go": 'package p\nvar V = []string{"a", "b"}',
        "v_windows.go": 'package p\nvar V = []string{"a"}',
    },
    "rust-outside-crate": {
        "src/lib.rs": "use other::V;\nconst X: &[&str] = V;",
        "src/other.rs": 'pub const V: &[&str] = &["a", "b"];',
    },
    "java-import-shadows-package": {
        "S.java": "package p; import outside.C; class S { static List X = C.V; }",
        "C.java": 'package p; class C { static List V = List.of("a", "b"); }',
    },
}


@pytest.mark.parametrize("name", RESOLVED_CASES)
def test_imported_values_are_read(check_files, name):
    assert check_files(RESOLVED_CASES[name], "X", ["a", "b"]) == []


@pytest.mark.parametrize("name", UNRESOLVED_CASES)
def test_unresolved_import_is_a_finding(check_files, name):
    [finding] = check_files(UNRESOLVED_CASES[name], "X", ["a", "b"])
    assert finding["rule"] == "unreadable-values"


def test_drift_is_located_in_the_imported_file(check_files):
    [finding] = check_files({"s.py": "from v import V\nX = ['a', *V]", "v.py": "#\n#\nV = ['b']"}, "X", ["a"])
    assert [(location["path"], location["line"]) for location in finding["related"]] == [("v.py", 3)]


def test_file_outside_the_repository_is_not_read(project, check_files):
    (project.path.parent / "outside.ts").write_text(TS_VALUES)
    [finding] = check_files({"s.ts": 'import { V } from "../outside"; const X = V;'}, "X", ["a", "b"])
    assert finding["rule"] == "unreadable-values"
