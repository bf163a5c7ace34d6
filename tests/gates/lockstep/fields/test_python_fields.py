import pytest

HEADER = """\
import abc, typing as t
import pydantic
from dataclasses import KW_ONLY, InitVar, asdict, dataclass, field
from typing import Annotated, ClassVar, Generic, Optional, TypeVar
from typing_extensions import TypedDict
from pydantic import AliasChoices, AliasGenerator, BaseModel, ConfigDict, Field, computed_field, model_serializer
from pydantic.alias_generators import to_camel, to_pascal, to_snake
T = TypeVar("T")
"""
MODEL = "class Order(BaseModel):\n    "
CAMEL_MODEL = MODEL + "model_config = ConfigDict(alias_generator=to_camel)\n    "
VERSION_1_MODEL = "class Order(pydantic.v1.BaseModel):\n    "

SERIALIZED_NAMES = [
    (MODEL + 'a: int = Field(1, serialization_alias="x"); b: int = Field(1, validation_alias="y")', "x b"),
    (MODEL + 'a: int = pydantic.Field(1, alias="x", serialization_alias="y"); b: int = Field(1, alias=None)', "y b"),
    (MODEL + 'a: t.ClassVar[int] = 1; b: "ClassVar[int]" = 1; _c: int = 1; d: int = 1', "d"),
    (MODEL + 'a: Annotated[int, Field(exclude=True)] = 1; b: int = Field(1, **{"alias": "x"})', "x"),
    (MODEL + 'a: Optional[Annotated[int, Field(alias="x")]] = 1', "a"),
    ('KEY = "x"\nId = Annotated[int, Field(alias=KEY)]\n' + MODEL + "a: Id = 1", "x"),
    (
        CAMEL_MODEL + "line_1a: int = 1; http_url: int = 1; v2_id: int = 1; userID: int = 1",
        "line1A httpUrl v2Id userID",
    ),
    (
        CAMEL_MODEL + 'a_b: int = Field(1, alias="x", alias_priority=1); c_d: int = Field(1, validation_alias="y")',
        "aB cD",
    ),
    (CAMEL_MODEL + "@computed_field\n    def net_total(self) -> int: return 1", "netTotal"),
    (MODEL + '@computed_field(alias="x")\n    @property\n    def total(self) -> int: return 1', "x"),
    ("class Order(BaseModel, alias_generator=to_snake):\n    HTTPCode2x: int = 1", "http_code_2x"),
    (MODEL + 'model_config = {"alias_generator": lambda name: name.upper()}\n    a: int = 1', "A"),
    (
        MODEL
        + "model_config = ConfigDict(alias_generator=AliasGenerator(validation_alias=to_camel))\n    a_b: int = 1",
        "a_b",
    ),
    (
        MODEL + "model_config = dict(alias_generator=AliasGenerator(to_camel, serialization_alias=to_pascal))\n"
        "    a_b: int = 1",
        "AB",
    ),
    ("SHARED = ConfigDict(alias_generator=to_camel)\n" + MODEL + "model_config = SHARED\n    a_b: int = 1", "aB"),
    (MODEL + "a_b: int = 1\n    class Config:\n        alias_generator = to_camel", "aB"),
    ("class Base(BaseModel):\n    a_b: int = 1\nclass Order(Base, alias_generator=to_camel): pass", "aB"),
    ('class Base(BaseModel):\n    a: int = Field(1, alias="x")\nclass Order(Base):\n    a: int = 2', "a"),
    ("class Page(BaseModel, Generic[T]):\n    a: int = 1\nclass Order(Page[int], abc.ABC):\n    b: int = 1", "a b"),
    ("class Mixin:\n    a: int = 1\nclass Order(Mixin, BaseModel):\n    b: int = 1", "a b"),
    (MODEL + "a: int = 1\n    def model_dump(self, **options): return super().model_dump(**options)", "a"),
    (
        VERSION_1_MODEL + 'a = 1; b: int = 1\n    class Config:\n        fields = {"a": "x", "b": {"exclude": True}}',
        "x",
    ),
    (
        "class Base:\n    a: int = 1\n@dataclass\nclass Order(Base):\n    _b: int = 1; _: KW_ONLY; c: InitVar[int] = 1",
        "_b",
    ),
    ('Order = TypedDict("Order", {"a-b": int, "c": int})', "a-b c"),
]


@pytest.mark.parametrize(("source", "names"), SERIALIZED_NAMES)
def test_serialized_names(check_type, source, names):
    assert check_type({"order.py": HEADER + source}, names) == []


def test_request_schema_uses_validation_names(check_type):
    fields = 'a: int = Field(validation_alias=AliasChoices("x", "y")); b: int = Field(exclude=True)'
    source = HEADER + MODEL + fields + "\n    @computed_field\n    def c(self) -> int: return 1"
    assert check_type({"order.py": source}, "x b", is_request=True) == []


def test_case_replaces_an_alias_generator_that_cannot_be_evaluated(check_type, assert_unreadable):
    files = {"order.py": HEADER + "import humps\nclass Order(BaseModel, alias_generator=humps.camelize):\n    a_b: int"}
    assert_unreadable(files, "alias generator")
    assert check_type(files, "aB", case="camel") == []


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("from acme import BaseModel as Base\nclass Order(Base):\n    id: int", "not defined in the repository"),
        (MODEL + "id: int\n    @model_serializer\n    def write(self): return {}", "serializer"),
        (MODEL + "id: int\n    def model_dump(self): return {}", "serializer"),
        (MODEL + "id: int = Field(alias=compute())", "compute()"),
        (MODEL + "id: int = Field(**load())", "load()"),
        (MODEL + "id: int\n    if DEBUG:\n        trace: str", "at run time"),
        ("def keyed(): return Field(alias='x')\n" + MODEL + "id: int = keyed()", "keyed()"),
        ("from acme import json\n@json\n@dataclass\nclass Order:\n    id: int", "decorator"),
        ("@dataclass\nclass Order:\n    id: int = field(metadata={'data_key': 'x'})", "serializer"),
        ("class Order:\n    id: int", "not a Pydantic model"),
        (MODEL + "id: int\n    other int:", "syntax error"),
    ],
)
def test_unknown_fields_are_unreadable(assert_unreadable, source, expected_message):
    assert_unreadable({"order.py": HEADER + source}, expected_message)
