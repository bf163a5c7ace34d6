"""The conventions for vendored, generated and test files."""

import pytest

from anchorgate.files.classification import classify_files, classify_path
from anchorgate.files.snapshots import WorkingTreeSnapshot


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("vendor/a/tests/b.go", "vendored"),
        ("lib/third_party/a.c", "vendored"),
        ("src/__generated__/a.ts", "generated"),
        ("api/openapi.gen.yaml", "generated"),
        ("src/test/resources/a.yaml", "test"),
        ("pkg/testdata/a.json", "test"),
        ("spec/fixtures/a.yaml", "test"),
        ("src/a.spec.ts", "test"),
        ("src/OrderTest.java", "test"),
        ("spec/openapi.yaml", None),
        ("api/shop.spec.yaml", None),
        ("api/latest/contest.yaml", None),
        ("src/vendors/vendor.py", None),
    ],
)
def test_path_is_classified_by_convention(path, expected):
    assert classify_path(path) == expected


def test_gitattributes_take_precedence_over_conventions(repo):
    repo.write({".gitattributes": "vendor/own.js -linguist-vendored\napi.js gitlab-generated\n"})
    paths = [str(repo.path / name) for name in ("vendor/a.js", "api.js", "vendor/own.js", "a.js")]
    assert classify_files(paths, WorkingTreeSnapshot(), str(repo.path)) == {paths[0]: "vendored", paths[1]: "generated"}
