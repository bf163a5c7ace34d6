"""The `[refs]` table. Users' patterns run in RE2, so none can take more than linear time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import re2

from anchorgate.config.model import Config, subtract_items, to_keyword_arguments
from anchorgate.core.messages import format_value

MAX_MATCH_BYTES = 250
REMOTE_HOST = r"(?!file:)[^/:]{2,}:"


class RefsConfig(NamedTuple):
    """The field names are config keys."""

    exclude: tuple[str, ...] = ()
    keys: tuple[str, ...] | None = None  # None guesses the keys.
    patterns: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    allow_external: bool = False
    repository: str | None = None
    flag_todos: bool = False


def parse_config(config: Config) -> RefsConfig:
    return RefsConfig(**to_keyword_arguments(config.tables.get("refs", {})))


def find_weakenings(old: Config, new: Config) -> Iterator[str]:
    """Yield each new exemption, and each pattern or key that is no longer reported."""
    old_refs, new_refs = parse_config(old), parse_config(new)
    for pattern in subtract_items(new_refs.exclude, old_refs.exclude):
        if not pattern.startswith("!"):
            yield f"adds {format_value(pattern)} to refs.exclude"
    for pattern in subtract_items(old_refs.exclude, new_refs.exclude):
        if pattern.startswith("!"):
            yield f"removes {format_value(pattern)} from refs.exclude"
    for pattern in subtract_items(new_refs.allow, old_refs.allow):
        yield f"adds {format_value(pattern)} to refs.allow"
    for pattern in subtract_items(old_refs.patterns, new_refs.patterns):
        yield f"removes {format_value(pattern)} from refs.patterns"
    if new_refs.keys is not None and old_refs.keys is None:
        yield "sets refs.keys, so no other key counts as a ticket"
    elif new_refs.keys is not None:
        for key in subtract_items(old_refs.keys or (), new_refs.keys):
            yield f"removes {format_value(key)} from refs.keys"
    if new_refs.allow_external and not old_refs.allow_external:
        yield "turns refs.allow-external on"
    elif new_refs.allow_external and new_refs.repository != old_refs.repository:
        yield "changes refs.repository, which decides the references that are external"
    if old_refs.flag_todos and not new_refs.flag_todos:
        yield "turns refs.flag-todos off"


class RefsSettings:
    """A `RefsConfig` with its patterns compiled. `config` locates errors.

    `remote_urls` identify the project if `refs.repository` is not set.
    """

    def __init__(self, refs_config: RefsConfig, config: Config, remote_urls: list[str]) -> None:
        self.allow_external = refs_config.allow_external
        self.repositories = _parse_repositories(refs_config.repository, remote_urls)
        if self.allow_external and not self.repositories:
            message = 'refs.allow-external needs a git remote, or refs.repository = "OWNER/NAME"'
            raise config.create_error(message, "refs", "allow-external")
        self.keys = refs_config.keys
        self.flag_todos = refs_config.flag_todos
        self._patterns = _compile_patterns(refs_config.patterns, "patterns", config)
        self._allow_patterns = _compile_patterns(refs_config.allow, "allow", config)

    def is_allowed(self, reference: str) -> bool:
        return any(pattern.search(reference.encode()) for pattern in self._allow_patterns)

    def find_custom_matches(self, content: bytes) -> list[tuple[int, int]]:
        """Return the byte spans that `refs.patterns` match in `content`, in order."""
        return sorted(span for pattern in self._patterns for span in _iter_spans(pattern, content))


def _parse_repositories(configured_name: str | None, remote_urls: list[str]) -> set[str]:
    """Return each `owner/name` in lower case. A fork has several remotes. A remote without a host is ignored."""
    names = [configured_name] if configured_name else [url for url in remote_urls if re.match(REMOTE_HOST, url)]
    return {"/".join(re.split("[/:]", name.lower().rstrip("/").removesuffix(".git"))[-2:]) for name in names}


def _compile_patterns(patterns: tuple[str, ...], key: str, config: Config) -> list[re2._Regexp]:
    return [_compile_pattern(pattern, key, index, config) for index, pattern in enumerate(patterns)]


def _compile_pattern(pattern: str, key: str, index: int, config: Config) -> re2._Regexp:
    options = re2.Options()
    options.log_errors = False
    options.never_nl = options.never_capture = True
    subject = f"refs.{key}: {format_value(pattern)}"
    try:
        re2.compile(pattern.encode(), options)  # Without the flag first, so that an error quotes only the user's text.
        compiled = re2.compile(f"(?m){pattern}".encode(), options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        raise config.create_error(f"{subject} is not an RE2 expression: {reason}", "refs", key, index) from None
    if compiled.search(b""):
        raise config.create_error(f"{subject} matches the empty string, so it matches every line", "refs", key, index)
    return compiled


def _iter_spans(pattern: re2._Regexp, content: bytes) -> Iterator[tuple[int, int]]:
    """Search in bounded windows: one search is linear, but each of many could read to the end of a long line."""
    if not pattern.search(content):
        return
    position = 0
    while position < len(content):
        window_end = position + 3 * MAX_MATCH_BYTES
        match = pattern.search(content, position, window_end + MAX_MATCH_BYTES)
        if match is None or match.start() >= window_end:
            position = window_end
            continue
        if match.end() > match.start():
            yield match.span()
        position = max(match.end(), match.start() + 1)
