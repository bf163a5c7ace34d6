"""Bindings to Java sources."""

import pytest

ENUM_SOURCE = """
    package com.example;
    public class Api {
        enum Plain { OPEN("no"), ON_HOLD("no"); Plain(String label) {} }
        enum Jackson { @JsonProperty("a") X, @com.fasterxml.jackson.annotation.JsonProperty(value = Names.B) Y, c }
        enum Gson { @SerializedName(value = "a", alternate = {"no"}) X, @SerializedName("b") Y }
        enum Getter {
            X(1, "a"), Y(2, "b");
            private final int code;
            private final String value;
            Getter(int code, String text) { this.code = code; value = text; }
            @JsonValue public String value() { return this.value; }
            static final List<Getter> FIRST = List.of(X);
        }
        @AllArgsConstructor enum Lombok { X("a"), Y("b"); @JsonValue private final String value; }
        enum Lowered { ON_HOLD;
            @JsonValue String json() { return name().toLowerCase(Locale.ROOT).replace('_', '-'); } }
        enum Overridden { X, Y { String json() { return "b"; } }; @JsonValue String json() { return "a"; } }
        enum Computed { X; @JsonValue String json() { return lookUp(this); } }
        @JsonFormat(shape = JsonFormat.Shape.NUMBER) enum Ordinal { X, Y }
        @JsonAdapter(Adapted.Adapter.class)
        enum Adapted { X("a"), Y("b"); private String value; Adapted(String value) { this.value = value; } }
        interface Names { String A = "a", B = "b"; }
    }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Plain"}, ["OPEN", "ON_HOLD"]),
        ({"symbol": "Api.Plain"}, ["OPEN", "ON_HOLD"]),
        ({"symbol": "com.example.Api.Plain"}, ["OPEN", "ON_HOLD"]),
        ({"symbol": "Plain", "take": "names", "case": "camel"}, ["open", "onHold"]),
        ({"symbol": "Jackson"}, ["a", "b", "c"]),
        ({"symbol": "Gson"}, ["a", "b"]),
        ({"symbol": "Getter"}, ["a", "b"]),
        ({"symbol": "Lombok"}, ["a", "b"]),
        ({"symbol": "Overridden"}, ["a", "b"]),
        ({"symbol": "Adapted.value"}, ["a", "b"]),
        ({"symbol": "Names"}, ["a", "b"]),
        ({"symbol": "Getter.code"}, [1, 2]),
        ({"symbol": "Getter.FIRST"}, ["a"]),
        ({"symbol": "Lowered"}, ["on-hold"]),
        ({"symbol": "Ordinal"}, [0, 1]),
    ],
    ids=str,
)
def test_enum_values(assert_binding_values, selector, expected_values):
    assert_binding_values("Api.java", ENUM_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "Computed"}, "computed"),
        ({"symbol": "Adapted"}, "custom serializer"),
    ],
    ids=str,
)
def test_custom_serializers_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("Api.java", ENUM_SOURCE, selector, expected_message)


COLLECTION_SOURCE = """
    class Service {
        enum Kind { @JsonProperty("a") FIRST, @JsonProperty("b") SECOND }
        static final String A = "a";
        static final String[] ARRAY = {A, "b"};
        static final Set<String> SET = Collections.unmodifiableSet(new HashSet<>(Arrays.asList(ARRAY)));
        static final Map<String, Integer> MAP = Map.of("a", 010, "b", 2);
        static final Map<String, Long> ENTRIES = Map.ofEntries(Map.entry("a", 1L), entry("b", -2L));
        static final List<String> GROWN = new ArrayList<>(List.of("a"));
        static final Set<String> BRACED = new HashSet<>(List.of("a")) {{ add("b"); }};
        static final Set<String> LATE;
        static { LATE = Set.of("a", "b"); GROWN.add("b"); }
        void manage(String action, Kind kind) {
            switch (action.toLowerCase()) { case "c", "d": break; default: }
            if ("e".equals(action) || action.equalsIgnoreCase("f") || !SET.contains(action) || action == null) {}
            int number = switch (kind) { case FIRST -> 1; default -> 2; };
            if (kind == Kind.SECOND) {}
            var valid = List.of("a", "b");
        }
    }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "ARRAY"}, ["a", "b"]),
        ({"symbol": "LATE"}, ["a", "b"]),
        ({"symbol": "Service.SET"}, ["a", "b"]),
        ({"symbol": "MAP", "take": "keys"}, ["a", "b"]),
        ({"within": "manage", "symbol": "valid"}, ["a", "b"]),
        ({"symbol": "MAP"}, [8, 2]),
        ({"symbol": "ENTRIES"}, [1, -2]),
        ({"within": "manage", "tested": "action"}, ["a", "b", "c", "d", "e", "f"]),
        ({"within": "manage", "tested": "kind"}, ["a", "b"]),
    ],
    ids=str,
)
def test_collection_and_compared_values(assert_binding_values, selector, expected_values):
    assert_binding_values("Service.java", COLLECTION_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "GROWN"}, "modifies it"),
        ({"symbol": "BRACED"}, "anonymous class body"),
    ],
    ids=str,
)
def test_mutated_collections_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("Service.java", COLLECTION_SOURCE, selector, expected_message)


INTERFACE_SOURCE = """
    interface Coded { @JsonValue String code(); }
    enum State implements Coded { A, B; public String code() { return name().toLowerCase(); } }
"""


def test_json_value_annotation_is_inherited_from_interface(assert_binding_values):
    assert_binding_values("S.java", INTERFACE_SOURCE, {"symbol": "State"}, ["a", "b"])
