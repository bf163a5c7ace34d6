"""Converts names between naming conventions."""

from collections.abc import Callable

from anchorgate.core.patterns import compile_lazily

# Matches a word in a string of character classes: `A` for upper case, `a` for any other letter and `0` for a digit.
WORD_PATTERN = compile_lazily(r"A?0*a[a0]*|[A0]+?(?=Aa)|[A0]+")


def split_words(text: str) -> list[str]:
    """Return the words of the identifier `text`: `HTTP` and `Error2` for `HTTPError2`."""
    character_classes = "".join(map(_classify_character, text))
    return [text[match.start() : match.end()] for match in WORD_PATTERN.finditer(character_classes)]


def _classify_character(character: str) -> str:
    if character.isupper():
        return "A"
    if character.isdigit():
        return "0"
    if character.isalpha():
        return "a"
    return " "


def _to_camel_case(text: str) -> str:
    words = split_words(text)
    if not words:
        return ""
    return words[0].lower() + "".join(word.capitalize() for word in words[1:])


# Keyed by the values of a binding's `case`.
CASE_CONVERTERS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "snake": lambda text: "_".join(split_words(text)).lower(),
    "screaming-snake": lambda text: "_".join(split_words(text)).upper(),
    "kebab": lambda text: "-".join(split_words(text)).lower(),
    "screaming-kebab": lambda text: "-".join(split_words(text)).upper(),
    "camel": _to_camel_case,
    "pascal": lambda text: "".join(word.capitalize() for word in split_words(text)),
}


def convert_case(value: object, case: str | None) -> object:
    """Return `value` in the naming convention `case`. It is unchanged if it is not a string or `case` is None."""
    if case and isinstance(value, str):
        return CASE_CONVERTERS[case](value)
    return value
