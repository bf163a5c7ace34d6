"""Byte-level tests that rule out most files as specs without parsing them."""

import re

from anchorgate.core.patterns import compile_lazily

SPACE = rb"(?:\s|\xc2\xa0)*+"  # A spec with a pasted no-break space must be reported, not overlooked.
KEY_END = rb"""["']?%b:""" % SPACE
VERSION_KEYS = (b"openapi", b"swagger")
VERSION_VALUE = rb"""%b%b["']?(?P<version>\d[\d.]*+)""" % (KEY_END, SPACE)
VERSION_FIELD = rb"(?:openapi|swagger)" + VERSION_VALUE
KNOWN_VERSION = rb"2\.0$|3\.\d\.\d+$"
SECTION_KEY = rb"(?:info|paths|components|definitions|webhooks)" + KEY_END
# A byte order mark, comments, YAML directives and the opening brace.
PREAMBLE = rb"(?:\xef\xbb\xbf)?(?:[\s{]++|[#%][^\r\n]*+|---)*+"
ROOT_FIELD = (
    rb"""["']?(?:openapi|swagger|info|servers|paths|webhooks|components|security\w*+|tags|externalDocs|host|basePath"""
    rb"|schemes|consumes|produces|definitions|parameters|responses|jsonSchemaDialect|\$self|x-[\w.-]++)" + KEY_END
)
ROOT_FIELD_START = compile_lazily(rb"%b(?:%b|\Z)" % (PREAMBLE, ROOT_FIELD))
# Comments and Markdown fences are invalid in JSON, which the check reports.
JSON_START = rb"\A(?:[\s\xef\xbb\xbf]|(?://|#|```)[^\n]*+|/\*.*?\*/)*+\{"
# YAML's first column, or the position or indentation of JSON's first key.
TOP_LEVEL_PREFIX = rb"""(?ms)(?:^|\A\xef\xbb\xbf|%b(?:\s*+|\r?(\n[ \t]++).*?\1))["']?""" % JSON_START
# An entry of a discriminator's mapping whose value is a pointer or a bare name.
INTERNAL_MAPPING_ENTRY = rb"""(?:"[^"]*+"|'[^']*+'|[^\s:]++): ?(?:["']#[^"']*+["']|["']?[\w-]++["']?)"""
INTERNAL_FLOW_MAPPING = rb"\s*+\{(?:\s*+%b,?)*+\s*+\}" % INTERNAL_MAPPING_ENTRY
INTERNAL_BLOCK_MAPPING = rb"\n( ++)%b(?:\n\1%b)*+\n(?!\1| *[#\n])" % (INTERNAL_MAPPING_ENTRY, INTERNAL_MAPPING_ENTRY)
# These match anything that could be a reference to another file.
EXTERNAL_REF_PATTERNS = (
    rb"""\$ref["']?\s*+:\s*+(?!["']#)""",
    rb"""operationRef["']?\s*+:\s*+(?!["']#)""",
    rb"""defaultMapping["']?\s*+:""",
    rb"""mapping["']?\s*+:(?!%b|%b)""" % (INTERNAL_FLOW_MAPPING, INTERNAL_BLOCK_MAPPING),
    rb"""openapi["']?\s*+:\s*+["']?3\.2""",  # In 3.2, a security requirement can be a reference.
)


def can_start_spec(prefix: bytes) -> bool:
    """Return False only if no spec starts with `prefix`. A serializer that sorts keys puts the version last."""
    return b"openapi" in prefix or b"swagger" in prefix or starts_with_root_field(prefix)


def starts_with_root_field(content: bytes) -> bool:
    """Return whether the first key in `content` is a top-level field of a spec, or `content` ends before any key."""
    return ROOT_FIELD_START.match(content) is not None


def has_version_key(content: bytes) -> bool:
    """Return whether `content` appears to have an `openapi` or `swagger` key at any depth."""
    return any(re.search(key + KEY_END, content) for key in VERSION_KEYS)


def is_certain_spec(content: bytes) -> bool:
    """Return whether `content` has a top-level version that is not just the version of a tool named `openapi`."""
    # A pattern that starts with a literal is searched many times faster, and rules out most large files.
    if not any(key in content and re.search(key + VERSION_VALUE, content) for key in VERSION_KEYS):
        return False
    match = re.search(TOP_LEVEL_PREFIX + VERSION_FIELD, content)
    return match is not None and bool(re.match(KNOWN_VERSION, match["version"]) or re.search(SECTION_KEY, content))


def can_have_external_refs(content: bytes) -> bool:
    """Return False only if the spec in `content` has no reference to another file."""
    return any(re.search(pattern, content) for pattern in EXTERNAL_REF_PATTERNS)
