"""A byte-level prefilter for tool calls. It runs before every call, so it imports nothing, not even `json`."""

WORD_CHARACTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-$"
NON_WORD_TO_SPACE_TABLE = bytes(byte if byte in WORD_CHARACTERS else ord(" ") for byte in range(256))
ASCII_ESCAPE_PREFIXES = (b"\\u000", b"\\u002", b"\\u006", b"\\u007")  # JSON can escape whitespace and letters too.
TOOL_NAME_PARTS = (b"pull_request", b"merge_request", b"add_review_to_pr")
SUBCOMMAND_PREFIXES = (b"create", b"new", b"edit", b"update", b"revert", b"review", b"-", b"$")
API_WRITE_FLAG_PREFIXES = (
    *(b"-f", b"-F", b"-X", b"-if", b"-iF", b"-iX"),
    *(b"--field", b"--raw-field", b"--input", b"--method"),
)


def can_post_body(tool_call: bytes) -> bool:
    """Return whether the raw JSON of `tool_call` contains the words that are required to post a body."""
    if any(part in tool_call for part in TOOL_NAME_PARTS + ASCII_ESCAPE_PREFIXES):
        return True
    if b'"toolArgs"' in tool_call and b'"{\\"' in tool_call:
        tool_call = tool_call.replace(b"\\\\", b"\\")  # Copilot encodes the arguments as JSON twice.
    text = tool_call.replace(b"\\\\\\n", b"").replace(b"\\\\", b"\0")
    for whitespace_escape in (b"\\n", b"\\t", b"\\r"):
        text = text.replace(whitespace_escape, b" ")
    # A redirect is valid in every position where a flag is.
    text = text.replace(b"<", b" -").replace(b">", b" -")
    # The shell removes quotes and backslashes, so they can occur inside a word.
    return _has_write_command(text.translate(NON_WORD_TO_SPACE_TABLE, b"\\\0'\"").split())


def _has_write_command(words: list[bytes]) -> bool:
    if not any(word.lower().endswith((b"gh", b"glab")) for word in words):
        return False
    if b"api" in words and any(word.startswith(API_WRITE_FLAG_PREFIXES) for word in words):
        return True
    return any(
        word in (b"pr", b"mr") and words[index + 1].startswith(SUBCOMMAND_PREFIXES)
        for index, word in enumerate(words[:-1])
    )
