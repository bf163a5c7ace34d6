"""Compares a PR body with its diff."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from anchorgate.core.findings import Finding, Location
from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.body import rules
from anchorgate.gates.body.body import Body
from anchorgate.gates.body.changed_file import ChangedFile, find_added_lines, iter_hunk_lines
from anchorgate.gates.body.content import to_content_line
from anchorgate.gates.body.markdown.line_builder import Line
from anchorgate.gates.body.template import Template

if TYPE_CHECKING:
    from anchorgate.gates.body.diff_loader import Diff

CLAUSE_END = r"[.;!](?: |$)"
# Up to four adjectives. A preposition or article in between means that something else was added.
MODIFIERS = r"(?:(?!(?:to|for|in|on|of|the|from|with|that|so|when|by|into|as|at|and|then|existing)\b)[\w`/-]+ ){0,4}?"
# "Test" is also an adjective, as in "a test helper", so the next word must start a new phrase.
TESTS = (
    r"(?:tests|(?:test (?:cases?|coverage|suites?)|test)(?= ?$| ?[,:(`]"
    r"| (?:for|to|that|which|in|covering|verifying|and|with|of|was|is|has)\b))(?![\w/-])"
)
CLAIM_VERB = (
    r"(?i)\b(?:add(?:s|ed)|wrote|written|introduce[sd]|(?:pr|change|patch) includes) "
    r"|^\W*(?:add|adding|includes|(?:a )?new) "
)
CLAIM_OBJECT = compile_lazily(MODIFIERS + TESTS, re.IGNORECASE)
PASSIVE_CLAIM = r"(?i)\btests? (?:cases? )?(?:(?:were|was|are|is|have been|has been) )?(?:added|included)\b"
CLAIM_STEMS = ("add", "wrote", "written", "introduc", "includ", "new")
# A clause with one of these is a negation, a condition, a plan or about another change.
CLAIM_QUALIFIER = (
    r"(?i)\b(?:no|not|none|never|without|if|unless|or|will|would|could|should|later|follow-?up|separate|previous(?:ly)?"
    r"|earlier|already|existing|upstream|(?:his|her|their) pr|locally|manual(?:ly)?"
    r"|temporar(?:y|ily)|n/a|todo|where \w+|as needed"
    r"|when \w+ble|(?:in|by) (?:pr )?(?:#\d+|https?|[a-z]+-\d+))\b|n[’']t\b|\?|/updated|^\W*(?:reverts?|removes?)\b"
)
PLANNED_WORK = r"(?i)\b(?:to ?dos?|follow[- ]?ups?|future|next steps|remaining|later|out of scope|post-merge)\b"
TEST_CODE = (
    r"(?i:assert)|\b(?:expect|it|test|describe|TEST\w*)[(.]|#\[[\w:]*test|@\w*Test\b|\[(?:Fact|Theory|Test)\b"
    r"|\b(?:def|fn|func|void|sub) [Tt]est|^\s*(?:test|it) [\"']|>>> "
)
INLINE_TEST_MODULE = r"#\[cfg\((?:all\()?test\b"
QUALIFIED_NAME = r"[A-Za-z_]\w*(?:(?:\.|::|#|->)[A-Za-z_]\w*)*"
# Distinguishes an identifier from a word, a command or a file name.
IDENTIFIER_SHAPE = r"[a-z0-9][A-Z]|[^\W_]_[^\W_]|::|\(\)"
TEST_NAME = r"(?i:\btests?_|_tests?\b)|(?:Tests?|Suite|Spec)\b|\bTest[A-Z]"
DEPENDENCY_FILE = (
    r"[.-]lock(?:\.\w+)?$|(?:^|/)(?:package\.json|pom\.xml|go\.(?:mod|sum)|Gemfile|(?:Cargo|pyproject)\.toml"
    r"|requirements[\w-]*\.txt|build\.(?:gradle(?:\.kts)?|sbt)|libs\.versions\.toml|deps/[^/]+)$"
)
MIN_IDENTIFIER_COUNT = 3


class DiffClaims(NamedTuple):
    """What a body says about its diff."""

    test_claim_line: Line | None
    identifiers: set[str]  # Empty if the body names fewer than `MIN_IDENTIFIER_COUNT`.


def find_diff_claims(body: Body, template: Template) -> DiffClaims | None:
    """Return the statements of `body` that its diff can contradict, or None if there are none."""
    lines = [line for line in body.lines if line.kind in ("text", "row") and not line.is_appended]
    test_claim_line = _find_test_claim(lines, template)
    code_spans = {
        span for line in lines if line.code_spans and template.is_authored(line.text) for span in line.code_spans
    }
    identifiers = _find_identifiers(code_spans)
    if test_claim_line is None and not identifiers:
        return None
    return DiffClaims(test_claim_line, identifiers)


def check_diff_claims(claims: DiffClaims, body: Body, diff: "Diff") -> Iterator[Finding]:
    """Report each of `claims` that `diff` does not support. An empty diff contradicts nothing."""
    if not any(diff.iter_files(body.text)):
        return
    if claims.test_claim_line and not _has_test_changes(diff, body):
        yield rules.UNSUPPORTED_CLAIM.create_finding(
            "this line says that tests were added, but the diff changes no test file and adds no test or assertion",
            Location(body.path, claims.test_claim_line.number, 1),
            hint="commit the tests, or correct the statement",
        )
    # The body of a dependency update names the dependency's identifiers.
    is_dependency_update = all(re.search(DEPENDENCY_FILE, path) for path in diff.relative_paths)
    if claims.identifiers and not is_dependency_update and not _has_any_identifier(diff, claims.identifiers, body):
        yield rules.UNRELATED_BODY.create_finding(
            "none of the identifiers that the body names in backticks is in the diff",
            Location(body.path),
            hint="check that the body describes this change",
        )


def _find_test_claim(lines: list[Line], template: Template) -> Line | None:
    """Return the first line that says that tests were added, except under a heading such as "Next steps"."""
    lead_in = ""
    for line in lines:
        if _is_test_claim(line, template) and not re.search(PLANNED_WORK, lead_in):
            return line
        if line.rank or line.text.endswith(":"):
            lead_in = line.text
    return None


def _is_test_claim(line: Line, template: Template) -> bool:
    # The substring tests avoid compiling the patterns for most bodies.
    text = line.prose.lower()
    if "test" not in text or not any(stem in text for stem in CLAIM_STEMS):
        return False
    if line.is_explicit_heading or line.strikethrough_text:
        return False
    is_checked = to_content_line(line).is_checked
    if is_checked is False or not (is_checked or template.is_authored(line.text)):
        return False
    clauses = re.split(CLAUSE_END, line.prose)
    return any(_mentions_added_tests(clause) and not re.search(CLAIM_QUALIFIER, clause) for clause in clauses)


def _mentions_added_tests(clause: str) -> bool:
    has_active_claim = any(CLAIM_OBJECT.match(clause, verb.end()) for verb in re.finditer(CLAIM_VERB, clause))
    return has_active_claim or bool(re.search(PASSIVE_CLAIM, clause))


def _find_identifiers(code_spans: set[str]) -> set[str]:
    """Return the names to search for. The name of a test that was only run does not count toward the minimum."""
    if len(code_spans) < MIN_IDENTIFIER_COUNT:
        return set()
    identifier_spans = {
        span.removesuffix("()")
        for span in code_spans
        if re.fullmatch(rf"{QUALIFIED_NAME}(?:\(\))?", span)
        and re.search(IDENTIFIER_SHAPE, span)
        and not re.search(TEST_NAME, span)
    }
    if len(identifier_spans) < MIN_IDENTIFIER_COUNT:
        return set()
    # The source has the parts of a qualified name, and other spans can contain an identifier too.
    names = {name for span in code_spans for name in re.findall(r"\w+", span) if re.search(IDENTIFIER_SHAPE, name)}
    return names | {max(re.findall(r"\w+", span), key=len) for span in identifier_spans}


def _has_any_identifier(diff: "Diff", identifiers: set[str], body: Body) -> bool:
    texts = chain(diff.relative_paths, chain.from_iterable(map(iter_hunk_lines, diff.iter_files(body.text))))
    return any(not identifiers.isdisjoint(re.findall(r"\w+", text)) for text in texts)


def _has_test_changes(diff: "Diff", body: Body) -> bool:
    if diff.has_test_path():
        return True
    return any(map(_adds_test_code, diff.iter_files(body.text)))


def _adds_test_code(file: ChangedFile) -> bool:
    """Return whether `file` gains a test, an assertion, or any line in a test module at its end."""
    added_lines = find_added_lines(file.old_text, file.new_text)
    if any(re.search(TEST_CODE, line) for line in added_lines):
        return True
    return bool(find_added_lines(_get_test_module(file.old_text), _get_test_module(file.new_text)))


def _get_test_module(text: str) -> str:
    match = re.search(rf"{INLINE_TEST_MODULE}[^\n]{{0,200}}\s+mod \w+ \{{", text)
    if match is None:
        return ""
    return text[match.start() :]
