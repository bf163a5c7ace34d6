"""Strict scanning, partial parsing, candidate streaming and lexing a large file do not change the findings."""

import random
import sys

import pytest

from anchorgate.gates.refs.comments.strict_scanner import scan_comments_strictly
from anchorgate.parsers.source.languages import LANGUAGE_BY_SUFFIX
from anchorgate.parsers.source.parser import ParseTask, find_matching_nodes
from support.sources import LANGUAGES, find_expected_lines, find_reported_lines

JAVASCRIPT_EXPRESSIONS = (
    *("a", "a / b", "a/b", "(a) / 2", "a[0]/2", "a<b", "a < b", "a << 2", "a <= b", "a /* it's */"),
    *("'// a'", '"/* a"', r"'\\'", r"'\'//'", "'a\\\n// b'"),
    *("/a/", "/a/g", "/'/", "/`/", '/["/]/', r"/\//", r"/a\/*/", "/[/*]/", "/[//]/", "/<a/"),
    *("`// a`", "`\n/* ${a}`", "`${a /* b */}`", "`${`//`}`", "`${'}'}//`", "`${{a}.a}//`", r"`\`//`"),
    *("<p>// a</p>", "<>it's</>", "<p a='//' /* b */ />"),
)
JAVASCRIPT_STATEMENTS = (
    *("x = %s;", "f(%s, %s);", "f(\n  %s,\n  %s\n);", "x = %s /* a */ + %s; // it's", "x = %s;// a"),
    *("if (a) %s;", "x = () => %s;", "function f() { return %s }", "x = !%s ? %s : 1;", "x = typeof %s;"),
)


@pytest.mark.parametrize("suffix", [".js", ".tsx"])
def test_strict_scanner_agrees_with_the_grammar(suffix):
    language = LANGUAGE_BY_SUFFIX[suffix]
    generator = random.Random(1)
    compared_count = 0
    for _ in range(2000):
        template = "\n".join(generator.choices(JAVASCRIPT_STATEMENTS, k=2))
        content = (template % tuple(generator.choices(JAVASCRIPT_EXPRESSIONS, k=template.count("%s")))).encode()
        comments = scan_comments_strictly(content, language.strict_pattern, len(content))
        root = ParseTask(content, language, "a").wait_for_root()
        if comments is not None and not root.has_error:
            nodes = find_matching_nodes(root, language, ["(comment)"])
            assert list(comments) == sorted(node.byte_range for node in nodes), content
            compared_count += 1
    assert compared_count > 300


def test_partial_parse_does_not_stop_inside_a_string_or_comment(project):
    files = {
        "template.js": "let a = `${b}\n// see #77\nlet c\n`\n",
        "block.js": "/* it's in #4321\nlet a\n*/\n",
        "text.jsx": "let a = <p>\n// see #77\nlet b\n</p>\n",
        "after-tag.jsx": "let a = <p/>, b = `${c}\n// see #77\nlet c\n`\n/* it's in #4321\nlet a\n*/\n",
        "nested.ts": "function a() {\n/['\"]/ // it's in #4321\nreturn\n}\n",
        "string.py": 'a = """\n# see #77\nimport b\n"""\n',
        "docstring.py": '"""See #4321.\nimport a\n"""\n',
        "operand.py": '"""see #77""" \\\nif a else b\n',
        "late.py": "# see #4321\nimport a\nb = 'see #77'\nimport c\n# see #4321\nimport d\n(((\n",
    }
    assert find_reported_lines(project, files) == find_expected_lines(files)


def test_candidate_streaming_finds_every_comment(project):
    files = {}
    for name, language in LANGUAGES.items():
        string_lines = (language.strings[0].replace("@@", "/* see #77 */ " * 30) + "\n") * 40
        comments = [form.replace("@@", "see #4321") for form in language.comments]
        files[name] = language.header + "".join(f"{string_lines}{comment}\n" for comment in comments)
    strings = '"// see #77", ' * 1100
    files["script.html"] = f"<script>a({strings}) // see #4321\n</script>\n<!-- see #4321 -->"
    files["page.php"] = f"<?php a({strings}1) ?>\n<script>// see #4321\n</script>"
    files["broken.js"] = f"a({strings}\n) = = (((\n// see #4321"
    files["macro.c"] = f"int a = b({strings}1);\n#define A 1 // see #4321\n"
    assert find_reported_lines(project, files) == find_expected_lines(files)


def test_skipping_code_does_not_skip_into_a_comment(project):
    files = {"a.js": "a('#77')//#4321\nb('#77')/*#4321*/\nc('#77', 'https://a.example/#77')\n"}
    assert find_reported_lines(project, files) == find_expected_lines(files)


def test_file_too_large_to_parse_gives_the_same_findings(project):
    files = {}
    for name, language in LANGUAGES.items():
        strings = [form.replace("@@", text) for form in language.strings for text in ("// #77", "# #77", "-- #77")]
        comments = [form.replace("@@", "see #4321") for form in language.comments]
        files[name] = language.header + "\n".join([*strings, *comments, "a" * (1 << 20), ""])
    files["docstring.py"] = 'a(\n"""#77""")\n"""See #4321."""\n' + "a" * (1 << 20)
    assert find_reported_lines(project, files) == find_expected_lines(files)


@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss is in kilobytes only on Linux")
@pytest.mark.parametrize(
    ("name", "statement", "last_line"),
    [("seed.sql", "INSERT INTO a VALUES (1, 'see #4321');\n", ""), ("data.js", "[1, 2], ", "'// see #4321'")],
    ids=["sql", "javascript"],
)
def test_peak_memory_is_at_most_20_times_the_size_of_a_large_file(project, name, statement, last_line):
    size = 4 << 20
    project.write({name: statement * (size // len(statement)) + last_line})
    script = (
        "import resource, subprocess, sys; subprocess.run([sys.executable, '-m', 'anchorgate', 'refs'], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    summary, peak_kilobytes = project.call(sys.executable, "-c", script).stdout.splitlines()
    assert summary.startswith("Checked 1 source file: clean.")
    assert int(peak_kilobytes) * 1024 < 20 * size
