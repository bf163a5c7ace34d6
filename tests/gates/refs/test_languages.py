"""In each language, comments are checked and strings are not."""

import sys

import pytest

from support.sources import LANGUAGES, NESTED_COMMENT, find_expected_lines, find_reported_lines

# The comment syntax of each language, at the start of a string and inside it.
COMMENT_LIKE_TEXTS = [
    f"{prefix}{text}" for prefix in ("", "a ") for text in ("// #77", "/* #77 */", "# #77", "-- #77", "<!-- #77 -->")
]


def build_files_for_all_languages(generate_sources):
    files = {}
    for name, language in LANGUAGES.items():
        files |= {f"{index}/{name}": language.header + text for index, text in enumerate(generate_sources(language))}
    return files


def test_every_comment_form_is_checked(project):
    def generate_sources(language):
        for form in language.comments:
            yield form.replace("@@", "see #4321") + "\n" + language.statement + "\n"

    files = build_files_for_all_languages(generate_sources)
    assert find_reported_lines(project, files) == find_expected_lines(files)


def test_strings_are_ignored_and_the_next_comment_is_checked(project):
    def generate_sources(language):
        for form in language.strings:
            for text in COMMENT_LIKE_TEXTS:
                yield form.replace("@@", text) + "\n" + language.comments[0].replace("@@", "see #4321") + "\n"

    files = build_files_for_all_languages(generate_sources)
    assert find_reported_lines(project, files) == find_expected_lines(files)


def test_block_comment_delimiter_in_a_string_does_not_start_a_comment(project):
    def generate_sources(language):
        for form in language.strings:
            for delimiter in ("/*", " /*", "--[[", "<!--"):
                lines = [form.replace("@@", f"{delimiter} see #77"), language.strings[0].replace("@@", "see #77")]
                yield "\n".join([*lines, *(comment.replace("@@", "see #4321") for comment in language.comments), ""])

    files = build_files_for_all_languages(generate_sources)
    files["after.css"] = 'a { content: ", " /* see #4321 */; quotes: "a"/* "b" */ }\na { content: "b"/* #4321 "c" */ }'
    assert find_reported_lines(project, files) == find_expected_lines(files)


@pytest.mark.parametrize(
    "invalid_syntax", ["(((", ")", "}", "= = =", "val x = 1 | 2", "@ ? \\ ~", "{{ .Values.a }}: {{ b"]
)
def test_file_with_a_syntax_error_is_checked(project, invalid_syntax):
    def generate_sources(language):
        for form in language.comments:
            if form == NESTED_COMMENT:
                continue
            comment = form.replace("@@", "it's in #4321")
            string = language.strings[0].replace("@@", "see #77")
            yield f"{comment}\n{string}\n{invalid_syntax}\n{comment}\n{string}\n{comment}"

    files = build_files_for_all_languages(generate_sources)
    assert find_reported_lines(project, files) == find_expected_lines(files)


def test_comments_in_embedded_code_are_checked(project):
    files = {
        "page.html": """
            <script>// #4321
            let a = "<!-- #77 -->"; /* #4321 */</script>
            <SCRIPT TYPE="text/JavaScript">// #4321
            </SCRIPT>
            <script type="application/json">{"a": 1} // #77</script>
            <script type="text/x-template"> // #77 </script>
            <style>a { color: #123456; background: url(//a.example/issues/77) }
            /* #4321 */</style>
            <p>// #77</p>
            <textarea><!-- #77 --></textarea>
            """,
        "dialects.sql": """
            # see #4321
            INSERT INTO `t` VALUES (1, 'it\\'s -- see #77'); -- see #4321
            SELECT `a -- see #77`;
            SET @a = N'a -- see #77';
            CREATE FUNCTION f() RETURNS int AS $$ BEGIN
              RAISE NOTICE 'a -- see #77'; -- see #4321
            END $$ LANGUAGE plpgsql;
            """,
        "Card.vue": """
            <template>
              <p v-if="a < b" @click="go('#77')">{{ a < b }} // #77</p>
              <!-- #4321 -->
            </template>
            <script setup lang="ts" generic="T extends Map<A, B>">
            const size = <number>raw // #4321
            </script>
            <style lang="scss" scoped>
            // #4321
            </style>
            """,
        "Card.svelte": """
            <script lang="ts">
              let a: number // #4321
            </script>
            {#if a < 3}<button on:click={() => a > 1}>#77</button>{/if}
            <!-- #4321 -->
            <style>/* #4321 */</style>
            """,
        "page.php": """
            <!-- #4321 -->
            <?php $a = 1; // #4321 ?>
            <p>// #77</p>
            <script>// #4321
            </script>
            """,
        "Help.jsx": """
            const help = <a title="// #77" rel="/* #77 */">
              // #77
              {/* #4321 */}
            </a>, slashes = /[/*]"/, text = "#77"; // #4321
            """,
        "macros.c": """
            #define LIMIT 3 // #4321
            #define TEXT "a // #77"
            #define BOTH(a) /* #4321 */ \\
                (a + 1) /* #4321 */
            #pragma once // #4321
            """,
        "Dockerfile": """
            FROM scratch
            RUN make \\
                # #4321
                && make install # #4321
            RUN echo "a # #77" a#77
            COPY <<END /notes
            # #77
            END
            ENV a=#7777
            RUN --network=none <<END
            echo "# #77" # #4321
            END
            """,
        "a.swift": 'let a = "\\(b /* #4321 */)"\nlet c = "/* #77 */)"',
    }
    assert find_reported_lines(project, files) == find_expected_lines(files)


def test_python_string_is_a_docstring_only_as_a_statement(project):
    files = {
        "a.py": '''
            r"""#4321"""
            def f(a="#77"):
                """One \\n two
                #4321"""
                "#77".join(a)
                "#77", a
                print("#77")
                return "#77"
            LIMIT = 3
            "An attribute's docstring, " "#4321"  # A comment.
            '''
    }
    assert find_reported_lines(project, files) == find_expected_lines(files)


def test_language_is_detected_from_file_name_or_shebang(project):
    comment = "# see #4321\n"
    supported_files = dict.fromkeys(
        ("A.PY", "Dockerfile.dev", "web.Dockerfile", "Containerfile", "Gemfile", ".bashrc", "a.sh.in", "Makefile.am"),
        comment,
    )
    for index, line in enumerate(("/bin/sh", "/usr/bin/env -S bash -e", " /usr/bin/python3.12", "/usr/bin/env ruby")):
        supported_files[f"script{index}"] = f"#!{line}\n{comment}"
    unsupported_files = dict.fromkeys(("notes.md", "Dockerfile.md", "LICENSE"), comment)
    unsupported_files["perl"] = f"#!/opt/node/bin/perl\n{comment}"
    assert find_reported_lines(project, supported_files | unsupported_files) == find_expected_lines(supported_files)
    assert "Skipped 4 files in languages it does not know." in project.run("refs").stdout


def test_comments_after_syntax_that_a_grammar_lacks_are_checked(project):
    zsh = 'hosts=(${(f)"$(cat hosts.txt)"})\n# see #4321\ntag="${(U)"${$(( [##36]$RANDOM ))}":1:4}"\necho "a" # #4321\n'
    files = {
        "hosts.zsh": zsh,
        "sourced_by_zsh.sh": zsh,
        "Branch.cs": 'class A { int B() {\n#if C\nreturn 1;\n#else\nreturn D("#77"); // see #4321\n#endif\n} }',
        "substitution.sh": 'a="$(\n  b # see #4321\n)"\n',
        "empty_comment.html": "<!--><p>see #77</p>",
        "stray_quote.sh": 'echo "a\n# see #4321\necho "b"\n# see #4321\n',
        "unterminated.cmake": "set(a [[\n# see #4321\n",
        "flat_comments.sql": "/* a/* */ SELECT '#77'; /* see #4321 */\nSELECT '#77';",
        "backslash.sql": "SELECT 'C:\\\\', 'C:\\', '-- #77';\n-- it's in #4321\n",
        "omitted_end_tags.html": "<table>" + "<tr><td>a<td><p>b\n" * 20_000 + "<!-- #4321 -->",
    }
    assert find_reported_lines(project, files) == find_expected_lines(files)


def test_missing_grammar_affects_only_its_language(project):
    project.write({"a.dart": "// see #4321\n", "b.js": "// see #4321\n"})
    script = "import sys, anchorgate.cli; sys.modules['tree_sitter_dart'] = None; sys.exit(anchorgate.cli.main())"
    result = project.call(sys.executable, "-c", script, "refs", "--format", "json")
    assert (result.exit_code, result.findings) == (2, [("ticket-ref", "b.js", 1)])
    assert "a.dart: cannot load the dart grammar" in result.stderr
