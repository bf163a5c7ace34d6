"""Bindings to Rust sources."""

import pytest

ENUM_SOURCE = """
    enum Plain { Open, OnHold }
    enum Counted { Low = 1, High }
    #[derive(Debug, serde::Serialize, Deserialize)]
    /// A comment between attributes.
    #[serde(deny_unknown_fields, rename_all = "kebab-case")]
    pub enum Renamed {
        OnHold,
        HTTPError,
        #[serde(rename = "own", alias = "no")] Other,
        #[serde(rename(serialize = "out", deserialize = "in"))] Split,
        #[serde(skip)] Hidden,
        #[serde(skip_serializing, skip_deserializing)] AlsoHidden,
        #[serde(skip_serializing)] Received,
    }
    #[cfg_attr(feature = "serde", derive(Serialize), serde(rename_all = "camelCase"))]
    enum Optional { OnHold }
    #[derive(Serialize)] enum Numbered { Low = 1 }
    #[derive(Serialize_repr)] #[repr(u8)] enum Repr { Low = 1, High }
    #[derive(Serialize)] #[serde(tag = "type", rename_all = "lowercase")] enum Tagged { A { x: u8 }, B(Inner) }
    #[derive(Serialize)] enum WithData { A, Other(String) }
    #[derive(Serialize)] #[serde(into = "String")] enum Converted { A }
    enum Manual { A }
    impl serde::Serialize for Manual {}
    #[derive(Display)] #[strum(serialize_all = "snake_case")] enum Strum { HTTPError, #[strum(serialize = "b")] C }
    impl Optional { pub const ALL: [Self; 1] = [Self::OnHold]; }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Plain"}, ["Open", "OnHold"]),
        ({"symbol": "Counted"}, [1, 2]),
        ({"symbol": "Renamed"}, ["on-hold", "h-t-t-p-error", "own", "out", "received"]),
        ({"symbol": "Optional"}, ["onHold"]),
        ({"symbol": "Optional::ALL"}, ["onHold"]),
        ({"symbol": "Numbered"}, ["Low"]),
        ({"symbol": "Repr"}, [1, 2]),
        ({"symbol": "Tagged"}, ["a", "b"]),
        ({"symbol": "Manual", "take": "names"}, ["A"]),
        ({"symbol": "Strum"}, ["http_error", "b"]),
    ],
    ids=str,
)
def test_enum_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.rs", ENUM_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "WithData"}, "has associated data"),
        ({"symbol": "Converted"}, "custom serializer"),
        ({"symbol": "Manual"}, "custom serializer"),
    ],
    ids=str,
)
def test_associated_data_and_custom_serializers_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.rs", ENUM_SOURCE, selector, expected_message)


COLLECTION_SOURCE = """
    const A: &str = "a";
    pub const SLICE: &[&str] = &[A, r#"b"#];
    static LAZY: LazyLock<HashSet<&str>> = LazyLock::new(|| { SLICE.iter().copied().collect() });
    static MAP: Lazy<HashMap<&str, u8>> = Lazy::new(|| HashMap::from([("a", 1u8), ("b", 2)]));
    static PHF: phf::Map<&str, fn()> = phf_map! { "a" => first(), "b" => second };
    lazy_static! { pub static ref OLD: Vec<String> = vec!["a".to_string(), String::from("b")]; }
    mod names { pub const A: &str = "a"; pub const B: &str = "b"; }
    struct Kind(&str);
    impl Kind { const A: &str = "a"; }
    impl Kind { const B: &str = "b"; }
    fn f() {
        let valid = vec![names::A, "b"];
        let mut grown = vec!["a"];
        let repeated = vec!["a"; 2];
    }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Kind"}, ["a", "b"]),
        ({"symbol": "SLICE"}, ["a", "b"]),
        ({"symbol": "LAZY"}, ["a", "b"]),
        ({"symbol": "MAP", "take": "keys"}, ["a", "b"]),
        ({"symbol": "PHF", "take": "keys"}, ["a", "b"]),
        ({"symbol": "OLD"}, ["a", "b"]),
        ({"symbol": "names"}, ["a", "b"]),
        ({"within": "f", "symbol": "valid"}, ["a", "b"]),
    ],
    ids=str,
)
def test_collection_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.rs", COLLECTION_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"within": "f", "symbol": "grown"}, "is mutable"),
        ({"within": "f", "symbol": "repeated"}, "computed"),
    ],
    ids=str,
)
def test_mutable_and_repeated_vectors_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.rs", COLLECTION_SOURCE, selector, expected_message)


COMPARISON_SOURCE = """
    #[derive(Serialize)] #[serde(rename_all = "lowercase")] enum Kind { A, B, C }
    impl Service {
        fn manage(&self, action: &str) {
            match action.trim() { "a" | "b" if ready => {} other @ "c" => {} _ if x => {} rest => {} }
            if *action == "d" || ["e"].contains(&action) || matches!(action, "f" | "g") {}
            assert!(action != "h");
            println!("{}", action);
        }
        fn kinds(&self) {
            match self.kind { Some(Kind::A) => {} Some(_) | None => {} }
            if matches!(self.kind, Kind::C) || matches!(other.kind, Kind::B) {}
        }
    }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"within": "Service::manage", "tested": "action"}, ["a", "b", "c", "d", "e", "f", "g", "h"]),
        ({"within": "kinds", "tested": "self.kind"}, ["a", "c"]),
    ],
    ids=str,
)
def test_compared_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.rs", COMPARISON_SOURCE, selector, expected_values)
