import pytest

JACKSON = "import com.fasterxml.jackson.annotation.*; import com.fasterxml.jackson.databind.annotation.*;\n"
JACKSON += "import com.fasterxml.jackson.databind.*;\n"
GSON = "import com.google.gson.annotations.*;\n"
LOMBOK = "import lombok.*;\n"
KOTLINX = "import kotlinx.serialization.*\n"
KOTLIN_JACKSON = "import com.fasterxml.jackson.annotation.*\n"
NAMES = "{ public int theURLPath, line2, aB, _x; }"

JACKSON_NAMES = [
    (
        "class Order { public int getURL() { return 1; } public int getXCoord() { return 1; } int getA() "
        "{ return 1; } }",
        "url xcoord",
    ),
    ("class Order { public Boolean isA() { return true; } public int isB() { return 1; } public void getC() {} }", "a"),
    ("class Order { public transient int a; private transient int b; public int getB() { return 1; } }", "b"),
    (
        "class Order { @JsonIgnore private int a; public int getA() { return 1; } @JsonIgnore(false) public int b; }",
        "b",
    ),
    ("class Order { @JsonIgnore private int a; @JsonProperty public int getA() { return 1; } }", "a"),
    ("class Order { @JsonProperty private int a; @JsonIgnore public int getA() { return 1; } public int b; }", "a b"),
    ("class Order { public int getA() { return 1; } @JsonIgnore public void setA(int a) {} public int b; }", "b"),
    ('class Order { public int getA() { return 1; } @JsonProperty("x") public void setA(int a) {} }', "x"),
    (
        'class Order { @JsonProperty("") int a; @JsonGetter("x") int b() { return 1; } @JsonProperty int c() '
        "{ return 1; } }",
        "a x c",
    ),
    (
        "class Order { @JsonProperty(access = JsonProperty.Access.WRITE_ONLY) int a; @JsonView(Order.class) int b; }",
        "b",
    ),
    ('class Order { @JsonProperty("isA") boolean isA; public boolean isA() { return true; } }', "isA a"),
    ('class Order { Order() {} @JsonCreator Order(@JsonProperty("x") int a) {} public int getA() { return 1; } }', "a"),
    ('@JsonIgnoreProperties({"a", "x"}) class Order { public int a, c; @JsonProperty("x") int b; }', "c"),
    ('@JsonIgnoreProperties(value = "a", allowGetters = true) class Order { public int a; }', "a"),
    (
        '@JsonIgnoreProperties("a") class Base { public int a; } @JsonIgnoreProperties(ignoreUnknown = true) '
        "class Order extends Base { public int b; }",
        "a b",
    ),
    ('@JsonIncludeProperties("a") class Order { public int a, b; }', "a"),
    (
        "@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY, getterVisibility = "
        "JsonAutoDetect.Visibility.NONE) class Order { private int a; public int getB() { return 1; } "
        "public boolean isC() { return true; } }",
        "a c",
    ),
    (f"@JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class) class Order {NAMES}", "the_urlpath line2 a_b x"),
    (
        "@JsonNaming(PropertyNamingStrategies.KebabCaseStrategy.class) "
        "class Order { public int theURLPath, line2, aB; }",
        "the-url-path line2 a-b",
    ),
    (
        "@JsonNaming(PropertyNamingStrategies.UpperCamelCaseStrategy.class) class Base { public int a; } "
        "class Order extends Base { @JsonProperty int b; }",
        "A B",
    ),
    (
        'class Part { public int a; } class Order { @JsonUnwrapped(prefix = "p_") public Part part = new Part(); }',
        "p_a",
    ),
    (
        '@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind") interface Base { @JsonProperty("x") '
        "int getA(); default int getB() { return 1; } } class Order implements Base { public int getA() "
        "{ return 1; } }",
        "kind x b",
    ),
    ("record Order(int a, boolean isB) { public int getC() { return 1; } public int d() { return 1; } }", "a isB c"),
    (
        'record Order(int a, int b) { @JsonProperty("x") public int a() { return 1; } @JsonIgnore public int b() '
        "{ return 1; } }",
        "x",
    ),
    (
        'class Base<T> { public T a; } class Order extends Base<String> { static final String KEY = "x"; '
        "@JsonProperty(KEY) int b; }",
        "a x",
    ),
]


@pytest.mark.parametrize(("source", "names"), JACKSON_NAMES)
def test_jackson_names(check_type, source, names):
    assert check_type({"Order.java": JACKSON + source}, names) == []


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (LOMBOK + "@Value class Order { int aB; Boolean isC; boolean issued; transient int d; }", "ab isC issued d"),
        (LOMBOK + "@Getter class Order { @Getter(AccessLevel.NONE) int a; int b; static int c; }", "b"),
        (LOMBOK + "@Setter class Order { int a; @Getter int b; }", "b"),
        (LOMBOK + JACKSON + "@Data @Accessors(fluent = true) class Order { int a; @JsonProperty int b; }", "b"),
        (
            GSON + 'class Base { private int a; } class Order extends Base { @SerializedName(value = "x", alternate = '
            '"y") int b; transient int c; static int d; public int getE() { return 1; } }',
            "a x",
        ),
        ('import com.squareup.moshi.Json; class Order { @Json(name = "x") int a; @Json(ignore = true) int b; }', "x"),
    ],
)
def test_other_java_libraries(check_type, source, names):
    assert check_type({"Order.java": source}, names) == []


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (
            KOTLINX + "@Serializable\nclass Order(private val a: Int, b: Int) {\n val c = b\n val d by lazy { 1 }\n"
            " lateinit var e: String\n}",
            "a c e",
        ),
        (
            KOTLINX
            + "@Serializable\nsealed class Base {\n val a = 1\n}\n@Serializable\nclass Order(val b: Int) : Base()",
            "a b",
        ),
        (KOTLINX + "open class Base(val a: Int = 1)\n@Serializable\nclass Order(val b: Int) : Base(), Parcelable", "b"),
        (
            KOTLIN_JACKSON
            + 'data class Order(@JsonProperty("x") val a: Int, @get:JsonIgnore val b: Int, private val c: Int, val '
            "isD: Boolean) {\n val e get() = 1\n}",
            "x isD e",
        ),
        (
            KOTLIN_JACKSON
            + 'class Order(@field:JsonProperty("x") val a: Int) {\n fun getB(): Int = 1\n fun c() = 1\n}',
            "x b",
        ),
        (
            'import com.google.gson.annotations.SerializedName\ndata class Order(@SerializedName("x") '
            "val a: Int, private val `in`: Int)",
            "x in",
        ),
        ("data class Order(val a: Int, var b: List<String>? = null)", "a b"),
    ],
)
def test_kotlin_names(check_type, source, names):
    assert check_type({"Order.kt": source + "\n"}, names) == []


@pytest.mark.parametrize(
    ("path", "setting"),
    [
        (
            "Setup.java",
            "class Setup { void run() { mapper.setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE); } }",
        ),
        ("application.yml", "spring:\n  jackson:\n    property-naming-strategy: SNAKE_CASE\n"),
    ],
)
def test_global_strategy_applies_unless_case_is_set(check_type, path, setting):
    files = {"Order.java": "record Order(int orderId) {}", path: setting}
    assert check_type(files, "order_id") == []
    assert path in [location["path"] for location in check_type(files, "orderId")[0]["related"]]
    assert check_type(files, "orderId", case="camel") == []


def test_strategy_of_another_module_is_ambiguous(assert_unreadable):
    files = {
        "model/src/Order.java": "record Order(int orderId) {}",
        "export/src/Setup.java": "class Setup { Object m = create().setPropertyNamingStrategy(KEBAB_CASE); }",
        "server/src/Setup.java": JACKSON + "class Setup { Object m = new ObjectMapper(); }",
    }
    assert_unreadable(files, "ambiguous naming policy")


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("class Order extends org.acme.Base { public int id; }", "not defined in the repository"),
        ("class Order implements org.acme.Named { public int id; }", "not defined in the repository"),
        ("class Order { public int id; @JsonValue int write() { return 1; } }", "serializer"),
        ("class Order { public int id; @JsonAnyGetter Map<String, String> getRest() { return null; } }", "undeclared"),
        ("@JsonFormat(shape = JsonFormat.Shape.ARRAY) class Order { public int id; }", "changes the properties"),
        ("@JsonNaming(Custom.class) class Order { public int id; }", "naming strategy"),
        ("class Order { public int id; } class Writer extends StdSerializer<Order> {}", "serializer"),
        ("enum Order { id }", "named fields"),
    ],
)
def test_unknown_fields_are_unreadable(assert_unreadable, source, expected_message):
    assert_unreadable({"Order.java": JACKSON + source}, expected_message)


def test_mapper_visibility_matters_only_for_an_unannotated_field_without_a_getter(check_type, assert_unreadable):
    setup = {"Setup.java": "class Setup { void run() { mapper.setVisibility(PropertyAccessor.FIELD, ANY); } }"}
    assert check_type({"Order.java": "record Order(int id) {}"} | setup, "id") == []
    assert_unreadable({"Order.java": "class Order { private int id; }"} | setup, "Setup.java:1")


def test_kotlinx_strategy_also_converts_explicit_names(check_type):
    source = KOTLINX + '@Serializable\nclass Order(val orderId: Int, @SerialName("giftNote") val note: Int)\n'
    setting = "val json = Json { namingStrategy = JsonNamingStrategy.SnakeCase }\n"
    assert check_type({"Order.kt": source, "Setup.kt": setting}, "order_id gift_note") == []


def test_gson_builder_settings_apply(check_type):
    source = GSON + "class Order { @Expose int orderId; @Expose(serialize = false) int a; int b; }"
    calls = "excludeFieldsWithoutExposeAnnotation().setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_DASHES)"
    setting = f"class Setup {{ Object builder = new GsonBuilder().{calls}; }}"
    assert check_type({"Order.java": source, "Setup.java": setting}, "order-id") == []
