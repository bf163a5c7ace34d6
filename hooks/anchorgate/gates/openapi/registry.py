"""The signature of an OpenAPI check, and the list of registered checks."""

from collections.abc import Callable, Iterator

from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.violation import Violation
from anchorgate.parsers.openapi.spec import Spec

Check = Callable[[Spec, OpenApiConfig], Iterator[Violation]]

CHECKS: list[Check] = []


def register_check(check: Check) -> Check:
    """Run the decorated function on every spec that has a supported version."""
    CHECKS.append(check)
    return check
