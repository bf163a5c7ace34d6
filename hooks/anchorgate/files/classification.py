"""Classifies files as vendored, generated or test files, by their path, their git attributes or their header."""

import os
import re
from collections.abc import Iterable
from typing import Literal

from anchorgate.files.gitattributes import read_skip_attributes
from anchorgate.files.snapshots import Snapshot

FileKind = Literal["vendored", "generated", "test"]

# In order of precedence. Each is searched in a relative path with a leading slash.
PATH_PATTERN_BY_KIND: dict[FileKind, str] = {
    "vendored": (
        r"(?i:/_?(?:vendor(?:ed)?|(?:third|3rd)[_-]?party|node_modules|bower_components|site-packages)/)"
        r"|/(?:Pods|Carthage|Godeps|\.yarn|\.mvn/wrapper)/"
        # Build-tool wrappers, and the scripts that Autotools copies into a project.
        r"|/(?:gradlew|mvnw|config\.guess|config\.sub|depcomp|install-sh|ltmain\.sh)$"
    ),
    "generated": (
        r"(?i)/_*generated_*/|[.-]min\.(?:[cm]?js|css)$|\.(?:min|gen|generated|g|pb)\.\w+$|_pb2(?:_grpc)?\.\w+$"
        r"|[.-]lock\.(?:ya?ml|hcl|toml)$|/pylock\.[^/]*toml$|/\.pnp\.[^/]+$"
    ),
    "test": (
        r"(?i:/(?:_*(?:tests?|mocks?|fixtures?|snapshots)_*|tests?[_-]?(?:data|fixtures|resources|cases|files|specs)"
        r"|(?:unit|integration|e2e)[_-]?tests?|e2e|[^/]+\.tests?)/"
        r"|/(?:test_[^/]*|conftest\.py|tests\.py)$|[._]test\.\w+$|\.spec\.[cm]?[jt]sx?$|_spec\.rb$)"
        r"|[a-z]Tests?\.\w+$"
    ),
}
ALL_KINDS = tuple(PATH_PATTERN_BY_KIND)
# The comments, docstrings and declarations that precede the code of a file.
HEADER = (
    rb'(?s)(?:\s++|(?://|#|--|;|package |<\?)[^\n]*+|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|""".*?(?:"""|\Z)'
    rb"|<![^\n]*+|.use strict.;?|\xef\xbb\xbf)*+"
)
GENERATED_NOTICE = (
    rb"(?im)(?<![`\w])@generated\b|<auto-?generated"
    rb"|generated\b.{0,200}\bdo not (?:edit|modify)|\bdo not (?:edit|modify).{0,100}generated\b"
    rb"|\bthis (?:\w+ )?(?:file|code|class|module|script) (?:is|was|has been) "
    rb"(?:an? )?(?:\w+ly |auto[ -]?|machine.)?generated"
    rb"|\bthis is (?:an? )?(?:\w+ly |auto[ -]?)?generated (?:file|code)"
    # At the start of a paragraph or a sentence, but not on a line that continues a sentence.
    rb"|(?:\A|\n[^\w\n]*\n|^(?=\W*+(?-i:[A-Z])))\W*+(?:code |file )?(?:auto(?:matically)?[ -]?generated\W*$"
    rb"|(?:auto(?:matically)?[ -]?)?generated (?:by|with|using|from|file|code)\b)"
)
HEADER_BYTES = 3000  # A notice can follow a license.
MIN_MINIFIED_BYTES = 1000
MIN_STATEMENTS_PER_LINE = 5
MAX_AVERAGE_LINE_BYTES = 500


def classify_path(relative_path: str, kinds: Iterable[FileKind] = ALL_KINDS) -> FileKind | None:
    """Return the first of `kinds` that `relative_path` has by convention, or None for the project's own code."""
    path = "/" + relative_path.replace(os.sep, "/")
    return next((kind for kind in kinds if re.search(PATH_PATTERN_BY_KIND[kind], path)), None)


def classify_files(paths: list[str], snapshot: Snapshot, root: str) -> dict[str, FileKind]:
    """Return the kind of each of the absolute `paths` that has one. Only the segments below `root` count.

    `.gitattributes` takes precedence: `linguist-vendored` marks any file, and `-linguist-vendored` unmarks one.
    """
    attributes_by_path = read_skip_attributes(paths, snapshot, root)
    kind_by_path = {path: classify_file(path, attributes_by_path.get(path, {}), root) for path in paths}
    return {path: kind for path, kind in kind_by_path.items() if kind}


def classify_file(
    path: str, attributes: dict[str, bool], root: str, kinds: Iterable[FileKind] = ALL_KINDS
) -> FileKind | None:
    """Return the kind of the absolute `path`, whose `attributes` come from `read_skip_attributes`."""
    if attributes.get("vendored"):
        return "vendored"
    if attributes.get("generated"):
        return "generated"
    kind = classify_path(path.removeprefix(root).lstrip(os.sep), kinds)
    if kind in attributes:
        return None
    return kind


def has_generated_notice(content: bytes) -> bool:
    """Return whether a comment before the code in `content` declares the file to be generated."""
    prefix = content[:HEADER_BYTES]
    if b"generated" not in prefix.lower():
        return False
    header = re.match(HEADER, prefix)
    return header is not None and re.search(GENERATED_NOTICE, header[0]) is not None


def is_minified(content: bytes) -> bool:
    """Return whether the lines of JavaScript or CSS `content` are long because of code, and not because of data."""
    line_count = content.count(b"\n") + 1
    if len(content) <= MIN_MINIFIED_BYTES + MAX_AVERAGE_LINE_BYTES * line_count:
        return False
    return content.count(b";") + content.count(b"{") > MIN_STATEMENTS_PER_LINE * line_count
