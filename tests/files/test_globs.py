"""Lists of path patterns."""

import pytest

from anchorgate.files.globs import evaluate_patterns, match_patterns


@pytest.mark.parametrize(
    ("patterns", "path", "expected"),
    [
        (["api/**", "!api/legacy"], "api/v2/a.yaml", True),
        (["api/**", "!api/legacy"], "api/legacy/a.yaml", False),
        (["api", "!api/legacy", "api/legacy/a.yaml"], "api/legacy/a.yaml", True),
        (["!api/legacy", "api"], "api/legacy/a.yaml", True),
        (["!api/legacy"], "docs/a.yaml", True),
        (["!api/legacy"], "api/legacy/a.yaml", False),
        (["api", "!api/legacy"], "docs/a.yaml", False),
        (["./!notes"], "!notes/a.yaml", True),
        (["*.yaml"], "api/a.yaml", False),
        ([], "a.yaml", False),
    ],
)
def test_last_matching_pattern_decides(tmp_path, patterns, path, expected):
    assert match_patterns(str(tmp_path / path), patterns, str(tmp_path)) is expected


@pytest.mark.parametrize(("path", "expected"), [("a/b.js", True), ("a/own.js", False), ("a/b.py", None)])
def test_pattern_without_slash_can_match_at_any_depth(tmp_path, path, expected):
    assert evaluate_patterns(str(tmp_path / path), ["*.js", "!own.js"], str(tmp_path), at_any_depth=True) is expected
