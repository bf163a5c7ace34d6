"""Bindings to Python sources."""

import pytest

ENUM_SOURCE = '''
    class Text(str, enum.Enum):
        """Docstring."""
        _ignore_ = ["x"]
        A = "a"
        B: str = "b"
        ALIAS = A
        limit = nonmember(3)
        @property
        def label(self): return "no"
    class Auto(StrEnum):
        A = auto()
        B = enum.auto()
    class Counted(IntEnum):
        A = auto()
        B = 10
        C = 3
        D = auto()
        E = auto()
    class Hooked(Enum):
        def _generate_next_value_(name, *_): return pick(name)
        A = auto()
    class Order(models.Model):
        class Status(models.TextChoices):
            A = "a", _("First")
            B = "b"
        KINDS = [("a", _("First")), ("b", _("Second"))]
        GROUPED = [("Group", (("a", "First"),)), ("b", "Second")]
        status = models.CharField(choices=Status.choices)
        kind = models.CharField(max_length=1, choices=KINDS)
        def close(self, other):
            self.status = other.A = "b"
    class Plain:
        A = "a"
        B = "b"
        ALL = (A, B)
    class Inherits(Elsewhere):
        A = "a"
    class Conditional(Enum):
        A = "a"
        if DEBUG:
            B = "b"
    class Extended(Enum):
        A = "a"
    extend_enum(Extended, "B", "b")
    Functional = StrEnum("Functional", "A B")
    Paired = Enum("Paired", {"A": "a", "B": "b"})
    Numbered = Enum("Numbered", ["A", "B"])
    VALUES = [each.value for each in Auto]
    SOME = [each.value for each in Auto if each]
    PICKED = {Auto.A, Text.B.value}
'''


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Text"}, ["a", "b"]),
        ({"symbol": "Auto"}, ["a", "b"]),
        ({"symbol": "Order.Status"}, ["a", "b"]),
        ({"symbol": "Status"}, ["a", "b"]),
        ({"symbol": "Order.KINDS"}, ["a", "b"]),
        ({"symbol": "Order.status"}, ["a", "b"]),
        ({"symbol": "Order.kind"}, ["a", "b"]),
        ({"symbol": "GROUPED"}, ["a", "b"]),
        ({"symbol": "Plain"}, ["a", "b"]),
        ({"symbol": "Plain.ALL"}, ["a", "b"]),
        ({"symbol": "Functional"}, ["a", "b"]),
        ({"symbol": "Paired"}, ["a", "b"]),
        ({"symbol": "VALUES"}, ["a", "b"]),
        ({"symbol": "PICKED"}, ["a", "b"]),
        ({"symbol": "Counted"}, [1, 10, 3, 11, 12]),
        ({"symbol": "Numbered"}, [1, 2]),
        ({"symbol": "Hooked", "take": "names"}, ["A"]),
    ],
    ids=str,
)
def test_enum_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.py", ENUM_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "Hooked"}, "computes the member values"),
        ({"symbol": "Inherits"}, "outside package"),
        ({"symbol": "Conditional"}, "can define members"),
        ({"symbol": "Extended"}, "modifies it"),
        ({"symbol": "SOME"}, "computed"),
    ],
    ids=str,
)
def test_dynamic_enums_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.py", ENUM_SOURCE, selector, expected_message)


COLLECTION_SOURCE = """
    A: Final = "a"
    Plain = typing.Literal["a", "b"]
    Wider: TypeAlias = Union[Plain, Literal[-1]] | None
    type New = Literal["a"] | Literal["b"]
    Open = Literal["a"] | str
    ARGS = get_args(Plain)
    TUPLE = A, "b"
    SET = frozenset({*TUPLE, "c" "d"}) - {"a"}
    DICT = {**dict(a=1), "b": 2}
    KEYS = list(DICT) + ["c"]
    class Model(BaseModel):
        required: Literal["a", "b"]
        optional: Annotated[Optional[Literal["a", "b"]], Field()] = "a"
    class Service:
        def __init__(self): self.kinds = ["a", "b"]
    def search(order: Literal["a", "b"] = "a"):
        valid = ("a", "b")
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Plain"}, ["a", "b"]),
        ({"symbol": "New"}, ["a", "b"]),
        ({"symbol": "ARGS"}, ["a", "b"]),
        ({"symbol": "TUPLE"}, ["a", "b"]),
        ({"symbol": "Model.required"}, ["a", "b"]),
        ({"symbol": "Model.optional"}, ["a", "b"]),
        ({"symbol": "Service.kinds"}, ["a", "b"]),
        ({"symbol": "Wider"}, ["a", "b", -1]),
        ({"symbol": "SET"}, ["b", "cd"]),
        ({"symbol": "DICT", "take": "keys"}, ["a", "b"]),
        ({"symbol": "KEYS"}, ["a", "b", "c"]),
        ({"within": "search", "symbol": "order"}, ["a", "b"]),
        ({"within": "search", "symbol": "valid"}, ["a", "b"]),
    ],
    ids=str,
)
def test_literal_type_and_collection_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.py", COLLECTION_SOURCE, selector, expected_values)


def test_union_with_a_catch_all_has_its_listed_values(assert_binding_values):
    assert_binding_values("s.py", COLLECTION_SOURCE, {"symbol": "Open"}, ["a"])


MUTATION_SOURCE = """
    APPENDED = ["a"]
    def later(): APPENDED.append("b")
    GROWN = ("a",)
    GROWN += ("b",)
    KEYED = {"a": 1}
    KEYED["b"] = 2
    DELETED = {"a": 1}
    del DELETED["a"]
    SLICED = ["a"]
    SLICED[1:] = more
    ALIASED = ["a"]
    other = ALIASED
    other += ["b"]
    GLOBAL = ["a"]
    def reset():
        global GLOBAL
        GLOBAL = []
    try:
        TWICE = ["a"]
    except ImportError:
        TWICE = ["b"]
    HANDED = ["a"]
    def fill(items: list): items.append("b")
    fill(HANDED)
    READ = ["a", "b"]
    def shadow():
        READ = []
        READ.append("c")
    class Own:
        READ = ["c"]
    class Service:
        kinds = ["a"]
    service.kinds.append("b")
    FORMATTED = [f"{x}"]
"""


def test_mutating_a_shadowing_variable_has_no_effect(assert_binding_values):
    assert_binding_values("s.py", MUTATION_SOURCE, {"symbol": "READ"}, ["a", "b"])


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "Service.kinds"}, "modifies it"),
        ({"symbol": "HANDED"}, "modifies it"),
        ({"symbol": "APPENDED"}, "modifies it"),
        ({"symbol": "GROWN"}, "modifies it"),
        ({"symbol": "KEYED"}, "modifies it"),
        ({"symbol": "DELETED"}, "modifies it"),
        ({"symbol": "SLICED"}, "modifies it"),
        ({"symbol": "ALIASED"}, "modifies it"),
        ({"symbol": "GLOBAL"}, "more than once"),
        ({"symbol": "TWICE"}, "more than once"),
        ({"symbol": "FORMATTED"}, "computed"),
    ],
    ids=str,
)
def test_mutated_and_computed_collections_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.py", MUTATION_SOURCE, selector, expected_message)


COMPARISON_SOURCE = """
    class Kind(StrEnum):
        D = auto()
    TABLE = {"f": 1}
    def manage(action):
        if action is None or action.lower() not in ("a", "b") or action in TABLE: return
        match action:
            case "c" | Kind.D: pass
            case ("e" as chosen) if ready: pass
            case -1 | None: pass
            case other: pass
            case _: pass
        for action_name in action: pass
    def prefixed(action): return action.startswith("a")
    def ranged(level): return level == 1 or level > 3
    def compared(action, other): return action == other
"""


def test_compared_values(assert_binding_values):
    assert_binding_values(
        "s.py", COMPARISON_SOURCE, {"within": "manage", "tested": "action"}, ["a", "b", "c", "d", "e", "f", -1]
    )


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"within": "prefixed", "tested": "action"}, "pattern"),
        ({"within": "ranged", "tested": "level"}, "pattern"),
        ({"within": "compared", "tested": "action"}, "no initializer"),
    ],
    ids=str,
)
def test_inexact_comparisons_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.py", COMPARISON_SOURCE, selector, expected_message)


GENERATED_VALUE_SOURCE = """
    class Bits(Flag):
        A = auto()
        B = 4
        C = auto()
    class Lower(Enum):
        def _generate_next_value_(name, *rest): return name.lower()
    class Named(Lower):
        A = auto()
        OTHER = "b"
    class Counted(Enum):
        def _generate_next_value_(name, start, count, last): return count
        A = auto()
    A, B = "a", "b"
    Unpacked = (A, B)
    Grown = ["a", "b"]
    list.append(Grown, "c")
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Bits"}, [1, 4, 8]),
        ({"symbol": "Named"}, ["a", "b"]),
        ({"symbol": "Unpacked"}, ["a", "b"]),
    ],
    ids=str,
)
def test_flag_generated_and_unpacked_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.py", GENERATED_VALUE_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "Counted"}, "computes the member values"),
        ({"symbol": "Grown"}, "modifies it"),
    ],
    ids=str,
)
def test_count_based_generator_and_unbound_append_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.py", GENERATED_VALUE_SOURCE, selector, expected_message)
