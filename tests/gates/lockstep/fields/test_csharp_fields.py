import pytest

SYSTEM = "using System.Text.Json.Serialization;\n"
NEWTONSOFT = "using Newtonsoft.Json;\n"


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (SYSTEM + "class Order { public int A; [JsonInclude] public int B; [JsonInclude] int C { get; set; } }", "B C"),
        (
            SYSTEM + "class Order { public int A { private get; set; } public int B { set {} } "
            "public int this[int i] => 1; public int @C { get; } }",
            "C",
        ),
        (
            SYSTEM + "class Order { [JsonIgnore(Condition = JsonIgnoreCondition.Always)] public int A { get; } "
            "[JsonIgnore(Condition = JsonIgnoreCondition.Never)] public int B { get; } }",
            "B",
        ),
        (
            NEWTONSOFT + 'record Base<T>(T A); record Order([JsonProperty("x")] int B) : Base<int>(1), IComparable;',
            "A B",
        ),
        (SYSTEM + "class Order(int a) { public int B => a; }", "B"),
        (
            SYSTEM
            + "interface INamed { int A { get; } } struct Order : INamed { int INamed.A => 1; public int B { get; } }",
            "B",
        ),
        (
            SYSTEM
            + "class Page<T> { public int A { get; } } class Page { public int B { get; } } class Order : Page<int> {}",
            "A",
        ),
        (
            SYSTEM
            + '[DataContract] class Order { [DataMember(Name = "x")] public int A { get; } public int B { get; } }',
            "A B",
        ),
        (
            NEWTONSOFT + 'class Order { public int A; [JsonProperty("x")] int b; '
            '[JsonProperty(PropertyName = "y")] public int C { get; } [JsonIgnore] public int D; }',
            "A x y",
        ),
        (
            NEWTONSOFT
            + "[JsonObject(MemberSerialization.OptIn)] class Order { public int A; [JsonProperty] public int B; }",
            "B",
        ),
        (NEWTONSOFT + '[DataContract] class Order { [DataMember(Name = "x")] public int A; public int B; }', "x"),
        (
            NEWTONSOFT
            + "[JsonObject(NamingStrategyType = typeof(SnakeCaseNamingStrategy))] class Order { public int OrderID; }",
            "order_id",
        ),
        (
            NEWTONSOFT + 'class Base { [JsonProperty("x")] public virtual int A { get; } } '
            "class Order : Base { public override int A => 1; }",
            "x",
        ),
    ],
)
def test_serialized_names(check_type, source, names):
    assert check_type({"Order.cs": source}, names) == []


def test_partial_class_has_the_members_of_every_file(check_type):
    files = {f"{name}.cs": f"namespace Shop; partial class Order {{ public int {name} {{ get; }} }}" for name in "AB"}
    assert check_type(files, "A B") == []


def test_camel_case_is_that_of_the_serializer(check_type):
    assert (
        check_type({"Order.cs": "record Order(int OrderID, int IPAddress);"}, "orderID ipAddress", case="camel") == []
    )


def test_global_naming_policy_applies(check_type):
    setting = "var options = new JsonSerializerOptions { PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower };"
    assert check_type({"Order.cs": "record Order(int OrderId);", "Program.cs": setting}, "order_id") == []


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("class Order : Entity { public int id { get; } }", "not defined in the repository"),
        ("class Order : IEnumerable<int> { public int id { get; } }", "not defined in the repository"),
        ("[JsonConverter(typeof(Writer))] class Order { public int id { get; } }", "serializer"),
        ("class Order { public int id { get; } } class Writer : JsonConverter<Order> {}", "serializer"),
        ("class Order { public int id { get; } [JsonExtensionData] public Map Rest { get; } }", "undeclared names"),
    ],
)
def test_unknown_fields_are_unreadable(assert_unreadable, source, expected_message):
    assert_unreadable({"Order.cs": SYSTEM + source}, expected_message)


def test_camel_case_resolver_also_converts_explicit_names(check_type):
    source = NEWTONSOFT + 'class Order { public int OrderId; [JsonProperty("GiftNote")] public int Note; }'
    setting = "settings.ContractResolver = new CamelCasePropertyNamesContractResolver();"
    assert check_type({"Order.cs": source, "Program.cs": setting}, "orderId giftNote") == []
