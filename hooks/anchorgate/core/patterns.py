"""Module-level regular expressions that are compiled on first use.

Compiling one takes up to a millisecond, and a run uses few of the patterns in the modules that it imports.
"""

import re
from typing import AnyStr, cast


class _LazyPattern:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # Later lookups of `name` bypass `__getattr__`.
        return value


def compile_lazily(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Return a proxy for `re.compile(pattern, flags)`. Call its methods; the functions of `re` do not accept it."""
    return cast(re.Pattern[AnyStr], _LazyPattern(pattern, flags))
