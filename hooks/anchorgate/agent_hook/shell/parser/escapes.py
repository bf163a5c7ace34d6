"""Decodes the backslash escapes of `$'…'`, `printf` and `echo -e`."""

import re
import sys

BYTE_BY_ESCAPE_LETTER = dict(zip(b"abeEfnrtv\\'\"?", b"\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))
HEX_ESCAPE_PATTERN = rb"x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{1,4})|U([0-9a-fA-F]{1,8})"
PRINTF_ESCAPE_PATTERN = rb"""\\(?:([abeEfnrtv\\'"?])|([0-7]{1,3})|%b)""" % HEX_ESCAPE_PATTERN
ECHO_ESCAPE_PATTERN = rb"\\(?:([abeEfnrtv\\])|(0[0-7]{0,3})|%b)" % HEX_ESCAPE_PATTERN


def decode_escapes(text: str, escape_pattern: bytes = PRINTF_ESCAPE_PATTERN) -> str:
    """Return `text` with each match of `escape_pattern` replaced by the character that it encodes."""
    return re.sub(escape_pattern, _decode_escape, text.encode()).decode(errors="replace")


def _decode_escape(escape: re.Match[bytes]) -> bytes:
    letter, octal_byte, hex_byte, short_code_point, long_code_point = escape.groups()
    if letter:
        return bytes([BYTE_BY_ESCAPE_LETTER[letter[0]]])
    if octal_byte:
        return bytes([int(octal_byte, 8) % 256])
    if hex_byte:
        return bytes([int(hex_byte, 16)])
    code_point = min(int(short_code_point or long_code_point, 16), sys.maxunicode)
    return chr(code_point).encode(errors="replace")
