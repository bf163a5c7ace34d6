"""Serializers on a field, on an interface or for all enums. In each case, S is declared with A and B."""

import pytest

SOURCES = {
    "java": {"S.java": "package p; enum S implements I { A, B }"},
    "kt": {"S.kt": "package p\nenum class S { A, B }\n"},
    "cs": {"S.cs": "namespace P; enum S { A, B }"},
    "rs": {"s.rs": "#[derive(Serialize)] enum S { A, B }"},
    "py": {"s.py": "class S(Enum):\n    A = 'A'\n    B = 'B'"},
}
GSON_FACTORY = "class F implements TypeAdapterFactory { Object create(Class t) { return t.isEnum() ? w : null; } }"
CSHARP_FACTORY = "class F : JsonConverterFactory { bool CanConvert(Type t) => t.IsEnum; }"
PYDANTIC_MODEL = "from s import S\nclass M(BaseModel):\n    a: S | None\n    b: date\n"
PYDANTIC_METHOD = "    @field_serializer('%s')\n    def write(self, v):\n        return %s\n"
CUSTOM_CASES = [
    ("java", "package p; class T { @JsonSerialize(using = W.class) S a; S b; }"),
    ("java", "package p; record T(@JsonAdapter(W.class) S a) {}"),
    ("java", "package p; class T { @JsonSerialize(contentUsing = W.class) List<S> getAll() { return all; } }"),
    ("java", "package p; @JsonSerialize(using = W.class) interface I {}"),
    ("java", "package p; interface I {} class W extends JsonSerializer<I> {}"),
    ("java", "@JsonComponent class W extends StdSerializer<Enum<?>> {}"),
    ("java", "class M { { module.addSerializer(Enum.class, w); } }"),
    ("java", GSON_FACTORY + "class M { { builder.registerTypeAdapterFactory(new F()); } }"),
    ("kt", "package p\nclass T(@Serializable(with = W::class) val a: S)\n"),
    ("kt", "package p\nclass T(val a: List<@Serializable(W::class) S>)\n"),
    ("cs", "namespace P; class T { [JsonConverter(typeof(W))] public S? S { get; set; } }"),
    ("cs", "namespace P; record T([property: JsonConverter(typeof(W))] S Value);"),
    ("cs", CSHARP_FACTORY + "class M { void Add() { options.Converters.Add(new F()); } }"),
    ("rs", '#[derive(Serialize)] struct T { #[serde(with = "m")] a: S, b: S }'),
    ("rs", '#[derive(Serialize)] struct T { #[serde_as(as = "DisplayFromStr")] a: S }'),
    ("py", PYDANTIC_MODEL + PYDANTIC_METHOD % ("a", "v.name")),
    ("py", PYDANTIC_MODEL + "    model_config = ConfigDict(json_encoders={S: write})"),
    ("py", "from s import S\nT = Annotated[S, PlainSerializer(write)]"),
]
UNRELATED_CASES = [
    ("java", "package p; class T { @JsonSerialize(using = W.class) Date a; @JsonDeserialize(using = R.class) S b; }"),
    ("java", "package p; class T { @JsonSerialize(using = W.class) Map<S, Date> a; }"),
    ("java", "package q; enum S { C } class T { @JsonSerialize(using = W.class) S a; }"),
    ("java", GSON_FACTORY),
    ("cs", "namespace Q; enum S { C } class T { [JsonConverter(typeof(W))] public S S { get; set; } }"),
    ("cs", CSHARP_FACTORY),
    ("rs", '#[derive(Deserialize)] struct T { #[serde(deserialize_with = "f")] a: S }'),
    ("rs", '#[derive(Serialize)] struct T { #[serde(with = "serde_with::rust::double_option")] a: Option<Option<S>> }'),
    ("py", PYDANTIC_MODEL + PYDANTIC_METHOD % ("a", "v.value if v else None")),
    ("py", PYDANTIC_MODEL + PYDANTIC_METHOD % ("b", "v.isoformat()")),
]


@pytest.mark.parametrize(("suffix", "code"), CUSTOM_CASES)
def test_serializer_in_another_file_is_a_finding(check_files, suffix, code):
    [finding] = check_files({**SOURCES[suffix], f"I.{suffix}": code}, "S", ["A", "B"])
    assert f"custom serializer, which determines the values (I.{suffix}:" in finding["message"]


@pytest.mark.parametrize(("suffix", "code"), UNRELATED_CASES)
def test_unrelated_serializer_passes(check_files, suffix, code):
    assert check_files({**SOURCES[suffix], f"I.{suffix}": code}, "S", ["A", "B"]) == []


def test_numeric_shape_on_a_field_sends_ordinals(check_files):
    files = {**SOURCES["java"], "T.java": "package p; class T { @JsonFormat(shape = Shape.NUMBER) S a; }"}
    assert check_files(files, "S", [0, 1]) == []


def test_converter_on_a_property_selects_the_rename_attribute(check_files):
    files = {
        "S.cs": 'enum S { [EnumMember(Value = "a")] A }',
        "T.cs": "class T { [JsonConverter(typeof(JsonStringEnumConverter))] public S S { get; set; } }",
    }
    assert check_files(files, "S", ["A"]) == []


def test_pydantic_core_schema_with_serialization_is_a_finding(check_files):
    hook = "\n    def __get_pydantic_core_schema__(cls, t, h):\n        return any_schema(serialization=write)"
    [finding] = check_files({"s.py": SOURCES["py"]["s.py"] + hook}, "S", ["A", "B"])
    assert "custom serializer" in finding["message"]
