"""Jackson's naming strategies, for properties and for enum members."""

import re
from collections.abc import Callable

from anchorgate.core.patterns import compile_lazily

SNAKE_BOUNDARY_PATTERN = compile_lazily(r"(?<=[^A-Z_])(?=[A-Z])")
KEBAB_BOUNDARY_PATTERN = compile_lazily(r"(?<=[^A-Z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][^A-Z])")


def to_snake_case(name: str) -> str:
    """A run of capitals is one word: `the_urlpath` for `theURLPath`."""
    return SNAKE_BOUNDARY_PATTERN.sub("_", name.removeprefix("_")).lower()


def to_kebab_case(name: str) -> str:
    """The last capital of a run starts a word: `the-url-path` for `theURLPath`."""
    return KEBAB_BOUNDARY_PATTERN.sub("-", name).lower()


STRATEGIES: dict[str, Callable[[str], str]] = {
    "": str,
    "propertynaming": str,
    "camelcase": str,
    "lowercamelcase": str,
    "uppercamelcase": lambda name: name[:1].upper() + name[1:],
    "snakecase": to_snake_case,
    "uppersnakecase": lambda name: to_snake_case(name).upper(),
    "lowercase": str.lower,
    "kebabcase": to_kebab_case,
    "lowerdotcase": lambda name: to_kebab_case(name).replace("-", "."),
}


def parse_strategy(text: str) -> Callable[[str], str] | None:
    """Return the conversion that `text` names, as a class or as a constant such as `SNAKE_CASE`."""
    name = re.split(r"[.$]", re.sub(r"(?:\.|::)class$|\.INSTANCE$", "", text))[-1]
    return STRATEGIES.get(name.removesuffix("Strategy").replace("_", "").lower())


def to_bean_name(member_name: str) -> str:
    """Return the name that an enum naming strategy converts: `onHold` for `ON_HOLD`, and `onhold` for `OnHold`."""
    first_word, *other_words = member_name.split("_")
    return first_word.lower() + "".join(map(str.capitalize, other_words))
