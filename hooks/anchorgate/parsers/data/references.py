"""Resolution of `$ref` across a spec's files. Nothing is fetched: the caller's `DocumentLoader` supplies each file."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from anchorgate.core.findings import Location
from anchorgate.core.messages import format_suggestion, format_value
from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.pointers import Pointer, find_child_key, split_pointer

DocumentLoader = Callable[[str], Document]
Value = TypeVar("Value")

REMOTE_URI = compile_lazily(r"[A-Za-z][A-Za-z0-9+.-]+:|//")
MAX_SUGGESTION_CANDIDATE_COUNT = 2000


class DocumentNode(NamedTuple):
    """The `value` at `pointer` in `document`. Its methods follow the references in `Document.inlined_values`."""

    value: Any
    document: Document
    pointer: Pointer

    def get_child(self, key: str | int) -> "DocumentNode":
        """Return the node at `key`, which must exist."""
        child = self.value[key]
        return self.document.inlined_values.get(id(child)) or DocumentNode(child, self.document, (*self.pointer, key))

    def get_literal_child(self, key: str | int) -> "DocumentNode":
        """Like `get_child`, but return a `$ref` mapping as it is written."""
        return DocumentNode(self.value[key], self.document, (*self.pointer, key))

    def get_value(self, key: str, default: Any = None) -> Any:
        """Return the field `key`, or `default` if it is absent."""
        value = self.value.get(key, default)
        if inlined_node := self.document.inlined_values.get(id(value)):
            return inlined_node.value
        return value

    def iter_children(self) -> Iterator["DocumentNode"]:
        """Yield the values of a mapping or the items of a list. A scalar has no children."""
        return (self.get_child(key) for key, _ in iter_items(self.value))

    def get_location(self, *keys: str | int) -> Location:
        """Return the location of this node, or of its descendant at `keys`."""
        return self.document.get_location((*self.pointer, *keys))

    def get(self, key: str, expected_type: type[Value]) -> Value | None:
        """Return the field `key`, or None if it is absent or not an `expected_type` (validation reports that)."""
        value = self.value.get(key)
        if self.document.inlined_values:
            value = self.get_value(key)
        if isinstance(value, expected_type):
            return value
        return None

    def get_list_items(self, key: str) -> list["DocumentNode"]:
        """Return the items of the list field `key` that are mappings."""
        if not self.get(key, list):
            return []
        return [item for item in self.get_child(key).iter_children() if isinstance(item.value, dict)]

    def get_map_items(self, key: str) -> dict[str, "DocumentNode"]:
        """Return the values of the mapping field `key` that are mappings, by name."""
        if not self.get(key, dict):
            return {}
        mapping = self.get_child(key)
        return {name: child for name in mapping.value if isinstance((child := mapping.get_child(name)).value, dict)}


class ResolutionError(Exception):
    """A reference cannot be resolved. The message completes a sentence that starts with the reference."""


class RemoteReferenceError(ResolutionError):
    """The reference is a URL."""

    def __str__(self) -> str:
        return "is remote; copy the file into the repository"


class OutsideRepositoryError(ResolutionError):
    """The referenced file is outside the repository."""

    def __str__(self) -> str:
        return "is outside the repository and was not read"


class UnparsedTargetError(ResolutionError):
    """The referenced file has a syntax error."""

    def __str__(self) -> str:
        return "refers to a file with a syntax error"


class KeyNotFoundError(ResolutionError):
    """The pointer resolves as far as the value of `parent_node`, which has no child `name`."""

    def __init__(self, parent_node: DocumentNode, remaining_keys: list[str]) -> None:
        self.parent_node = parent_node
        self.parent = parent_node.value
        self.remaining_keys = remaining_keys
        self.name = remaining_keys[0]

    def __str__(self) -> str:
        return f"cannot be resolved: {format_missing_key(self.parent, self.name)}"


class TargetFileNotFoundError(ResolutionError):
    """The referenced file `name` does not exist. `sibling_names` are the candidates for a suggestion."""

    def __init__(self, name: str, sibling_names: Collection[str]) -> None:
        self.name = name
        self.sibling_names = sibling_names

    def __str__(self) -> str:
        return "cannot be resolved: file not found"


def decode_percent_escapes(text: str) -> str:
    """Return `text` with its `%XX` escapes decoded."""
    if "%" not in text:  # Few references have an escape, and the import is slow.
        return text
    from urllib.parse import unquote  # noqa: PLC0415

    return unquote(text)


def get_root_node(document: Document) -> DocumentNode:
    """Return the node for the top-level value of `document`."""
    return DocumentNode(document.data, document, ())


def walk_mappings(
    node: DocumentNode, is_excluded: Callable[[Pointer], bool] = lambda pointer: False
) -> Iterator[DocumentNode]:
    """Yield each mapping at or under `node` in document order, skipping the subtrees whose pointer `is_excluded`."""
    if isinstance(node.value, dict):
        yield node
    for key, value in iter_items(node.value):
        if not isinstance(value, dict | list):
            continue
        child = node.get_literal_child(key)  # An inlined value can be circular.
        if not is_excluded(child.pointer):
            yield from walk_mappings(child, is_excluded)


def iter_items(value: Any) -> Iterable[tuple[Any, Any]]:
    """Return the keys and values of a mapping, or the indexes and items of a list. A scalar has none."""
    if isinstance(value, dict):
        return value.items()
    if isinstance(value, list):
        return enumerate(value)
    return ()


def load_referenced_document(uri: str, origin: Document, load_document: DocumentLoader) -> Document:
    """Return the parsed document at `uri`, relative to `origin`, or raise `ResolutionError`. "" means `origin`."""
    if not uri:
        return origin
    document = load_document(get_referenced_path(uri, origin))
    if not document.is_parsed:
        raise UnparsedTargetError
    return document


def get_referenced_path(uri: str, origin: Document) -> str:
    """Return the path of the file at `uri`, relative to `origin`. Raise `ResolutionError` if `uri` is absolute."""
    if uri.lower().startswith("file:"):
        raise OutsideRepositoryError
    if REMOTE_URI.match(uri):
        raise RemoteReferenceError
    return os.path.normpath(os.path.join(os.path.dirname(origin.path), decode_percent_escapes(uri)))


def resolve_fragment(root: DocumentNode, fragment: str) -> DocumentNode:
    """Return the node at the JSON pointer `fragment`, relative to `root`, or raise `ResolutionError`."""
    if fragment and not fragment.startswith("/"):
        raise ResolutionError(
            f'cannot be resolved: $anchor {format_value(fragment)} not found; a JSON pointer starts with "#/"'
        )
    return resolve_keys(root, split_pointer(fragment))


def resolve_keys(root: DocumentNode, keys: list[str]) -> DocumentNode:
    """Return the node at the unescaped `keys` of a JSON pointer, relative to `root`, or raise `KeyNotFoundError`."""
    value, pointer = root.value, list(root.pointer)
    for depth, name in enumerate(keys):
        key = find_child_key(value, name)
        if key is None:
            raise KeyNotFoundError(DocumentNode(value, root.document, tuple(pointer)), keys[depth:])
        value = value[key]
        pointer.append(key)
    return DocumentNode(value, root.document, tuple(pointer))


def format_missing_key(parent: Any, name: str) -> str:
    """Return the message that `parent` has no child `name`, with a suggestion if it has a similar key."""
    message = f"key {format_value(name)} not found"
    if isinstance(parent, dict) and len(parent) <= MAX_SUGGESTION_CANDIDATE_COUNT:
        return message + format_suggestion(name, parent)
    return message
