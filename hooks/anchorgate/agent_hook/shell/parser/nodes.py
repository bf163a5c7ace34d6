"""The syntax tree of a shell script, limited to the nodes that affect a command's arguments and input."""

from typing import NamedTuple


class Text(NamedTuple):
    text: str
    is_quoted: bool = True


class Variable(NamedTuple):
    name: str
    is_quoted: bool
    expands_all_items: bool = False
    default: "Word | None" = None


class Substitution(NamedTuple):
    """A command substitution (`$(…)` or backticks) or, if `is_file`, a process substitution (`<(…)`)."""

    script: "Script"
    is_quoted: bool
    is_file: bool = False


class OpaqueExpansion(NamedTuple):
    """An expansion that is not evaluated, such as arithmetic. Its nested `substitutions` are still interpreted."""

    source: str
    substitutions: "Word" = ()


class Array(NamedTuple):
    items: "tuple[Word, ...]"


WordPart = Text | Variable | Substitution | OpaqueExpansion | Array
Word = tuple[WordPart, ...]


class Redirect(NamedTuple):
    descriptor: str
    operator: str  # `<<` for both heredocs and here-strings, whose `target` is their text.
    target: Word


class Group(NamedTuple):
    script: "Script"
    is_subshell: bool = False


class Conditional(NamedTuple):
    """An `if` or `case` statement: `condition` runs, then exactly one of `branches`."""

    condition: "Script"
    branches: "tuple[Script, ...]"


class Loop(NamedTuple):
    script: "Script"
    variable: str | None = None
    values: tuple[Word, ...] = ()


class Function(NamedTuple):
    name: str
    script: "Script"


Compound = Group | Conditional | Loop | Function


class Command(NamedTuple):
    words: list[Word]
    redirects: list[Redirect]
    compound: Compound | None = None


class Pipeline(NamedTuple):
    operator: str  # The preceding list operator: `;`, `&&` or `||`.
    commands: list[Command]


Script = list[Pipeline]


class ComplexityLimitError(Exception):
    """The command line exceeds a size or time limit, so its analysis is aborted."""
