"""Any file content gives a result, or an error that names the cause."""

import os
import random
import sys

import pytest

from support.sources import LANGUAGES

REFERENCE_COMMENT = "// é #4321\n"
OPENING_DELIMITERS = [
    "(",
    "[",
    "{",
    "<a>",
    '"${',
    '"#{',
    'f"{',
    "`${",
    "$(",
    "- ",
    "? ",
    '"\\(',
    "cat <<A ",
    "<<A\n",
    '"',
    "\\",
]
MUTATION_FRAGMENTS = [
    *OPENING_DELIMITERS,
    "/*",
    "*/",
    "'",
    "\n",
    "\r",
    "\t",
    "@A",
    "#",
    "</",
    "?>",
    "é",
    "\udce9",
    "\ufeff",
    " #4321 ",
    "A" * 2000,
]
SEED_COUNT = 400 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 1


def build_sample(language):
    lines = [form.replace("@@", "see #4321") for form in language.comments + language.strings]
    return language.header + "\n".join(lines) + "\n"


def mutate_text(text, rng):
    for _ in range(rng.randint(1, 6)):
        start = rng.randrange(len(text) + 1)
        text = (
            text[:start]
            + rng.choice(MUTATION_FRAGMENTS) * rng.choice((0, 1, 1, 2, 40))
            + text[start + rng.randrange(9) :]
        )
    return text[: rng.choice((None, None, rng.randrange(len(text) + 1)))].encode(errors="surrogateescape")


def test_encodings_and_line_endings_give_the_same_finding(project):
    clean = f"a();\n{REFERENCE_COMMENT}"
    files = {
        "clean.js": clean.encode(),
        "bom.js": clean.encode("utf-8-sig"),
        "crlf.js": clean.replace("\n", "\r\n").encode(),
        "cr.js": clean.replace("\n", "\r").encode(),
        "latin.js": clean.encode("latin-1"),
        "nul.js": clean.replace("a()", "a('\0', 'a separator that git would take for a sign of binary data')").encode(),
        "unended.js": clean.rstrip().encode(),
    }
    findings = project.write(files).run_json("refs").json["findings"]
    assert [(finding["path"], finding["line"], finding["column"]) for finding in findings] == [
        (name, 2, 6) for name in sorted(files)
    ]


def test_invalid_utf8_does_not_hide_a_reference_in_any_language(project):
    def build_source(language):
        return f"{language.strings[0].replace('@@', 'é')}\n{language.comments[0].replace('@@', 'é é#4321')}\n"

    files = {name: (language.header + build_source(language)).encode("latin-1") for name, language in LANGUAGES.items()}
    assert [path for _, path, _ in project.write(files).run_json("refs").findings] == sorted(files)


def test_unreadable_files_are_reported_and_other_files_are_checked(project):
    project.write(
        {"a.js": REFERENCE_COMMENT, "wide.js": REFERENCE_COMMENT.encode("utf-16"), "deep.yml": "- " * 300 + "a # #4321"}
    )
    result = project.run_json("refs", "a.js", "wide.js", "deep.yml", "gone.js")
    assert (result.exit_code, result.findings) == (2, [("ticket-ref", "a.js", 1)])
    assert result.stderr.splitlines() == [
        "anchorgate: gone.js: no such file",
        "anchorgate: wide.js: is UTF-16; save the file as UTF-8",
        "anchorgate: deep.yml: nesting exceeds the limit of 128 levels",
    ]


def test_wide_indentation_is_not_deep_nesting(project):
    project.write({"a.yml": ("a: |\n" + " " * 400 + "b\n# see #4321\n") * 200})
    assert len(project.run_json("refs").findings) == 200


def test_findings_on_a_minified_line_are_limited(project):
    result = project.write({"a.ts": "a('#77');/* #4321 */" * 20_000 + "\n// #8765"}).run("refs")
    assert result.exit_code == 1
    assert len(result.stdout) < 5000
    assert "further references on this line are omitted" in result.stdout
    assert "a.ts:2:4: ticket-ref" in result.stdout


def test_backtracking_custom_patterns_terminate(project):
    project.write({"anchorgate.toml": "refs.patterns = ['(a+)+b', 'x.*y|x']", "a.js": "// " + "aaaaaaaaax" * 30_000})
    assert project.run("refs").exit_code == 1


def test_parser_timeout_is_reported_and_other_files_are_checked(project):
    project.write({"a.lua": "<x-y>" * 200_000 + "-- #4321", "b.js": REFERENCE_COMMENT})
    short_timeout_script = (
        "import sys, anchorgate.cli, anchorgate.parsers.source.parser as parsing;"
        "parsing.PARSE_TIMEOUT_SECONDS, parsing.TIMEOUT_SECONDS_PER_BYTE = 0.5, 0;"
        "sys.exit(anchorgate.cli.main())"
    )
    result = project.call(sys.executable, "-c", short_timeout_script, "refs", "--format", "json")
    assert (result.exit_code, result.findings) == (2, [("ticket-ref", "b.js", 1)])
    assert "a.lua: parsing timed out after 0.5 s" in result.stderr


def test_deep_nesting_and_long_tokens_crash_no_grammar(project):
    nested_blocks = "".join(f"{' ' * depth}if a:\n{' ' * depth} 'b'\n" for depth in range(600))
    malformed_texts = [
        *(delimiter * 300 for delimiter in OPENING_DELIMITERS),
        nested_blocks,
        "<<" + "A" * 5000,
        "<" + "a" * 5000 + ">",
        "val a = 1\n@A",
    ]
    files = {
        f"{index}/{name}": build_sample(language) + text + " #4321"
        for name, language in LANGUAGES.items()
        for index, text in enumerate(malformed_texts)
    }
    result = project.write(files).run_json("refs")
    rejected_paths = {line.split(": ")[1] for line in result.stderr.splitlines()}
    assert {os.path.basename(path) for path in rejected_paths} == {"a.py", "a.yml"}
    assert {path for _, path, _ in result.findings} == set(files) - rejected_paths


@pytest.mark.parametrize("seed", range(SEED_COUNT))
def test_mutated_sources_give_findings_or_limit_errors(project, seed):
    rng = random.Random(seed)
    files = {
        f"{index}/{name}": mutate_text(build_sample(language), rng)
        for name, language in LANGUAGES.items()
        for index in range(40)
    }
    result = project.write(files).run_json("refs")
    assert result.exit_code in (1, 2), result.stderr
    assert all(
        "nesting exceeds the limit" in line or "parsing timed out" in line for line in result.stderr.splitlines()
    )
    for finding in result.json["findings"]:
        lines = files[finding["path"]].removeprefix(b"\xef\xbb\xbf").splitlines()
        text_at_column = lines[finding["line"] - 1].decode(errors="replace")[finding["column"] - 1 :]
        assert text_at_column.startswith(finding["message"].removeprefix("this comment cites ").split(", which")[0])
