"""Reads source files for the gates that parse them."""

from anchorgate.core.errors import CannotCheck
from anchorgate.files.reading import UTF_16_BOMS, normalize_newlines
from anchorgate.files.snapshots import Snapshot
from anchorgate.parsers.source.languages import detect_language_from_path, detect_language_from_shebang, get_suffix
from anchorgate.parsers.source.source_file import SourceFile


def read_source(snapshot: Snapshot, path: str) -> SourceFile | None:
    """Return None for a file in an unsupported language. The content need not be valid UTF-8."""
    language = detect_language_from_path(path)
    if language is None and get_suffix(path):
        return None
    try:
        content = normalize_newlines(snapshot.read(path))
    except CannotCheck:
        if language:
            raise
        return None  # Without a known suffix, this may be a large binary or a symlink to a directory.
    language = language or detect_language_from_shebang(content)
    if language is None:
        return None
    if content.startswith(UTF_16_BOMS):
        raise CannotCheck("is UTF-16; save the file as UTF-8", path)
    return SourceFile(path, content, language)
