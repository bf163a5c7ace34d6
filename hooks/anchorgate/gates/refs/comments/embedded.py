"""Detects the language of embedded code: scripts and styles in HTML, HTML in PHP, and scripts in Dockerfiles."""

import re

from anchorgate.parsers.source.languages import LANGUAGE_BY_SUFFIX, Language

DIALECT_ATTRIBUTE = rb"""\s(?:lang|type)\s*=\s*["']?(?:[a-z]+/)?(?:x-)?([\w+-]+)"""
# By the `lang` or `type` attribute. Other dialects, such as templates and JSON, are not checked.
SUFFIX_BY_SCRIPT_DIALECT = {
    **dict.fromkeys((b"", b"js", b"jsx", b"javascript", b"ecmascript", b"module", b"babel"), ".js"),
    **dict.fromkeys((b"ts", b"typescript"), ".ts"),
    b"tsx": ".tsx",
}
SUFFIX_BY_STYLE_DIALECT = {
    **dict.fromkeys((b"", b"css", b"postcss", b"tailwindcss"), ".css"),
    **dict.fromkeys((b"scss", b"sass", b"less", b"stylus"), ".scss"),
}


def detect_embedded_language(host_language: Language, start_tag: bytes | None) -> Language | None:
    """Return the language of the element that `start_tag` opens. Without a tag, `host_language` decides."""
    if start_tag is None:
        return LANGUAGE_BY_SUFFIX[host_language.embedded_code_suffix]
    start_tag = start_tag.lower()
    match = re.search(DIALECT_ATTRIBUTE, start_tag)
    dialect = match[1] if match else b""
    suffix_by_dialect = SUFFIX_BY_SCRIPT_DIALECT if start_tag.startswith(b"<script") else SUFFIX_BY_STYLE_DIALECT
    return LANGUAGE_BY_SUFFIX.get(suffix_by_dialect.get(dialect, ""))
