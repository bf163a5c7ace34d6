import pytest

from anchorgate.core.errors import CannotCheck
from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.result import MAX_DEPTH


def test_lookups_in_any_order_find_their_keys():
    text = '{"a": {"b": [1, {"c": 2}]}, "d": {"e": 3}, "f": 4}'
    document = Document("a.json", text)
    lookups = [(("d", "e"), "e"), (("a", "b", 1, "c"), "c"), (("d", "absent"), "d"), (("f",), "f"), (("a",), "a")]
    for pointer, key in lookups:
        assert document.get_location(pointer).column == text.index(f'"{key}"') + 1


def test_lookup_finds_the_last_occurrence_of_a_duplicate_key():
    text = '{"a": {"b": 1}, "a": {"b": 2, "b": 3}}'
    document = Document("a.json", text)
    assert [error.pointer for error in document.errors] == [("a",), ("a", "b")]
    assert document.get_location(("a", "b")).column == text.rindex('"b"') + 1


def test_depth_limit_counts_the_levels_below_the_root():
    assert Document("a.json", "[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1)).is_parsed
    with pytest.raises(CannotCheck, match="nesting depth"):
        Document("a.json", "[" * (MAX_DEPTH + 2) + "]" * (MAX_DEPTH + 2))
