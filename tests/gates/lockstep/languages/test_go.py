"""Bindings to Go sources."""

import pytest

CONSTANT_SOURCE = """
    package s
    type State string
    type Level int
    type Empty string
    const (
        A State = "a"
        Other Kind = "no"
        Untyped = "no"
    )
    const B = State(`b`)
    const (
        _ Level = iota
        Low
        // A comment takes no number.
        High
        Top = High + 10
    )
    const (
        Read Flag = 1 << iota
        Write
        Run
    )
    const (
        ModeA Mode = "a"
        ModeB = "b"
        ModeCount = 2
    )
    type Color string
    var Red, Blue Color = "a", "b"
    const Left, Right Side = "a", "b"
    func (State) Values() []State { return []State{A, B} }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Mode"}, ["a", "b"]),
        ({"symbol": "Color"}, ["a", "b"]),
        ({"symbol": "State"}, ["a", "b"]),
        ({"symbol": "Side"}, ["a", "b"]),
        ({"symbol": "State.Values"}, ["a", "b"]),
        ({"symbol": "Level"}, [1, 2, 12]),
        ({"symbol": "Level", "take": "names", "case": "lower"}, ["low", "high", "top"]),
        ({"symbol": "Flag"}, [1, 2, 4]),
    ],
    ids=str,
)
def test_typed_constant_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.go", CONSTANT_SOURCE, selector, expected_values)


def test_type_without_constants_is_unreadable(assert_binding_error):
    assert_binding_error("s.go", CONSTANT_SOURCE, {"symbol": "Empty"}, "has no constants")


COLLECTION_SOURCE = """
    package s
    const A = "a"
    var List = []string{A, "b"}
    var (
        Set = map[string]struct{}{A: {}, "b": {}}
        Names = [...]string{1: "a", 2: "b"}
        Longer = append(List, "c")
        Group = struct{ A, B string }{A: "a", B: "b"}
        Grown = []string{"a"}
        Keyed = map[string]bool{"a": true}
        Lent = []string{"a"}
        Deleted = map[string]bool{"a": true}
    )
    func init() {
        Grown = append(Grown, "b")
        Keyed["b"] = true
        fill(&Lent)
        delete(Deleted, "a")
        valid := []string{"a", "b"}
        List := []string{}
        List = append(List, "c")
    }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "List"}, ["a", "b"]),
        ({"symbol": "Set", "take": "keys"}, ["a", "b"]),
        ({"symbol": "Names"}, ["a", "b"]),
        ({"symbol": "Group"}, ["a", "b"]),
        ({"within": "init", "symbol": "valid"}, ["a", "b"]),
        ({"symbol": "Longer"}, ["a", "b", "c"]),
    ],
    ids=str,
)
def test_collection_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.go", COLLECTION_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "Grown"}, "modifies it"),
        ({"symbol": "Keyed", "take": "keys"}, "modifies it"),
        ({"symbol": "Lent"}, "modifies it"),
        ({"symbol": "Deleted", "take": "keys"}, "modifies it"),
    ],
    ids=str,
)
def test_mutated_collections_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.go", COLLECTION_SOURCE, selector, expected_message)


COMPARISON_SOURCE = """
    package s
    const B = "b"
    var known = map[string]bool{"e": true}
    var labels = map[string]string{"no": ""}
    func (s *Server) Manage(req Request) {
        if req.Action == "" { return }
        switch strings.ToLower(req.Action) {
        case "a", B:
        default:
        }
        if req.Action != "c" || !slices.Contains([]string{"d"}, req.Action) { log(labels[req.Action]) }
        if _, ok := known[req.Action]; !ok { return }
    }
    func (c Client) Manage(action string) bool { return strings.HasPrefix(action, "a") }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"within": "Server.Manage", "tested": "req.Action"}, ["a", "b", "c", "d", "e"]),
        ({"query": "(const_spec value: (_ (_) @value))"}, ["b"]),
    ],
    ids=str,
)
def test_compared_and_captured_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.go", COMPARISON_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"within": "Client.Manage", "tested": "action"}, "pattern"),
        ({"within": "Manage", "tested": "action"}, "more than once"),
    ],
    ids=str,
)
def test_prefix_test_and_ambiguous_method_are_reported(assert_binding_error, selector, expected_message):
    assert_binding_error("s.go", COMPARISON_SOURCE, selector, expected_message)
