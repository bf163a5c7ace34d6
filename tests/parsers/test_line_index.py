"""`LineIndex` agrees with splitting the text into lines, for `str` and `bytes`."""

from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from anchorgate.parsers import line_index
from anchorgate.parsers.line_index import LineIndex


@given(st.text("a\n\x0cé😀", max_size=40), st.sampled_from([1, 3, 1024]), st.data())
def test_lookups_in_any_order_match_split_lines(text, checkpoint_interval, data):
    content = text.encode()
    text_index, bytes_index = LineIndex(text), LineIndex(content)
    with patch.object(line_index, "CHECKPOINT_INTERVAL", checkpoint_interval):
        for offset in data.draw(st.permutations(range(len(text) + 1))):
            byte_offset = len(text[:offset].encode())
            preceding_lines = text[:offset].split("\n")
            line_number, column = len(preceding_lines), len(preceding_lines[-1]) + 1
            line = text.split("\n")[line_number - 1]

            assert text_index.get_position(offset) == bytes_index.get_position(byte_offset) == (line_number, column)
            assert text_index.get_line_number(offset) == bytes_index.get_line_number(byte_offset) == line_number
            assert text[slice(*text_index.get_line_span(offset))] == line
            assert content[slice(*bytes_index.get_line_span(byte_offset))] == line.encode()
