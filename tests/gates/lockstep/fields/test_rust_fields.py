import pytest

DERIVE = "#[derive(Default, serde::Serialize, serde::Deserialize)]\n"
BASE = DERIVE + "struct Base { a_b: u8 }\n"
DIRECTED = (
    DERIVE
    + """struct Order {
    #[serde(skip_serializing)] a: u8,
    #[serde(skip_deserializing)] b: u8,
    #[serde(rename(serialize = "x", deserialize = "y"))] c: u8,
}"""
)

SERIALIZED_NAMES = [
    (DIRECTED, "b x"),
    (DERIVE + '#[serde(tag = "kind", rename_all = "SCREAMING-KEBAB-CASE")] struct Order { a_b: u8 }', "kind A-B"),
    (
        DERIVE + '#[cfg_attr(all(), serde(rename_all = "PascalCase"))] struct Order { a_2b: u8, #[cfg(test)] c: u8 }',
        "A2b",
    ),
    (BASE + DERIVE + "struct Order { #[serde(flatten)] base: Box<Base>, c: Base }", "a_b c"),
    (BASE + DERIVE + "struct Order { #[serde(flatten, skip_serializing)] base: Option<Base>, c: u8 }", "c"),
    (BASE + DERIVE + "struct Order(pub Base);", "a_b"),
    (BASE + DERIVE + "#[serde(transparent)] struct Order { inner: Base }", "a_b"),
    (BASE + DERIVE + "struct Order { c: u8 }\nimpl Order { const D: u8 = 1; }", "c"),
    (BASE + "type Alias = Base;\n" + DERIVE + "struct Order { #[serde(flatten)] base: Alias }", "a_b"),
]


@pytest.mark.parametrize(("source", "names"), SERIALIZED_NAMES)
def test_serialized_names(check_type, source, names):
    assert check_type({"src/lib.rs": source}, names) == []


def test_request_schema_uses_deserialized_names(check_type):
    assert check_type({"src/lib.rs": DIRECTED}, "a y", is_request=True) == []


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("struct Order { id: u8 }\nimpl Serialize for Order {}", "serializer"),
        ("struct Order { id: u8 }", "derives neither"),
        (DERIVE + '#[serde(into = "Wire")] struct Order { id: u8 }', "serializer"),
        (DERIVE + "struct Order { id: u8, #[serde(flatten)] rest: HashMap<String, u8> }", "undeclared names"),
        (DERIVE + "struct Order<T> { id: u8, #[serde(flatten)] rest: T }", "not defined"),
        (BASE + DERIVE + 'struct Order { #[serde(flatten, with = "prefixed")] base: Base }', "serializer"),
        (DERIVE + "enum Order { A { id: u8 } }", "not a struct"),
    ],
)
def test_unknown_fields_are_unreadable(assert_unreadable, source, expected_message):
    assert_unreadable({"src/lib.rs": source}, expected_message)
