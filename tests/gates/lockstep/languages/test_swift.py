"""Bindings to Swift sources."""

import pytest

ENUM_SOURCE = """
    public enum State: String, Codable, CaseIterable {
        case a, hold = "b"
        var label: String { "no" }
    }
    enum Level: Int { case low = 1, high; case top = 10 }
    enum Keyword: String { case `default` }
    enum Data { case text(String) }
    enum Names {
        static let a = "a"
    }
    extension Names {
        static let b = #"b"#
    }
    extension State {
        static let first: [State] = [.a]
        static var all: [String] { State.allCases.map(\\.rawValue) }
    }
    struct Order {
        enum Kind: String { case a, b }
        static let set = Set([Names.a] + ["b"])
        static var grown = ["a"]
        static var keyed = ["a": 1]
        func change() {
            Order.grown.append("b")
            Self.keyed["b"] = 2
        }
    }
    let map: [String: Int] = ["a": 1, "b": -2]
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "State"}, ["a", "b"]),
        ({"symbol": "Names"}, ["a", "b"]),
        ({"symbol": "State.all"}, ["a", "b"]),
        ({"symbol": "Order.Kind"}, ["a", "b"]),
        ({"symbol": "Order.set"}, ["a", "b"]),
        ({"symbol": "map", "take": "keys"}, ["a", "b"]),
        ({"symbol": "State", "take": "names"}, ["a", "hold"]),
        ({"symbol": "State.first"}, ["a"]),
        ({"symbol": "Level"}, [1, 2, 10]),
        ({"symbol": "Keyword"}, ["default"]),
    ],
    ids=str,
)
def test_enum_and_collection_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.swift", ENUM_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "Data"}, "has associated data"),
        ({"symbol": "grown"}, "modifies it"),
        ({"symbol": "keyed", "take": "keys"}, "modifies it"),
    ],
    ids=str,
)
def test_associated_data_and_mutated_collections_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.swift", ENUM_SOURCE, selector, expected_message)


COMPARISON_SOURCE = """
    enum State: String { case open = "a", hold = "b", closed = "c" }
    let known = ["f"]
    func manage(_ action: String, state: State) {
        switch action.lowercased() {
        case "a", "b": break
        case let other where other.isEmpty: break
        default: break
        }
        if action == "c" || "d" == action && ready || action != "e" || !known.contains(action) { run() }
        switch state {
        case .open, State.hold: break
        case _: break
        }
        if case .closed = state { run() }
    }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"within": "manage", "tested": "action"}, ["a", "b", "c", "d", "e", "f"]),
        ({"within": "manage", "tested": "state"}, ["a", "b", "c"]),
    ],
    ids=str,
)
def test_compared_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.swift", COMPARISON_SOURCE, selector, expected_values)


SERIALIZER_SOURCE = """
    enum Plain: String { case a }
    extension Plain { func encode(to encoder: Encoder) throws { try rawValue.encode(to: encoder) } }
    enum Custom: String { case a }
    extension Custom { func encode(to encoder: Encoder) throws { try label.encode(to: encoder) } }
"""


def test_encode_that_writes_the_raw_value(assert_binding_values):
    assert_binding_values("s.swift", SERIALIZER_SOURCE, {"symbol": "Plain"}, ["a"])


def test_custom_encode_is_unreadable(assert_binding_error):
    assert_binding_error("s.swift", SERIALIZER_SOURCE, {"symbol": "Custom"}, "custom serializer")
