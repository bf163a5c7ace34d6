"""Bindings to Kotlin sources."""

import pytest

ENUM_SOURCE = """
    package com.example

    enum class Plain(val label: String) { OPEN("a"), ON_HOLD("b") }

    @Serializable
    enum class Kotlinx {
        @SerialName("a") X,
        @SerialName(value = "b") Y,
    }

    @JsonClass(generateAdapter = false)
    enum class Moshi { @Json(name = "a") X, `b` }

    enum class Jackson(val code: Int = 0, @get:JsonValue val value: String) { X(1, "a"), Y(value = "b") }

    enum class Method {
        A, B;

        @JsonValue
        fun json(): String = name.lowercase()
    }

    @Serializable(with = Custom::class)
    enum class Serialized { X, Y }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "com.example.Plain"}, ["OPEN", "ON_HOLD"]),
        ({"symbol": "Plain.label"}, ["a", "b"]),
        ({"symbol": "Kotlinx"}, ["a", "b"]),
        ({"symbol": "Moshi"}, ["a", "b"]),
        ({"symbol": "Jackson"}, ["a", "b"]),
        ({"symbol": "Method"}, ["a", "b"]),
        ({"symbol": "Jackson.code"}, [1, 0]),
    ],
    ids=str,
)
def test_enum_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.kt", ENUM_SOURCE, selector, expected_values)


def test_custom_serializer_is_unreadable(assert_binding_error):
    assert_binding_error("s.kt", ENUM_SOURCE, {"symbol": "Serialized"}, "custom serializer")


@pytest.mark.parametrize(
    "source",
    [
        '@Serializable enum class State { @SerialName("a") X, @SerialName("b") Y }',
        '@Suppress("unused")\nenum class State { a, b }\n',
        'enum class State(@JsonValue val v: String) { X("a"), Y("b"); fun f() = 1 }',
        'object State { const val A = "a"; const val B = "b" }',
        'class Order { companion object { val State = listOf("a", "b") } }',
    ],
)
def test_one_line_declarations(assert_binding_values, source):
    assert_binding_values("s.kt", source, {"symbol": "State"}, ["a", "b"])


COLLECTION_SOURCE = """
    object Names {
        const val A = "a"
        const val B = "b"
        val ALL = setOf(A, B)
    }
    class Order {
        companion object {
            val STATES: List<String> = listOf(Names.A) + "b"
        }
    }
    val MAP = mapOf("a" to 1, Pair("b", 2L))
    val LAZY by lazy { arrayOf(*Names.ALL.toTypedArray()) }
    val GETTER: List<String> get() = listOf("a", "b")
    val TEMPLATE = listOf("$prefix")
    val GROWN = mutableListOf("a")
    val ADDED = mutableSetOf("a")
    fun manage(action: String?) {
        GROWN += "b"
        ADDED.add("b")
        when (action?.lowercase()) {
            "c", "d" -> run()
            in Names.ALL -> run()
            null -> run()
            else -> run()
        }
        if (action == "e" || action !in listOf("f") || !setOf("g").contains(action!!)) run()
    }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Names"}, ["a", "b"]),
        ({"symbol": "Names.ALL"}, ["a", "b"]),
        ({"symbol": "Order.STATES"}, ["a", "b"]),
        ({"symbol": "MAP", "take": "keys"}, ["a", "b"]),
        ({"symbol": "LAZY"}, ["a", "b"]),
        ({"symbol": "GETTER"}, ["a", "b"]),
        ({"within": "manage", "tested": "action"}, ["a", "b", "c", "d", "e", "f", "g"]),
    ],
    ids=str,
)
def test_collection_and_compared_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.kt", COLLECTION_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "TEMPLATE"}, "computed"),
        ({"symbol": "GROWN"}, "modifies it"),
        ({"symbol": "ADDED"}, "modifies it"),
    ],
    ids=str,
)
def test_computed_and_mutated_collections_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.kt", COLLECTION_SOURCE, selector, expected_message)


SEALED_CLASS_SOURCE = """
    sealed class State {
        object Open : State()
        companion object {
            const val KEY = "state"
        }
    }
    val mapped = mutableListOf("a")
    val scoped = mutableListOf("a")
    fun fill() {
        others.mapTo(mapped) { it.name }
        with(scoped) { add("b") }
    }
"""


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "State"}, "is sealed"),
        ({"symbol": "mapped"}, "modifies it"),
        ({"symbol": "scoped"}, "modifies it"),
    ],
    ids=str,
)
def test_sealed_classes_and_populated_lists_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.kt", SEALED_CLASS_SOURCE, selector, expected_message)
