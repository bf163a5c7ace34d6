"""The native loader, the chunked rewriter and the position index agree with ruamel parsing the whole text."""

import json
import re
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchorgate.parsers.data.yaml import chunked_rewriter, ruamel_rewriter
from anchorgate.parsers.data.yaml.loader import load_yaml
from anchorgate.parsers.data.yaml.native_loader import load_natively
from anchorgate.parsers.data.yaml.node_index import NodeIndex
from anchorgate.parsers.data.yaml.positions import YamlPositions
from anchorgate.parsers.data.yaml.ruamel_rewriter import rewrite_document

KEYS = st.sampled_from(
    [*"abcdef", "200", '"200"', "1.10", "on", "true", "null", "'it''s'", '"a\\tb"', "/a/{b}", "a:b", "-a", "é", "a b"]
)
NUMBER_LIKE_SCALARS = st.builds(
    "".join,
    st.tuples(
        st.sampled_from(["", "", "-", "+"]),
        st.sampled_from(["0", "1", "0x", "0X", "0o", "0O", "0b", ".", "1.", "1e", "00", "_"]),
        st.text("0179aF_.e-+", max_size=3),
    ),
)
FIXED_SCALARS = st.sampled_from(
    [
        *("word", "no", "on", "~", "null", "Null", "TRUE", ".inf", "-.inf", ".NaN", "inf", "2020-13-45", "10:30", "="),
        *("'a: b'", '"a # b"', '"\\u00e9"', "a#b", "read:books", "!!str 1", "!!int '1'", "''", "'&a *a'", "😀"),
        *("a\tb", "a\x80\x85b", "'a, !b'", "a - !b", "'a, _, b'", "'<<'", "! 1"),
    ]
)
SCALARS = FIXED_SCALARS | NUMBER_LIKE_SCALARS
TREES = st.recursive(
    SCALARS,
    lambda children: (
        st.lists(children, min_size=1, max_size=3)
        | st.lists(st.tuples(KEYS, children), min_size=1, max_size=4).map(tuple)
    ),
    max_leaves=20,
)


class YamlWriter:
    """Serializes a tree of scalars, lists and mappings (tuples of pairs) in styles that it draws with `draw`."""

    def __init__(self, draw, use_aliases):
        self._draw = draw
        self._use_aliases = use_aliases
        self._anchors = []

    def choose(self, *choices):
        return self._draw(st.sampled_from(choices))

    def write_flow(self, tree):
        if self._anchors and self.choose(False, False, True):
            return f"*{self.choose(*self._anchors)} "
        if isinstance(tree, str):
            return tree
        if isinstance(tree, list):
            return f"[{', '.join(map(self.write_flow, tree))}]"
        pairs = []
        for key, child in tree:
            if "{" in key:
                key = json.dumps(key)
            pairs.append(f"{key}: {self.write_flow(child)}")
        return "{" + ", ".join(pairs) + "}"

    def write_value(self, tree, column, is_list_item):
        """Return the text that follows the colon or dash of an entry at `column`."""
        child_column = column + self.choose(2, 2, 4)
        if self._anchors and self.choose(False, False, True):
            return f" *{self.choose(*self._anchors)}\n"
        if isinstance(tree, str):
            indent = " " * child_column
            multiline_value = self.choose(
                f" |\n{indent}a: 1\n\n{indent}- b\n",
                f" >-\n{indent}# a\n",
                f" 'a\n{indent}b: c'\n",
                f"\n{indent}{tree}\n",
                "\n",
            )
            return self.choose(f" {tree}\n", f" {tree}\n", f" {tree} # a: b\n", multiline_value)
        if self.choose(False, False, False, True):
            return f" {self.write_flow(tree)}\n"
        if is_list_item and self.choose(True, False):
            return " " + self.write_block(tree, column + 2).lstrip(" ")
        if isinstance(tree, list) and not is_list_item:
            child_column = self.choose(child_column, column)
        text = self.choose("", "", " # note") + "\n" + self.write_block(tree, child_column)
        if self._use_aliases and isinstance(tree, tuple) and self.choose(True, False):
            self._anchors.append(f"n{len(self._anchors)}")
            return f" &{self._anchors[-1]}{text}"
        return text

    def write_block(self, tree, column):
        indent, text = " " * column, ""
        if self._anchors and isinstance(tree, tuple) and self.choose(True, False):
            first, second = self.choose(*self._anchors), self.choose(*self._anchors)
            text = f"{indent}<<:" + self.choose(f" *{first}\n", f" [*{first}, *{second}]\n", f"\n{indent}- *{first}\n")
        is_list = isinstance(tree, list)
        for entry in tree:
            if is_list:
                prefix, child = "-", entry
            else:
                prefix, child = f"{entry[0]}:", entry[1]
            text += indent + prefix + self.write_value(child, column, is_list) + self.choose("", "", "\n", "# a: b\n")
        return text


@st.composite
def generate_documents(draw):
    tree = tuple(draw(st.lists(st.tuples(KEYS, TREES), min_size=1, max_size=4)))
    writer = YamlWriter(draw, use_aliases=draw(st.booleans()))
    return writer.choose("", "", "---\n", "# note\n", "%YAML 1.2\n---\n") + writer.write_block(tree, 0)


def serialize_data(data):
    """Return `data` as JSON, so that 1, 1.0 and true differ, and NaN equals itself."""
    return json.dumps(data, sort_keys=True)


def iter_pointers(value, pointer=()):
    if isinstance(value, dict):
        children = value.items()
    elif isinstance(value, list):
        children = enumerate(value)
    else:
        return
    for key, child in children:
        yield (*pointer, key)
        yield from iter_pointers(child, (*pointer, key))


def strip_comment(text):
    return text.split("#")[0].strip()


@given(generate_documents(), st.sampled_from([0, 10**6]))
def test_values_and_duplicate_keys_match_ruamel(text, max_unsplit_length):
    rewrite = rewrite_document(text)
    with patch.object(chunked_rewriter, "MAX_UNSPLIT_ENTRY_LENGTH", max_unsplit_length):
        actual = load_yaml(text)
    assert serialize_data(actual.data) == serialize_data(load_natively(rewrite.text, allow_duplicates=True))
    assert sorted(actual.errors) == sorted(rewrite.errors)


@given(st.lists(NUMBER_LIKE_SCALARS.filter(lambda scalar: scalar != "-"), min_size=1, max_size=30))
def test_numbers_follow_the_core_schema(scalars):
    for scalar in scalars:
        expected = scalar
        if re.fullmatch("[-+]?[0-9]+", scalar):
            expected = int(scalar)
        elif re.fullmatch("0o[0-7]+|0x[0-9a-fA-F]+", scalar):
            expected = int(scalar, 0)
        elif re.fullmatch(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?", scalar):
            expected = float(scalar)
        data = load_yaml(f"a: {scalar}\nb: [{scalar}]\nc: &n {scalar} # d\n").data
        assert serialize_data(data) == serialize_data({"a": expected, "b": [expected], "c": expected}), scalar


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a: |\n  \n    b\n", "\nb\n"),
        ("a: b\n  \tc\n", "b c"),
        ("a:\n \tb\n", "b"),
        ("a: b\x80c\x85d\u2028e\n", "b\x80c\x85d\u2028e"),
        ('a: {"b"\n  : c}\n', {"b": "c"}),
        ("a: [?b]\n", ["?b"]),
        ("a: |\n  ![b](c)\n  - !d, 1_000\n", "![b](c)\n- !d, 1_000\n"),
        ("a: {1.10: b, true: c, ~: d, '<<': {e: f}}\n", {"1.10": "b", "true": "c", "~": "d", "<<": {"e": "f"}}),
        ('a: "\\ud83d\\ude00"\n', "😀"),
    ],
)
@pytest.mark.parametrize(
    "sibling", ["", "z: |\n  y, _, err := f()\n", "z: 1\nz: 2\n", "z: [1,\n2]\n", "1.10: &z 1\ny: *z\n", "z: !y 1\n"]
)
def test_value_does_not_depend_on_other_entries(text, expected, sibling):
    assert load_yaml(text + sibling).data["a"] == expected


@pytest.mark.parametrize(
    ("entry", "error_count"),
    [("b: 1\n    b: 2", 1), ("b: {c: *shared, c: 1}", 1), ("b: [*shared,\n    1]", 0), ("1.10: 1_0", 0), ("b: [", 1)],
)
def test_ruamel_reads_only_the_unsupported_entry_of_a_file_with_aliases(entry, error_count):
    filler = "".join(f"  key{index}:\n    <<: *shared\n" for index in range(5000))
    text = f"shared: &shared {{a: 1}}\nitems:\n{filler}  last:\n    {entry}\n"
    with patch.object(ruamel_rewriter, "compose_documents", wraps=ruamel_rewriter.compose_documents) as compose:
        assert len(load_yaml(text).errors) == error_count
    assert sum(len(call.args[0]) for call in compose.call_args_list) < 100


@given(generate_documents())
def test_positions_match_ruamel(text):
    positions, node_index = YamlPositions(text), NodeIndex(text, 0, lambda name, offset: None)
    for pointer in iter_pointers(load_yaml(text).data):
        offset, expected = positions.find_offset(pointer), node_index.find_span(pointer)
        # ruamel has no position for an item that is an alias or empty, and counts an anchor as part of its value.
        if isinstance(pointer[-1], str) or text[expected.entry_start : expected.value_end][:1] not in ("", "&"):
            assert offset == expected.entry_start, pointer
        start, end = positions.get_span(pointer)
        assert strip_comment(text[start:end]) == strip_comment(text[expected.value_start : expected.value_end]), pointer
