"""Bindings to C# sources."""

import pytest

ENUM_SOURCE = """
    namespace Acme.Api;
    public enum Plain { Open, OnHold = 5, Closed, Last = Closed + 1 }
    enum Contract { [EnumMember(Value = "a")] X = 1,
        [System.Runtime.Serialization.EnumMemberAttribute(Value = "b")] Y }
    [JsonConverter(typeof(JsonStringEnumConverter<Json>))]
    enum Json { [Obsolete, JsonStringEnumMemberName("a")] X, b }
    [JsonConverter(typeof(StringEnumConverter), typeof(SnakeCaseNamingStrategy))] enum Snake { OnHold }
    [JsonConverter(typeof(StringEnumConverter), true)] enum Camel { OnHold }
    [JsonConverter(typeof(OwnConverter))] enum Custom { X }
    enum Built {
        A,
    #if DEBUG
        B,
    #else
        C,
    #endif
    }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Plain"}, ["Open", "OnHold", "Closed", "Last"]),
        ({"symbol": "Acme.Api.Plain"}, [0, 5, 6, 7]),
        ({"symbol": "Contract"}, ["a", "b"]),
        ({"symbol": "Json"}, ["a", "b"]),
        ({"symbol": "Snake"}, ["on_hold"]),
        ({"symbol": "Camel"}, ["onHold"]),
    ],
    ids=str,
)
def test_enum_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.cs", ENUM_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "Custom"}, "custom serializer"),
        ({"symbol": "Built"}, "at compile time"),
    ],
    ids=str,
)
def test_custom_converter_and_conditional_members_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.cs", ENUM_SOURCE, selector, expected_message)


COLLECTION_SOURCE = """
    namespace Acme {
        public static class Names {
            public const string A = "a", B = @"b";
            private const string Hidden = "no";
            public static readonly string[] All = { A, B };
        }
        class Service {
            static readonly HashSet<string> Set = new(StringComparer.Ordinal) { Names.A, "b" };
            static IReadOnlyList<string> Property { get; } = new List<string>(Names.All).AsReadOnly();
            static string[] Arrow => [.. Names.All, nameof(Service)];
            static Dictionary<string, int> Map = new Dictionary<string, int> { ["a"] = 1, ["b"] = 2 };
            static Dictionary<string, int> Braced = new() { { "a", 1 }, { "b", 2 } };
            static List<string> Grown = new() { "a" };
            void Manage(string action) {
                Grown.Add("b");
                switch (action?.ToLower()) { case "c": case "d" or "e" when ready: break; default: break; }
                var number = action switch { "f" => 1, null => 2, var other => 3, _ => 4 };
                if (action is not ("g" or "h") || !Set.Contains(action) || string.Equals(action, "i", mode)) {}
                var valid = new[] { "a", "b" };
            }
        }
    }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Names"}, ["a", "b"]),
        ({"symbol": "Acme.Names.All"}, ["a", "b"]),
        ({"symbol": "Set"}, ["a", "b"]),
        ({"symbol": "Service.Property"}, ["a", "b"]),
        ({"within": "Manage", "symbol": "valid"}, ["a", "b"]),
        ({"symbol": "Map", "take": "keys"}, ["a", "b"]),
        ({"symbol": "Braced", "take": "keys"}, ["a", "b"]),
        ({"symbol": "Arrow"}, ["a", "b", "Service"]),
        ({"within": "Manage", "tested": "action"}, ["a", "b", "c", "d", "e", "f", "g", "h", "i"]),
    ],
    ids=str,
)
def test_collection_and_compared_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.cs", COLLECTION_SOURCE, selector, expected_values)


def test_mutated_collection_is_unreadable(assert_binding_error):
    assert_binding_error("s.cs", COLLECTION_SOURCE, {"symbol": "Grown"}, "modifies it")
