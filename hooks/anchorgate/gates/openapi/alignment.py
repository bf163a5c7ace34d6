"""Pairs the children of two versions of a mapping or a list, by key, by name or by content."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from itertools import product
from typing import Any

Key = str | int
Children = dict[Key, Any]

MIN_SIMILARITY = 0.6  # The share of equal leaves from which a removed child and an added one count as a rename.
MIN_EDIT_SIMILARITY = 0.5  # The share from which two values under one key count as versions of one entry.
MAX_COMPARISON_COUNT = 10_000


def align_keys(old: Children, new: Children) -> dict[Key, Key]:
    """Return the new key of each entry of `old` that `new` still has, under the same key or another."""
    new_keys = {key: key for key in old if key in new}
    removed = {key: value for key, value in old.items() if key not in new}
    added = {key: value for key, value in new.items() if key not in old}
    new_keys |= _pair_by_content(removed, added)
    for key in new_keys.values():
        added.pop(key, None)
    if not added:
        return new_keys
    # An entry can be renamed while an unrelated one takes its key.
    replaced = {key: value for key, value in old.items() if key in new and _is_replaced(value, new[key])}
    return new_keys | _pair_by_content(replaced, added)


def align_items(old_items: list[Any], new_items: list[Any]) -> dict[Key, Key]:
    """Return the new index of each of `old_items` that `new_items` still has, edited or not."""
    removed: Children = dict(enumerate(old_items))
    added: Children = dict(enumerate(new_items))
    new_indexes: dict[Key, Key] = {}
    for get_identity in (repr, _get_qualified_name, _get_name):
        new_indexes |= _pair_by_identity(removed, added, get_identity)
    are_anonymous = not any(map(_get_name, (*removed.values(), *added.values())))
    if are_anonymous and len(removed) == len(added):
        return new_indexes | dict(zip(removed, added, strict=True))
    return new_indexes | _pair_by_content(removed, added)


def _pair_by_identity(removed: Children, added: Children, get_identity: Callable[[Any], Hashable]) -> dict[Key, Key]:
    """Pair the children whose identity is equal and not None, and delete them from `removed` and `added`."""
    added_keys: dict[Hashable, deque[Key]] = defaultdict(deque)
    for key, value in added.items():
        added_keys[get_identity(value)].append(key)
    new_keys = {}
    for key, value in list(removed.items()):
        identity = get_identity(value)
        if identity is not None and added_keys[identity]:
            new_keys[key] = added_keys[identity].popleft()
            del removed[key], added[new_keys[key]]
    return new_keys


def _pair_by_content(removed: Children, added: Children) -> dict[Key, Key]:
    """Pair the children with equal leaves, and then the most similar ones."""
    if not removed or not added:
        return {}
    old_leaves = {key: frozenset(_iter_leaves(value)) for key, value in removed.items()}
    new_leaves = {key: frozenset(_iter_leaves(value)) for key, value in added.items()}
    new_keys = _pair_by_identity(old_leaves, new_leaves, lambda leaves: leaves)
    if len(old_leaves) * len(new_leaves) > MAX_COMPARISON_COUNT:
        return new_keys
    similarities = {
        (old_key, new_key): _compute_similarity(old_leaves[old_key], new_leaves[new_key])
        for old_key, new_key in product(old_leaves, new_leaves)
    }
    for (old_key, new_key), similarity in sorted(similarities.items(), key=lambda item: -item[1]):
        if similarity >= MIN_SIMILARITY and old_key not in new_keys and new_key in new_leaves:
            new_keys[old_key] = new_key
            del new_leaves[new_key]
    return new_keys


def _is_replaced(old_value: Any, new_value: Any) -> bool:
    """Return whether too little of `old_value` remains for an edit. Correcting a value's only leaf is an edit."""
    if old_value == new_value:
        return False
    old_leaves, new_leaves = frozenset(_iter_leaves(old_value)), frozenset(_iter_leaves(new_value))
    return len(old_leaves) > 1 and _compute_similarity(old_leaves, new_leaves) < MIN_EDIT_SIMILARITY


def _compute_similarity(old_leaves: frozenset[Hashable], new_leaves: frozenset[Hashable]) -> float:
    return 2 * len(old_leaves & new_leaves) / (len(old_leaves) + len(new_leaves))


def _iter_leaves(value: Any, keys: tuple[Key, ...] = ()) -> Iterator[Hashable]:
    """Yield each scalar with the mapping keys above it. A `$ref` is masked, because a move or a rename changes it."""
    if isinstance(value, dict) and value:
        for key, child in value.items():
            yield from _iter_leaves(None if key == "$ref" else child, (*keys, key))
    elif isinstance(value, list) and value:
        for child in value:
            yield from _iter_leaves(child, keys)
    else:
        yield keys, repr(value)


def _get_name(item: Any) -> str | None:
    """Return the name of a parameter or a tag, or the URL of a server."""
    if isinstance(item, dict) and (name := item.get("name") or item.get("url")):
        return str(name)
    return None


def _get_qualified_name(item: Any) -> tuple[str, str] | None:
    if name := _get_name(item):
        return name, str(item.get("in"))
    return None
