"""--suggest finds the common syntax forms of every language. Each case has unique values, so one run covers all."""

import pytest

from support.project import Project
from support.suggestions import build_spec, collect_verified_bindings

ENUM_SELECTOR = {"symbol": "Kind"}
CONSTANT_SELECTOR = {"symbol": "Box.KINDS"}

# In a source, `aa` and `bb` are placeholders for the case's two values.
DECLARATION_CASES = [
    ("py", "class Kind(str, Enum):\n    A = 'aa'\n    B = 'bb'", ENUM_SELECTOR),
    ("py", "Kind = Literal['aa', 'bb']", ENUM_SELECTOR),
    ("py", "class Kind(Enum):\n    AA = 1\n    BB = 2", ENUM_SELECTOR | {"take": "names", "case": "lower"}),
    ("py", "class Box:\n    KINDS = [('aa', 'A'), ('bb', 'B')]", CONSTANT_SELECTOR),
    ("py", "class Box(BaseModel):\n    kind: Literal['aa', 'bb']", {"symbol": "Box.kind"}),
    ("py", "def kinds():\n    return ('aa', 'bb')", {"symbol": "kinds"}),
    ("js", "export const Kind = Object.freeze({A: 'aa', B: 'bb'});", ENUM_SELECTOR),
    ("js", "class Box { constructor() { this.KINDS = new Set(['aa', 'bb']); } }", CONSTANT_SELECTOR),
    ("js", "const Box = {KINDS: ['aa', 'bb'], size: 1};", CONSTANT_SELECTOR),
    ("ts", "export type Kind = 'aa' | 'bb';", ENUM_SELECTOR),
    ("ts", "export const Kind = z.enum(['aa', 'bb']);", ENUM_SELECTOR),
    ("ts", "interface Box { kind: 'aa' | 'bb'; size: number }", {"symbol": "Box.kind"}),
    ("go", 'package p\ntype Kind string\nconst (\n\tA Kind = "aa"\n\tB Kind = "bb"\n)', ENUM_SELECTOR),
    ("go", 'package p\nvar kinds = []string{"aa", "bb"}', {"symbol": "kinds"}),
    ("go", 'package p\nconst (\n\tKindA = "aa"\n\tKindB string = "bb"\n\tport = 1\n)', {"symbol": "Kind*"}),
    (
        "go",
        'package p\nconst (\n\tKindA = Other("aa")\n\tKindB = Other("bb")\n)\ntype Other string',
        {"symbol": "Other"},
    ),
    ("go", 'package p\nfunc kind(a bool) string {\n\tif a { return "aa" }\n\treturn "bb"\n}', {"symbol": "kind"}),
    ("ts", "const Box = Base.extend({kind: z.enum(['aa', 'bb']).optional()});", {"symbol": "Box.kind"}),
    ("py", "def save(kind: Literal['aa', 'bb']):\n    pass", {"within": "save", "symbol": "kind"}),
    ("proto", "message Box { enum Kind { aa = 0; bb = 1; } }", ENUM_SELECTOR),
    ("rs", '#[derive(Serialize)]\n#[serde(rename_all = "snake_case")]\npub enum Kind { Aa, Bb }', ENUM_SELECTOR),
    ("rs", 'struct Box;\nimpl Box { const KINDS: [&str; 2] = ["aa", "bb"]; }', CONSTANT_SELECTOR),
    ("java", 'enum Kind { @JsonProperty("aa") A, @JsonProperty("bb") B }', ENUM_SELECTOR),
    ("java", 'enum Kind { A("aa"), B("bb"); String value; Kind(String v) { value = v; } }', {"symbol": "Kind.value"}),
    ("java", 'class Box { static final Set<String> KINDS = Set.of("aa", "bb"); }', CONSTANT_SELECTOR),
    ("kt", 'enum class Kind {\n    @SerialName("aa") A,\n    @SerialName("bb") B\n}', ENUM_SELECTOR),
    ("kt", 'enum class Kind(val value: String) {\n    A("aa"),\n    B("bb")\n}', {"symbol": "Kind.value"}),
    ("kt", 'object Box {\n    val KINDS: List<String> = listOf("aa", "bb")\n}', CONSTANT_SELECTOR),
    ("cs", 'enum Kind { [EnumMember(Value = "aa")] A, [EnumMember(Value = "bb")] B }', ENUM_SELECTOR),
    ("cs", 'class Box { static readonly string[] KINDS = { "aa", "bb" }; }', CONSTANT_SELECTOR),
    ("rb", "class Box\n  KINDS = %w[aa bb].freeze\nend", CONSTANT_SELECTOR),
    ("rb", "class Box < ApplicationRecord\n  enum :kind, [:aa, :bb]\nend", {"symbol": "Box.kind"}),
    ("php", "<?php\nenum Kind: string { case A = 'aa'; case B = 'bb'; }", ENUM_SELECTOR),
    ("php", "<?php\nclass Box { const KINDS = ['aa', 'bb']; }", CONSTANT_SELECTOR),
    ("swift", "enum Kind: String {\n    case aa, bb\n}", ENUM_SELECTOR),
    ("swift", 'struct Box {\n    static let KINDS = ["aa", "bb"]\n}', CONSTANT_SELECTOR),
]
COMPARISON_CASES = [
    ("py", "def save(kind):\n    match kind:\n        case 'aa' | 'bb':\n            pass"),
    ("js", "const save = (kind) => { switch (kind.trim()) { case 'aa': case 'bb': run(); } };"),
    ("ts", "class S { save(kind: string) { if (!['aa', 'bb'].includes(kind)) fail(); } }"),
    ("go", 'package p\nfunc (s *S) save(kind string) {\n\tswitch kind {\n\tcase "aa", "bb":\n\t}\n}'),
    ("rs", 'fn save(kind: String) { match kind.as_str() { "aa" | "bb" => run(), _ => fail() } }'),
    ("java", 'class S { void save(String kind) { if ("aa".equals(kind) || kind.equals("bb")) run(); } }'),
    ("kt", 'fun save(kind: String) {\n    when (kind) {\n        "aa", "bb" -> run()\n    }\n}'),
    ("cs", 'class S { void save(string kind) { switch (kind) { case "aa": case "bb": break; } } }'),
    ("rb", "def save(kind)\n  case kind\n  when 'aa', 'bb' then run\n  end\nend"),
    ("php", "<?php\nfunction save($kind) { return in_array($kind, ['aa', 'bb'], true); }"),
    ("swift", 'func save(kind: String) {\n  switch kind {\n  case "aa", "bb": run()\n  default: fail()\n  }\n}'),
]
CASES = [
    *DECLARATION_CASES,
    *((suffix, source, {"within": "save", "tested": "kind"}) for suffix, source in COMPARISON_CASES),
]


@pytest.fixture(scope="module")
def binding_by_pointer(tmp_path_factory):
    project, paths = Project(tmp_path_factory.mktemp("languages")), {}
    for index, (suffix, source, _) in enumerate(CASES):
        for word in ("aa", "bb", "AA", "BB", "Aa", "Bb"):
            source = source.replace(word, f"{word}{index}")
        project.write({f"m{index}.{suffix}": source + "\n"})
        parameter = {"name": "kind", "in": "query", "schema": {"enum": [f"aa{index}", f"bb{index}"]}}
        paths[f"/{index}"] = {"post": {"operationId": "save", "parameters": [parameter]}}
    return collect_verified_bindings(project.write({"openapi.json": build_spec(paths)}))


@pytest.mark.parametrize("index", range(len(CASES)), ids=[f"{case[0]}-{index}" for index, case in enumerate(CASES)])
def test_syntax_form_gives_the_expected_selector(binding_by_pointer, index):
    suffix, _, selector = CASES[index]
    binding = binding_by_pointer.get(f"/paths/~1{index}/post/parameters/*/schema/enum", {})
    if "tested" in binding:
        binding["tested"] = binding["tested"].lstrip("$")
    assert binding == {"source": f"m{index}.{suffix}", **selector}
