"""Unknown values: text that is determined only at run time.

An unknown value is a marker inside an ordinary string, and encodes the reason why it is unknown. `repos/$REPO/pulls`
therefore still matches an endpoint, and a path from `$(mktemp)` identifies the same file on each use.
"""

import re

# The delimiters are Unicode noncharacters, which are reserved for internal use. The reason is hex-encoded, so that
# paths, JSON and `bash -c` preserve it.
UNKNOWN_MARKER_PATTERN = re.compile("\ufdd0[0-9]*x((?:[0-9a-f]{2})*)\ufdd1")
MAX_REASON_LENGTH = 200


def create_unknown(reason: str, marker_id: int = 0) -> str:
    """Return a marker for an unknown value. Two markers are equal only if `reason` and `marker_id` are."""
    encoded_reason = replace_unknown_markers(reason)[:MAX_REASON_LENGTH].encode(errors="replace").hex()
    return f"\ufdd0{marker_id}x{encoded_reason}\ufdd1"


def get_unknown_reason(text: str) -> str | None:
    """Return the reason of the first marker in `text`, or None if `text` is known."""
    marker = UNKNOWN_MARKER_PATTERN.search(text)
    if marker is None:
        return None
    return bytes.fromhex(marker[1]).decode(errors="replace")


def is_known(text: str) -> bool:
    return not UNKNOWN_MARKER_PATTERN.search(text)


def is_fully_unknown(text: str) -> bool:
    """Return whether `text` consists of exactly one marker."""
    return bool(UNKNOWN_MARKER_PATTERN.fullmatch(text))


def replace_unknown_markers(text: str) -> str:
    """Return `text` with an ellipsis for each marker, for use in a message."""
    return UNKNOWN_MARKER_PATTERN.sub("…", text)
