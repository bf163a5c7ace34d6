"""Import stubs that keep a library's unused dependencies off the start-up path."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


@contextmanager
def stub_module(name: str, **members: object) -> Iterator[None]:
    """Inside the block, make importing `name` return a module with only `members`, unless `name` is already loaded."""
    stub = ModuleType(name)
    vars(stub).update(members)
    sys.modules.setdefault(name, stub)
    try:
        yield
    finally:
        if sys.modules[name] is stub:
            del sys.modules[name]
