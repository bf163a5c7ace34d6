"""What each serializer writes. In each case, the symbol S of the first file is bound."""

import pytest

GO_ENUM = "package p\ntype S int\nconst (\n\tOpen S = iota\n\tHeld\n)\n"
GO_STRING = (
    'func (s S) String() string {\nswitch s {\ncase Open: return "open"\ncase Held: return "held"\n}\n'
    'return fmt.Sprintf("S(%d)", s)\n}\n'
)
RUST_ENUM = "#[derive(Debug)]\nenum S { Open, Held }\n"
RUST_DISPLAY = (
    "impl fmt::Display for S { fn fmt(&self, f: &mut Formatter) -> fmt::Result {"
    'match *self { S::Open => write!(f, "open"), Self::Held => f.write_str("held") } } }\n'
)
RUST_AS_STR = 'impl S { fn as_str(&self) -> &str { match self { S::Open => "open", _ => "held" } } }\n'
JAVA_ENUM = "package p; public enum S { OPEN, HELD }"
JAVA_TO_STRING = 'public String toString() { switch (this) { case OPEN: return "open"; default: return "held"; } }'
LOWERCASE_MAPPER = "class M { Object m = builder().configure(EnumFeature.WRITE_ENUMS_TO_LOWERCASE, true); }"
CSHARP_ENUM = 'enum S { [EnumMember(Value = "x")] OnHold, SHA256 }'
CSHARP_OPTIONS = "class M { void F() { options.Converters.Add(%s); } }"
GO_TABLE = 'var names = map[S]string{Open: "open", Held: "held"}\n'
GO_MARSHALER_BODIES = {
    "lookup-in-condition": "if n, ok := names[s]; ok { return json.Marshal(n) }\nreturn json.Marshal(int(s))",
    "assigning-switch": 'var v string\nswitch s {case Open: v = "open"; default: v = "held"}\nreturn json.Marshal(v)',
    "buffer": 'b := bytes.NewBufferString(`"`)\nb.WriteString(names[s] + `"`)\nreturn b.Bytes(), nil',
    "forwarded-error": "if s == Held {\nb, err := json.Marshal(`held`)\nreturn b, err\n}\nreturn json.Marshal(`open`)",
    "nil-guard": 'if s == nil { return []byte("null"), nil }\nreturn json.Marshal(names[s])',
    "checked-error": "b, err := json.Marshal(names[s])\nif err != nil { return nil, err }\nreturn b, nil",
    "shadowed-variable": "v := names[s]\nif s == Held { v := `x` }\nreturn json.Marshal(v)",
}
OPEN_HELD = ["open", "held"]


def create_rust_serializer(body):
    return f"impl Serialize for S {{ fn serialize<T>(&self, s: T) -> Result<T::Ok, T::Error> {{ {body} }} }}\n"


def create_go_marshaler(body, name="MarshalJSON"):
    return f"func (s S) {name}() ([]byte, error) {{\n{body}\n}}\n"


READABLE_CASES = {
    **{
        f"go-{name}": ({"s.go": GO_ENUM + GO_TABLE + create_go_marshaler(body)}, OPEN_HELD)
        for name, body in GO_MARSHALER_BODIES.items()
    },
    "go-stringer": (
        {
            "s.go": GO_ENUM + create_go_marshaler("return []byte(s.String()), nil", "MarshalText"),
            "s_string.go": 'package p\nconst name = "openheld"\nvar index = [...]uint8{0, 4, 8}\n'
            'func (i S) String() string {\nif i < 0 || i >= S(len(index)-1) { return "?" }\n'
            "return name[index[i]:index[i+1]]\n}",
        },
        OPEN_HELD,
    ),
    "rust-into-string": (
        {
            "s.rs": '#[derive(Serialize)] #[serde(into = "String")]\n'
            + RUST_ENUM
            + RUST_AS_STR
            + "impl From<S> for String { fn from(v: S) -> String { v.as_str().into() } }"
        },
        OPEN_HELD,
    ),
    "python-new": (
        {
            "s.py": "class S(str, Enum):\n    A = 'OPEN', 1\n    B = 'HELD', 2\n    def __new__(cls, code, rank):\n"
            "        member = str.__new__(cls, code)\n        member._value_ = code.lower()\n        return member"
        },
        OPEN_HELD,
    ),
    **{
        f"jackson-naming-{strategy}": (
            {"S.java": f'@EnumNaming({strategy}Strategy.class) enum S {{ ON_HOLD, OnTime, @JsonProperty("X") A }}'},
            [expected_name, "ontime", "X"],
        )
        for strategy, expected_name in (("CamelCase", "onHold"), ("KebabCase", "on-hold"), ("LowerCase", "onhold"))
    },
    "jackson-mapper-naming": (
        {"S.java": JAVA_ENUM, "M.java": "class M { { b.enumNamingStrategy(EnumNamingStrategies.SNAKE_CASE); } }"},
        OPEN_HELD,
    ),
    "go-string-method": (
        {"s.go": GO_ENUM + create_go_marshaler("return json.Marshal(s.String())"), "t.go": "package p\n" + GO_STRING},
        OPEN_HELD,
    ),
    "go-keyed-array": (
        {
            "s.go": GO_ENUM
            + 'var names = [...]string{Held: "held", Open: "open"}\n'
            + create_go_marshaler("return []byte(strings.ToUpper(names[s])), nil", "MarshalText")
        },
        ["OPEN", "HELD"],
    ),
    "go-checked-lookup": (
        {
            "s.go": GO_ENUM
            + 'var names = map[S]string{Open: "open", Held: "held"}\n'
            + create_go_marshaler('n, ok := names[s]\nif !ok { return nil, errBad }\nreturn []byte(`"` + n + `"`), nil')
        },
        OPEN_HELD,
    ),
    "go-sprintf": (
        {"s.go": GO_ENUM + GO_STRING + create_go_marshaler('return []byte(fmt.Sprintf("%q", s)), nil')},
        OPEN_HELD,
    ),
    "go-text-is-quoted": (
        {"s.go": GO_ENUM + create_go_marshaler("return []byte(strconv.Itoa(int(s))), nil", "MarshalText")},
        ["0", "1"],
    ),
    "go-typed-variable": (
        {"s.go": 'package p\ntype S string\nconst A S = "open"\nvar B S = "held"\nvar current S\nvar _ S = "x"'},
        OPEN_HELD,
    ),
    "rust-serialize-display": ({"s.rs": "#[derive(SerializeDisplay)]\n" + RUST_ENUM + RUST_DISPLAY}, OPEN_HELD),
    "rust-to-string": (
        {"s.rs": RUST_ENUM + RUST_DISPLAY + create_rust_serializer("self.to_string().serialize(s)")},
        OPEN_HELD,
    ),
    "rust-method": (
        {"s.rs": RUST_ENUM + RUST_AS_STR + create_rust_serializer("s.serialize_str(self.as_str())")},
        OPEN_HELD,
    ),
    "rust-other-file": (
        {
            "src/s.rs": RUST_ENUM,
            "src/lib.rs": "mod s; use s::S;\n"
            + create_rust_serializer('s.serialize_str(&format!("{self:?}").to_lowercase())'),
        },
        OPEN_HELD,
    ),
    "rust-decoder": (
        {
            "s.rs": "#[derive(DeserializeFromStr)]\n" + RUST_ENUM + "impl FromStr for S { fn from_str(t: &str) -> R {"
            'match t { "open" | "opened" => Ok(S::Open), "held" => Ok(S::Held), _ => Err(()) } } }'
        },
        OPEN_HELD,
    ),
    "rust-untagged-catch-all": (
        {"s.rs": "#[derive(Serialize)] enum S { Open, #[serde(untagged)] Other(String) }"},
        ["Open"],
    ),
    "rust-accepted-catch-all": ({"s.rs": "#[derive(Deserialize)] enum S { Open, #[serde(other)] Other }"}, ["Open"]),
    "strum": (
        {
            "s.rs": '#[derive(strum::Display)] #[strum(prefix = "p-", serialize_all = "title_case")] enum S { OnHold,'
            '#[strum(serialize = "long", serialize = "l")] B, #[strum(disabled)] C, #[strum(default)] D(String) }'
        },
        ["p-On Hold", "p-long"],
    ),
    "jackson-lowercase-mapper": (
        {"S.java": 'enum S { OPEN, @JsonProperty("Held") HELD }', "M.java": LOWERCASE_MAPPER},
        ["open", "Held"],
    ),
    "jackson-mapper-in-test": ({"S.java": JAVA_ENUM, "src/test/M.java": LOWERCASE_MAPPER}, ["OPEN", "HELD"]),
    "jackson-disabled-feature": (
        {"S.java": JAVA_ENUM, "M.java": LOWERCASE_MAPPER.replace("true", "false")},
        ["OPEN", "HELD"],
    ),
    "jackson-to-string-mapper": (
        {
            "S.java": f"enum S {{ OPEN, HELD; {JAVA_TO_STRING} }}",
            "M.kt": "val m = mapper.enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)",
        },
        OPEN_HELD,
    ),
    "jackson-spring-property": (
        {
            "S.java": f"enum S {{ OPEN, HELD; {JAVA_TO_STRING} }}",
            "application.yml": "spring:\n  jackson:\n    serialization:\n      write-enums-using-to-string: true",
        },
        OPEN_HELD,
    ),
    "jackson-3-default": (
        {
            "S.java": f"enum S {{ OPEN, HELD; {JAVA_TO_STRING} }}",
            "M.java": "import tools.jackson.databind.ObjectMapper;",
        },
        OPEN_HELD,
    ),
    "jackson-2-default": ({"S.java": f"enum S {{ OPEN, HELD; {JAVA_TO_STRING} }}"}, ["OPEN", "HELD"]),
    "jackson-serializer-overrides-rename": (
        {"S.java": '@JsonSerialize(using = ToStringSerializer.class) enum S { @JsonProperty("open") OPEN }'},
        ["OPEN"],
    ),
    "jackson-array-shape": ({"S.java": "@JsonFormat(shape = Shape.ARRAY) enum S { A, B }"}, [0, 1]),
    "jackson-interface-in-other-file": (
        {
            "S.java": 'package p; enum S implements I { A("open"), B("held"); final String code;'
            "S(String c) { this.code = c; } public String getCode() { return code; } }",
            "I.java": "package p; interface I extends J {}",
            "J.java": "package p; interface J { @JsonValue String getCode(); }",
        },
        OPEN_HELD,
    ),
    "jackson-serializer-of-other-type": (
        {
            "p/S.java": JAVA_ENUM,
            "q/S.java": "package q; enum S { X }",
            "q/W.java": "package q; class W extends JsonSerializer<S> {}",
        },
        ["OPEN", "HELD"],
    ),
    "kotlin-when": (
        {"S.kt": 'enum class S { A, B;\n@JsonValue fun f() = when (this) {\nA -> "open"\nelse -> "held"\n}\n}'},
        OPEN_HELD,
    ),
    "kotlinx-ignores-jackson-mapper": (
        {"S.kt": "@Serializable\nenum class S { OPEN, HELD }\n", "M.java": LOWERCASE_MAPPER},
        ["OPEN", "HELD"],
    ),
    "gson-empty-name": ({"S.java": 'enum S { @SerializedName("") NONE }'}, [""]),
    "system-text-json": (
        {"S.cs": "[JsonConverter(typeof(JsonStringEnumConverter))]" + CSHARP_ENUM},
        ["OnHold", "SHA256"],
    ),
    "system-text-json-options": (
        {"S.cs": CSHARP_ENUM, "M.cs": CSHARP_OPTIONS % "new JsonStringEnumConverter(JsonNamingPolicy.SnakeCaseLower)"},
        ["on_hold", "sha256"],
    ),
    "newtonsoft-settings": (
        {"S.cs": CSHARP_ENUM, "M.cs": CSHARP_OPTIONS % "new StringEnumConverter(new CamelCaseNamingStrategy())"},
        ["x", "shA256"],
    ),
    "python-str-mixin": ({"s.py": "class S(str, Enum):\n    A = 1"}, ["1"]),
    "python-ignore": ({"s.py": "class S(Enum):\n    _ignore_ = 'T U'\n    T = 1\n    A = 2"}, [2]),
    "python-imported-base": (
        {
            "s.py": "from b import Base\nclass S(Base):\n    OPEN = auto()",
            "b.py": "class Base(str, Enum):\n    def _generate_next_value_(name, *_):\n        return name.lower()",
        },
        ["open"],
    ),
    "rails-keyword-labels": ({"s.rb": "class T\n  enum :S, default: 0, held: 1\nend"}, ["default", "held"]),
    "swift-raw-value-switch": (
        {
            "s.swift": "enum S: RawRepresentable {\ncase a, b\ncase other(String)\nvar rawValue: String {\n"
            'switch self {\ncase .a: return "open"\ncase .b: return "held"\ncase .other(let t): return t\n}\n}\n}'
        },
        OPEN_HELD,
    ),
}
CUSTOM_CASES = {
    "go-unknown-condition": {
        "s.go": GO_ENUM + create_go_marshaler("if legacy() { return json.Marshal(9) }\nreturn json.Marshal(int(s))")
    },
    "go-reassigned-receiver": {"s.go": GO_ENUM + create_go_marshaler("s++\nreturn json.Marshal(int(s))")},
    "go-fallthrough": {
        "s.go": GO_ENUM
        + create_go_marshaler(
            'v := ""\nswitch s {\ncase Open: v = "a"\nfallthrough\ndefault: v = "b"\n}\nreturn json.Marshal(v)'
        )
    },
    "rust-guard": {
        "s.rs": RUST_ENUM + create_rust_serializer('s.serialize_str(match self { S::Open if x() => "a", _ => "b" })')
    },
    "rust-two-writes": {
        "s.rs": "#[derive(SerializeDisplay)]\n" + RUST_ENUM + RUST_DISPLAY.replace("match", 'f.write_str("p")?; match')
    },
    "rust-macro": {"s.rs": RUST_ENUM + "impl_serde!(S);"},
    "rust-variant-function": {"s.rs": '#[derive(Serialize)] enum S { #[serde(serialize_with = "f")] Open }'},
    "rust-field-function": {
        "s.rs": "#[derive(Serialize)] enum S { Open }\n"
        '#[derive(Serialize)] struct T { #[serde(serialize_with = "f")] pub a: Option<S> }'
    },
    "jackson-custom-naming": {"S.java": "@EnumNaming(Reversed.class) enum S { A }"},
    "jackson-module": {"S.java": JAVA_ENUM, "M.java": "package p; class M { { m.addSerializer(S.class, w); } }"},
    "jackson-object-shape": {"S.java": '@JsonFormat(shape = Shape.OBJECT) enum S { @JsonProperty("a") A }'},
    "gson-adapter": {"S.java": JAVA_ENUM, "W.java": "import p.S; class W extends TypeAdapter<S> {}"},
    "kotlinx-serializer": {"S.kt": "enum class S { A, B }", "W.kt": "object W : KSerializer<S> {\n}"},
    "kotlinx-annotation": {"S.kt": '@Serializable(with = W::class)\nenum class S { @SerialName("a") A, B }\n'},
    "csharp-converter": {"S.cs": CSHARP_ENUM, "W.cs": "class W : JsonConverter<S> {}"},
    "rails-reader": {"s.rb": "class T\n  enum S: [:a]\n  def S\n    super.upcase\n  end\nend"},
    "swift-extension": {
        "s.swift": "enum S: String { case a }",
        "t.swift": "extension S {\nfunc encode(to e: Encoder) throws { try label.encode(to: e) }\n}",
    },
}


@pytest.mark.parametrize("name", READABLE_CASES)
def test_serialized_values(check_files, name):
    files, expected_values = READABLE_CASES[name]
    assert check_files(files, "S", expected_values) == []


@pytest.mark.parametrize("name", CUSTOM_CASES)
def test_custom_serializer_is_a_finding(check_files, name):
    [finding] = check_files(CUSTOM_CASES[name], "S", ["a"])
    assert "custom serializer" in finding["message"]


def test_drift_shows_the_mapper_setting(check_files):
    findings = check_files({"S.java": JAVA_ENUM, "M.java": LOWERCASE_MAPPER}, "S", ["OPEN", "held"])
    assert [finding["related"][-1]["path"] for finding in findings] == ["M.java", "M.java"]


def test_python_initializer_that_sets_the_value_is_a_finding(check_files):
    source = "class S(Enum):\n    A = 'a'\n    def __init__(self, v):\n        self._value_ = translate(v)"
    [finding] = check_files({"s.py": source}, "S", ["a"])
    assert finding["rule"] == "unreadable-values"
