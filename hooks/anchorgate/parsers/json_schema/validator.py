"""JSON Schema validation that reports one error per cause."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from anchorgate.parsers.json_schema.library import validator_for

if TYPE_CHECKING:
    from anchorgate.parsers.json_schema.best_match import ErrorFormatter
    from anchorgate.parsers.json_schema.messages import SchemaError


class SchemaValidator:
    """Validates data against `schema`, offline and without checking `format`."""

    def __init__(self, schema: dict[str, Any]) -> None:
        self._schema = schema
        self._validator = validator_for(schema, validate_formats=False, offline=True)

    def find_errors(self, data: Any) -> "list[SchemaError]":
        """Return one error for each cause that makes `data` invalid."""
        if self._validator.is_valid(data):
            return []
        return self._formatter.format_errors(list(self._validator.iter_errors(data)))

    @cached_property
    def _formatter(self) -> "ErrorFormatter":
        from anchorgate.parsers.json_schema.best_match import ErrorFormatter  # noqa: PLC0415

        return ErrorFormatter(self._schema)
