"""Type-checked access to JSON objects and environment variables from GitHub or GitLab."""

import os
import re
from datetime import UTC, datetime
from typing import Any

from anchorgate.core.errors import CannotCheck

JSON_TYPE_NAMES = {str: "a string", int: "an integer", bool: "a boolean", list: "an array", dict: "an object"}


class Payload:
    """A JSON object whose getters raise `CannotCheck`, naming the field, if it is missing or invalid.

    A `field` is a dot-separated key path, such as `user.login`.
    """

    def __init__(self, data: object, source_name: str = "the GitHub API response", field_prefix: str = "") -> None:
        """`data` that is not an object is treated as empty. `source_name` and `field_prefix` appear in errors."""
        self._data = data if isinstance(data, dict) else {}
        self._source_name = source_name
        self._field_prefix = field_prefix

    @classmethod
    def from_environment(cls) -> "Payload":
        """Return the environment variables that are not empty."""
        return cls({name: value for name, value in os.environ.items() if value}, "the environment")

    def get_required(self, field: str, expected_type: type) -> Any:
        """Return the value of `field`, which must not be missing or null."""
        value = self.get_optional(field, expected_type)
        if value is None:
            raise self._build_missing_error(field)
        return value

    def get_optional(self, field: str, expected_type: type) -> Any:
        """Return the value of `field`, or None if it is missing or null."""
        value: Any = self._data
        for key in field.split("."):
            if not isinstance(value, dict):
                return None
            value = value.get(key)
        if value is not None and type(value) is not expected_type:
            raise self._build_invalid_error(field, JSON_TYPE_NAMES[expected_type])
        return value

    def require_key(self, key: str) -> "Payload":
        """Return this payload if it contains `key`, even as null. For fields where null differs from missing."""
        if key not in self._data:
            raise self._build_missing_error(key)
        return self

    def merge_with(self, defaults: "Payload") -> "Payload":
        """Return this payload with its missing top-level keys taken from `defaults`."""
        return Payload(defaults._data | self._data, self._source_name, self._field_prefix)

    def get_object(self, field: str) -> "Payload":
        """Return the object at `field`, or an empty payload if it is missing or null."""
        return self._create_child(field, self.get_optional(field, dict))

    def get_objects(self, field: str) -> list["Payload"]:
        """Return the items of the array at `field`, or no items if it is missing or null."""
        items = self.get_optional(field, list) or ()
        return [self._create_child(field, item) for item in items]

    def get_sha(self, field: str) -> str | None:
        """Return the commit SHA at `field`, or None if it is missing or all zeros, which means "no commit"."""
        sha: str | None = self.get_optional(field, str)
        if not sha:
            return None
        if not re.fullmatch(r"[0-9a-f]{7,64}", sha):
            raise self._build_invalid_error(field, "a commit SHA")
        if set(sha) == {"0"}:
            return None
        return sha

    def get_timestamp(self, field: str) -> datetime | None:
        """Return the timestamp at `field` in UTC, or None if it is missing."""
        text = self.get_optional(field, str)
        if not text:
            return None
        try:
            return datetime.fromisoformat(text).astimezone(UTC)
        except ValueError:
            raise self._build_invalid_error(field, "an ISO 8601 timestamp") from None

    def _create_child(self, field: str, data: object) -> "Payload":
        return Payload(data, self._source_name, f"{self._field_prefix}{field}.")

    def _build_missing_error(self, field: str) -> CannotCheck:
        return CannotCheck(f"{self._source_name} has no {self._field_prefix}{field}")

    def _build_invalid_error(self, field: str, expected: str) -> CannotCheck:
        return CannotCheck(f"{self._field_prefix}{field} is not {expected} in {self._source_name}")
