"""The `[openapi]` table."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from anchorgate.config.model import Config, subtract_items, to_keyword_arguments
from anchorgate.core.messages import format_value


class OpenApiConfig(NamedTuple):
    """The field names are config keys."""

    files: tuple[str, ...] | None = None
    required: Mapping[str, list[str]] = {}
    required_responses: tuple[str | int, ...] = ()


def parse_config(config: Config) -> OpenApiConfig:
    return OpenApiConfig(**to_keyword_arguments(config.tables.get("openapi", {})))


def find_weakenings(old: Config, new: Config) -> Iterator[str]:
    """Yield each house rule that `new` drops."""
    old_config, new_config = parse_config(old), parse_config(new)
    for object_type, fields in old_config.required.items():
        for field in subtract_items(fields, new_config.required.get(object_type, ())):
            yield f"stops requiring {format_value(field)} in openapi.required.{object_type}"
    new_statuses = list(map(str, new_config.required_responses))
    for status in subtract_items(map(str, old_config.required_responses), new_statuses):
        yield f"stops requiring a {status} response"
