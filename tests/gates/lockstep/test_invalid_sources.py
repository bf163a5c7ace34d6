"""Sources with random token edits, and sources that exceed the evaluator's limits."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchorgate.core.errors import CannotCheck
from anchorgate.files.snapshots import WorkingTreeSnapshot
from anchorgate.gates.lockstep.config import Binding
from anchorgate.gates.lockstep.evaluator.repository import Repository
from anchorgate.gates.lockstep.selectors import read_source_values
from anchorgate.gates.lockstep.source_cache import SourceCache
from anchorgate.gates.lockstep.value_set import BindingError
from anchorgate.parsers.source.languages import detect_language_from_path
from anchorgate.parsers.source.source_file import SourceFile

# In each source, the enum E, the collection X and the comparisons of t have the values "a" and "b".
SOURCES = {
    "s.ts": """enum E { A = "a", B = "b" }\nconst X = new Set([E.A, ...["b"]] as const);
function f(t: string) { switch (t) { case "a": break; } return t === "b"; }\n""",
    "s.py": """class E(StrEnum):\n    A = auto()\n    B = "b"\nX = [E.A.value, *("b",)]
def f(t):\n    match t:\n        case "a": pass\n    return t in {"b"}\n""",
    "s.go": """package s\ntype E string\nconst (\n\tA E = "a"\n\tB = E("b")\n)\nvar X = []E{A, "b"}
func f(t string) bool {\n\tswitch t {\n\tcase "a":\n\t}\n\treturn t == "b"\n}\n""",
    "s.rs": """#[serde(rename_all = "lowercase")]\nenum E { A, #[serde(rename = "b")] C }
static X: Lazy<Vec<E>> = Lazy::new(|| vec![E::A, "b".into()]);
fn f(t: &str) -> bool { match t { "a" => true, _ => matches!(t, "b") } }\n""",
    "s.java": """enum E { A("a"), B("b"); @JsonValue final String v; E(String v) { this.v = v; } }
class S { static Set<E> X = Set.of(E.A, "b");
boolean f(String t) { switch (t) { case "a": break; } return "b".equals(t); } }\n""",
    "s.kt": """enum class E(@JsonValue val v: String) { A("a"), B(v = "b") }\nval X = setOf(E.A) + "b"
fun f(t: String) = when (t) {\n"a" -> true\nelse -> t in listOf("b")\n}\n""",
    "s.cs": """enum E { [EnumMember(Value = "a")] A = 1, b }\nclass S { static List<E> X = new() { E.A, "b" };
bool F(string t) => t switch { "a" => true, _ => t is "b" }; }\n""",
    "s.rb": """module E\n  A = :a\n  B = "b"\nend\nX = [E::A, *%w[b]].freeze
def f(t)\n  case t\n  when "a" then true\n  else t == "b"\n  end\nend\n""",
    "s.php": """<?php\nenum E: string { case A = "a"; case B = "b"; }\nconst X = [E::A->value, ...["b"]];
function f($t) { return match ($t) { "a" => true, default => in_array($t, ["b"]) }; }\n""",
    "s.swift": """enum E: String { case a, c = "b" }\nlet X = Set([E.a.rawValue] + ["b"])
func f(t: String) -> Bool {\nswitch t {\ncase "a": return true\ndefault: return t == "b"\n}\n}\n""",
}
SELECTORS = ({"symbol": "E"}, {"symbol": "X"}, {"tested": "t"})
TOKEN_PATTERN = re.compile(r'"\w"|\w+|\s+|.')
EXTRA_TOKENS = [*"()[]{}\"'`\\,.;=@#\n\0é-", "1e999"]
EMPTY_SNAPSHOT = WorkingTreeSnapshot({"/project": []})


def read_values(name, text, selector):
    """Return the values that `selector` selects in `text`, or None if the binding is rejected."""
    try:
        source = SourceFile(name, text.encode(), detect_language_from_path(name))
        evaluator = Repository(SourceCache(EMPTY_SNAPSHOT, "/project")).get_evaluator(source)
        value_set = read_source_values(Binding("spec", "/enum", name, **selector), evaluator)
    except (BindingError, CannotCheck):
        return None
    assert all(item.get_location().line for item in value_set.items)
    return {item.value for item in value_set.items}


@st.composite
def mutate_tokens(draw, text):
    tokens = TOKEN_PATTERN.findall(text)
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(tokens)))
        new_tokens = draw(st.lists(st.sampled_from(TOKEN_PATTERN.findall(text) + EXTRA_TOKENS), max_size=2))
        tokens[start : start + draw(st.integers(0, 3))] = new_tokens
    return "".join(tokens)


@pytest.mark.parametrize("name", SOURCES)
def test_valid_source_is_evaluated(name):
    assert [read_values(name, SOURCES[name], selector) for selector in SELECTORS] == [{"a", "b"}] * 3


@pytest.mark.parametrize("name", SOURCES)
@given(data=st.data())
def test_mutated_source_gives_scalars_or_a_handled_error(name, data):
    text = data.draw(mutate_tokens(SOURCES[name]))
    for selector in SELECTORS:
        assert all(isinstance(value, str | int | float | None) for value in read_values(name, text, selector) or ())


@pytest.mark.parametrize("name", SOURCES)
@given(
    new_item=st.sampled_from(['"c"', "more", "more()", "7"]),
    separator=st.sampled_from([", ", " + ", " | ", " ", " ? "]),
)
def test_added_collection_item_is_never_ignored(name, new_item, separator):
    head, _, tail = SOURCES[name].partition("X")
    extended_tail = re.sub(r'"b"(\.into\(\))?|%w\[b\]', lambda match: match[0] + separator + new_item, tail, count=1)
    assert read_values(name, f"{head}X{extended_tail}", {"symbol": "X"}) != {"a", "b"}


def test_sources_that_exceed_limits_are_rejected(project):
    depth = 3000
    sources = {
        f"{index}{name}": re.sub(
            r'(X\b.*?)"b"|(X.*?)%w\[b\]', rf"\1\2{opening * depth}X{closing * depth}", text, count=1
        )
        for name, text in SOURCES.items()
        for index, (opening, closing) in enumerate((("(", ")"), ("[", "]"), ("f(", ""), ("", ".value")))
    }
    spread_chain = "".join(f"const A{n + 1} = [...A{n}, ...A{n}];\n" for n in range(60))
    sources["spread.js"] = f"const A0 = ['a'];\n{spread_chain}const X = A60;"
    sources["text.js"] = "const A0 = 'a', " + "".join(f"A{n + 1} = A{n} + A{n}, " for n in range(60)) + "X = A60;"
    sources["shift.js"] = "const X = 1 << 99999999999;"
    sources["indent.py"] = "X = ['a']\n" + "".join(f"{' ' * n}if a:\n{' ' * (n + 1)}'text'\n" for n in range(600))
    config = "".join(
        f'[[lockstep]]\nspec = "spec.json"\npointer = "/enum"\nsource = "{name}"\nsymbol = "X"\n'
        'relation = "spec-in-source"\n'
        for name in sources
    )
    result = project.write({**sources, "spec.json": '{"enum": []}', "anchorgate.toml": config}).run_json("lockstep")
    assert result.exit_code == 2
    finding_paths = {path for _, path, _ in result.findings}
    error_paths = {name for name in sources if f" {name}: " in result.stderr}
    assert finding_paths | error_paths == set(sources)
