"""The naming policies and converters of System.Text.Json and Newtonsoft.Json."""

from collections.abc import Callable
from itertools import takewhile

from tree_sitter import Node

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.evaluator.text_search import TextSearch, find_type_hits

NAMING_POLICY_PATTERN = compile_lazily(r"(?P<style>Camel|Snake|Kebab)Case(?P<upper>Upper)?")
# The two libraries differ only for a capital between a capital and a digit: `sha256` and `sh_a256`.
SYSTEM_WORD_BOUNDARY = compile_lazily(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
NEWTONSOFT_WORD_BOUNDARY = compile_lazily(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z\d])")
CONVERTER_SEARCH = TextSearch((".cs",), (b"JsonConverter",), rb":\s*(?:\w+\.)*JsonConverter\s*<\s*(?:\w+\.)*(\w+)")


def get_naming_policy(text: str, *, is_newtonsoft: bool) -> Callable[[str], str]:
    """Return the conversion of the policy that the code `text` names, such as `JsonNamingPolicy.SnakeCaseLower`."""
    match = NAMING_POLICY_PATTERN.search(text)
    if match is None:
        return str
    if match["style"] == "Camel":
        return to_camel_case
    separator = "_" if match["style"] == "Snake" else "-"
    word_boundary = NEWTONSOFT_WORD_BOUNDARY if is_newtonsoft else SYSTEM_WORD_BOUNDARY
    convert_case = str.upper if match["upper"] else str.lower
    return lambda name: convert_case(word_boundary.sub(separator, name))


def to_camel_case(name: str) -> str:
    """Lowercase the leading capitals, except the last of several if anything follows: `ioError`, `shA256`, `id`."""
    capital_count = len(list(takewhile(str.isupper, name)))
    if 1 < capital_count < len(name):
        capital_count -= 1
    return name[:capital_count].lower() + name[capital_count:]


def find_converter_class(evaluator: ConstantEvaluator, declaration: Node) -> Node | None:
    """Return the `T` of a subclass of `JsonConverter<T>`, in any file, where `T` is the type `declaration`."""
    hits = find_type_hits(evaluator, CONVERTER_SEARCH, select_first(declaration, "name") or declaration)
    return next((hit.name for hit in hits), None)
