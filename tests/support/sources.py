"""Source templates for every supported language. `@@` is the placeholder for the text of a comment or a string."""

from textwrap import dedent
from typing import NamedTuple


class SourceTemplates(NamedTuple):
    comments: list
    strings: list
    header: str = ""  # The text that a file must start with, such as a package clause.

    @property
    def statement(self):
        """A valid statement that contains no comment and no ticket reference."""
        return self.strings[0].replace("@@", "text")


def wrap_literals(statement, *literals):
    """Return one copy of `statement` for each of `literals`, with the literal substituted for `%`."""
    return [statement.replace("%", literal) for literal in literals]


HASH_COMMENTS = ["# @@"]
BLOCK_COMMENTS = ["/* @@ */", "/**\n * @@\n */"]
C_COMMENTS = ["// @@", "/// @@", *BLOCK_COMMENTS]
NESTED_COMMENT = "/* a /* b */\n @@ */"
NESTABLE_COMMENTS = [*C_COMMENTS, NESTED_COMMENT]
DOUBLE_QUOTED = '"@@"'
SINGLE_QUOTED = "'@@'"
TRIPLE_QUOTED = '"""\n@@\n"""'
BACKTICK_QUOTED = "`\n@@\n`"
JAVASCRIPT_TEMPLATES = SourceTemplates(
    C_COMMENTS, wrap_literals("let a = %;", DOUBLE_QUOTED, SINGLE_QUOTED, BACKTICK_QUOTED, "`${b}@@`")
)
MARKUP_TEMPLATES = SourceTemplates(
    ["<!-- @@ -->", "<!--\n@@\n-->"], wrap_literals("<a title=%>b</a>", DOUBLE_QUOTED, SINGLE_QUOTED)
)
SHELL_TEMPLATES = SourceTemplates(
    HASH_COMMENTS,
    [
        *wrap_literals("a=%", DOUBLE_QUOTED, SINGLE_QUOTED, '"\n@@"', '"$b @@"'),
        "cat <<A\n@@\nA",
        "cat <<A <<'B'\n@@\nA\nit's @@\nB",
    ],
)

LANGUAGES = {
    "a.js": JAVASCRIPT_TEMPLATES,
    "a.ts": JAVASCRIPT_TEMPLATES,
    "a.tsx": JAVASCRIPT_TEMPLATES,
    "a.py": SourceTemplates(
        HASH_COMMENTS, wrap_literals("a = %", DOUBLE_QUOTED, SINGLE_QUOTED, TRIPLE_QUOTED, 'f"{b}@@"', 'rb"@@"')
    ),
    "a.go": SourceTemplates(C_COMMENTS, wrap_literals("var a = %", DOUBLE_QUOTED, BACKTICK_QUOTED), "package a\n"),
    "a.rs": SourceTemplates(
        [*NESTABLE_COMMENTS, "//! @@"],
        wrap_literals("const A: &str = %;", DOUBLE_QUOTED, 'r#"\n@@"#', 'b"@@"', '"\n@@"'),
    ),
    "A.java": SourceTemplates(C_COMMENTS, wrap_literals("class A { String a = %; }", DOUBLE_QUOTED, TRIPLE_QUOTED)),
    "a.kt": SourceTemplates(
        NESTABLE_COMMENTS, wrap_literals("val a = %", DOUBLE_QUOTED, TRIPLE_QUOTED, '"${b}@@"', '"""@@"""')
    ),
    "a.c": SourceTemplates(C_COMMENTS, [*wrap_literals("char *a = %;", DOUBLE_QUOTED, 'L"@@"'), '#define A "@@"']),
    "a.cpp": SourceTemplates(C_COMMENTS, wrap_literals("auto a = %;", DOUBLE_QUOTED, 'R"x(\n@@\n)x"')),
    "A.cs": SourceTemplates(
        C_COMMENTS, wrap_literals("var a = %;", DOUBLE_QUOTED, '@"\n@@"', TRIPLE_QUOTED, '$"{b}@@"', '$@"@@"')
    ),
    "a.rb": SourceTemplates(
        [*HASH_COMMENTS, "=begin\n@@\n=end"],
        wrap_literals("a = %", DOUBLE_QUOTED, SINGLE_QUOTED, "<<~A\n@@\nA", "%q(@@)", '"#{b}@@"'),
    ),
    "a.php": SourceTemplates(
        [*C_COMMENTS, *HASH_COMMENTS],
        wrap_literals("$a = %;", DOUBLE_QUOTED, SINGLE_QUOTED, "<<<A\n@@\nA", "<<<'A'\n@@\nA"),
        "<?php\n",
    ),
    "a.swift": SourceTemplates(
        NESTABLE_COMMENTS, wrap_literals("let a = %", DOUBLE_QUOTED, TRIPLE_QUOTED, '#"@@"#', '"\\(b)@@"')
    ),
    "a.scala": SourceTemplates(
        NESTABLE_COMMENTS, wrap_literals("val a = %", DOUBLE_QUOTED, TRIPLE_QUOTED, 's"${b}@@"', 's"""@@"""')
    ),
    "a.lua": SourceTemplates(
        ["-- @@", "--[[\n@@\n]]", "--[=[ ]]\n@@ ]=]"],
        wrap_literals("a = %", DOUBLE_QUOTED, SINGLE_QUOTED, "[[\n@@\n]]"),
    ),
    "a.sh": SHELL_TEMPLATES,
    "a.zsh": SHELL_TEMPLATES,
    "a.yml": SourceTemplates(
        HASH_COMMENTS, wrap_literals("a: %", DOUBLE_QUOTED, SINGLE_QUOTED, "|\n  @@", ">-\n  b\n  @@")
    ),
    "a.toml": SourceTemplates(
        HASH_COMMENTS, wrap_literals("a = %", DOUBLE_QUOTED, SINGLE_QUOTED, TRIPLE_QUOTED, "'''\n@@'''")
    ),
    "a.sql": SourceTemplates(
        ["-- @@", *BLOCK_COMMENTS, NESTED_COMMENT],
        wrap_literals("SELECT %;", SINGLE_QUOTED, DOUBLE_QUOTED, "'\n@@'", "$$@@$$"),
    ),
    "a.css": SourceTemplates(BLOCK_COMMENTS, wrap_literals("a { content: % }", DOUBLE_QUOTED, SINGLE_QUOTED)),
    "a.scss": SourceTemplates(
        C_COMMENTS, [*wrap_literals("$a: %;", DOUBLE_QUOTED, SINGLE_QUOTED), '@include a($b, (c: "@@"));']
    ),
    "a.html": MARKUP_TEMPLATES,
    "a.vue": MARKUP_TEMPLATES,
    "a.svelte": MARKUP_TEMPLATES,
    "Dockerfile": SourceTemplates(
        HASH_COMMENTS, ['LABEL a="@@"', "ENV a='@@'", 'CMD ["@@"]', 'RUN echo "@@"', 'ARG a="@@"'], "FROM a\n"
    ),
    "a.tf": SourceTemplates(
        [*HASH_COMMENTS, *C_COMMENTS],
        wrap_literals("a = %", DOUBLE_QUOTED, "<<A\n@@\nA", '"${b}@@"', "<<-A\n  ${b}\n  @@\n  A"),
    ),
    "a.dart": SourceTemplates(
        NESTABLE_COMMENTS, wrap_literals("var a = %;", DOUBLE_QUOTED, SINGLE_QUOTED, TRIPLE_QUOTED, "r'@@'", '"${b}@@"')
    ),
    "a.m": SourceTemplates(C_COMMENTS, wrap_literals("NSString *a = %;", '@"@@"', DOUBLE_QUOTED)),
    "a.ex": SourceTemplates(
        [*HASH_COMMENTS, '@doc """\n@@\n"""'],
        wrap_literals("a = %", DOUBLE_QUOTED, TRIPLE_QUOTED, "~s|@@|", '"#{b}@@"'),
    ),
    "a.ps1": SourceTemplates(
        [*HASH_COMMENTS, "<#\n@@\n#>"],
        wrap_literals("$a = %", DOUBLE_QUOTED, SINGLE_QUOTED, '@"\n" @@\n"@', "@'\n@@\n'@", '"`"@@"'),
    ),
    "a.groovy": SourceTemplates(
        C_COMMENTS, wrap_literals("def a = %", DOUBLE_QUOTED, SINGLE_QUOTED, TRIPLE_QUOTED, "$/\n@@/$", '"${b("c")}@@"')
    ),
    "Makefile": SourceTemplates(
        [*HASH_COMMENTS, "a = b # @@", "a:\n\t@# @@"], wrap_literals("a:\n\techo %", DOUBLE_QUOTED, SINGLE_QUOTED)
    ),
    "CMakeLists.txt": SourceTemplates(
        [*HASH_COMMENTS, "#[[\n@@\n]]"], wrap_literals("set(a %)", DOUBLE_QUOTED, '"\n@@"', "[=[\n@@]=]")
    ),
}


def find_expected_lines(files):
    """Return `(path, line number, text)` for each line with the four-digit reference, the only one to be reported."""
    return {
        (path, line_number, line)
        for path, text in files.items()
        for line_number, line in enumerate(dedent(text).lstrip("\n").split("\n"), 1)
        if "#4321" in line
    }


def find_reported_lines(project, files):
    """Run the refs gate on `files` and return `(path, line number, text)` for each finding."""
    result = project.write(files).run_json("refs")
    assert not result.stderr
    return {(path, line, project.read(path).split("\n")[line - 1]) for _, path, line in result.findings}
