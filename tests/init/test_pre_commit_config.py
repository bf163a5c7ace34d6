import pytest

from anchorgate.core.errors import CannotCheck
from anchorgate.init.installation import Origin
from anchorgate.init.pre_commit_config import add_pre_commit_hook

NAME = ".pre-commit-config.yaml"
ORIGIN = Origin("https://example.com/anchorgate", "abc123")
INDENTED = "  - repo: https://example.com/anchorgate\n    rev: abc123\n    hooks:\n      - id: anchorgate\n"
FLUSH = "- repo: https://example.com/anchorgate\n  rev: abc123\n  hooks:\n  - id: anchorgate\n"
WIDE = "-   repo: https://example.com/anchorgate\n    rev: abc123\n    hooks:\n    -   id: anchorgate\n"
FLOW = '{"repo": "https://example.com/anchorgate", "rev": "abc123", "hooks": [{"id": "anchorgate"}]}'
OTHER = "  - repo: other\n    rev: 'v1'   # pinned\n    hooks:\n      - id: café\n"
# The text before the insertion, the insertion, and the text after it.
INSERTIONS = [
    ("", f"repos:\n{INDENTED}", ""),
    ("# No hooks yet.", f"\nrepos:\n{INDENTED}", ""),
    ("---\nci:\n  repos: []\n", f"repos:\n{INDENTED}", ""),
    ("repos:  # None yet.\n", INDENTED, "fail_fast: true\n"),
    (f"# Hooks\n\nrepos:\n{OTHER}", INDENTED, ""),
    (f"repos:\n{OTHER}".rstrip(), f"\n{INDENTED}", ""),
    (f"repos:\n{OTHER}      # - id: disabled\n", INDENTED, "\n# For the service.\nci:\n  skip: [a]\n"),
    (f"repos:\n{OTHER}        args: [\n          a,\n        ]  # Flow.\n", INDENTED, "...\n"),
    (f"repos:\n{OTHER}        exclude: |\n          (?x)a\n          # Text.\n\n", INDENTED, "fail_fast: true\n"),
    (f"files: &files ^src/\n'repos':\n{OTHER}        files: *files\n", INDENTED, ""),
    (f"repos:\n{OTHER}        args:\n", INDENTED, "# The end.\n"),
    ("repos:\n- repo: meta\n  hooks:\n  - id: identity\n", FLUSH, "# The end.\nexclude: x\n"),
    ("repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n", WIDE, ""),
    ("repos:\n  - {repo: meta, hooks: [{id: identity}]}\n", INDENTED, ""),
    ("repos: [", FLOW, "]  # None yet.\n"),
    ("repos: [\n  {repo: meta, hooks: []}", f", {FLOW}", ",  # Last.\n]\n"),
]


@pytest.mark.parametrize(("before", "insertion", "after"), INSERTIONS)
@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_insertion_preserves_every_other_byte(project, before, insertion, after, bom, newline):
    newline = newline if "\n" in before + after else "\n"
    project.write({NAME: (bom + before + after).replace("\n", newline).encode()})
    assert [add_pre_commit_hook(str(project.path), ORIGIN) for _ in range(2)] == [True, False]
    assert project.read(NAME) == (bom + before + insertion + after).replace("\n", newline)


@pytest.mark.parametrize(
    "text",
    ["- repo: legacy\n", "repos: text\n", "repos: {a: b}\n", "{fail_fast: true}\n", "repos: [\n"],
)
def test_unsupported_config_is_unchanged(project, text):
    project.write({NAME: text})
    with pytest.raises(CannotCheck):
        add_pre_commit_hook(str(project.path), ORIGIN)
    assert project.read(NAME) == text


@pytest.mark.parametrize(
    ("hooks", "is_added"),
    [
        ("{id: openapi}, {id: enum-lockstep}, {id: new-ticket-refs}", False),
        ("{id: gates, entry: uv run anchorgate preflight --hook}", False),
        ("{id: pr-body}, {id: openapi}", True),
    ],
)
def test_hook_is_added_unless_the_file_gates_already_run(project, hooks, is_added):
    project.write({NAME: f"repos:\n  - repo: x\n    hooks: [{hooks}]\n  # - id: anchorgate\n"})
    assert add_pre_commit_hook(str(project.path), ORIGIN) == is_added


@pytest.mark.parametrize(("version", "is_overridden"), [("python3.9", True), ("3.10", True), ("python3.12", False)])
def test_unsupported_default_python_is_overridden(project, version, is_overridden):
    project.write({NAME: f"default_language_version:\n  python: {version}\n"})
    add_pre_commit_hook(str(project.path), ORIGIN)
    assert ("language_version: python3\n" in project.read(NAME)) == is_overridden


@pytest.mark.parametrize("origin", [None, ORIGIN._replace(commit="1234567890")])
def test_new_config_is_valid(project, origin):
    add_pre_commit_hook(str(project.path), origin)
    assert project.call("pre-commit", "validate-config", NAME).exit_code == 0


@pytest.mark.parametrize(("inputs", "has_warning"), [("{}", True), ("{fetch-depth: 0}", False)])
def test_shallow_pre_commit_job_gets_a_warning(repo, inputs, has_warning):
    workflow = f"""
    jobs:
      release:
        steps: [{{uses: actions/checkout@v6, with: {{fetch-depth: 0}}}}]
      lint:
        steps: [{{uses: actions/checkout@v6, with: {inputs}}}, {{uses: pre-commit/action@v3}}]
    """
    stdout = repo.write({".github/workflows/lint.yaml": workflow}).run("init", "--pre-commit").stdout
    assert ("Add `fetch-depth: 0` to the checkout in .github/workflows/lint.yaml" in stdout) == has_warning
