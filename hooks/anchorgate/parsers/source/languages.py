"""The supported source languages, and language detection by file name or shebang."""

import os
import re
from typing import NamedTuple

from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.source import literal_patterns as literals

MAX_SHEBANG_BYTES = 200
FILE_NAME_VARIANT = compile_lazily(r"(dockerfile(?=[.-])|(?:containerfile|jenkinsfile|makefile)(?=\.))")
C_BLOCK_DELIMITERS = ((b"/*", b"*/"),)
LINE_AND_BLOCK_COMMENT_TYPES = ("line_comment", "block_comment")


class Language(NamedTuple):
    """A source language and the defects of its tree-sitter grammar. Instances are used as cache keys."""

    name: str
    grammar_entry_point: str | None  # `package:function`; None if no suitable wheel exists for every platform.
    suffixes: tuple[str, ...]
    file_names: tuple[str, ...] = ()  # In lower case.
    interpreters: tuple[str, ...] = ()  # Program names in a shebang.
    evaluator_module: str | None = None  # A module of `gates.lockstep.languages`; None if lockstep has no support.

    line_comment_prefixes: tuple[bytes, ...] = ()
    line_comment_end_pattern: bytes = rb"\n"
    block_comment_delimiters: tuple[tuple[bytes, bytes], ...] = ()  # (opening, closing) pairs.
    literal_patterns: tuple[bytes, ...] = literals.C_FAMILY
    heredoc_pattern: bytes | None = None
    docstring_pattern: bytes | None = None
    embedded_code_pattern: bytes | None = None
    embedded_code_suffix: str = ""  # Names the language of embedded code that has no start tag.
    has_nested_comments: bool = False
    strict_pattern: bytes | None = None  # For `scan_comments_strictly`, which is several times as fast as parsing.

    comment_node_types: tuple[str, ...] = ("comment",)  # If empty, the lexer finds the comments without a tree.
    has_docstrings: bool = False
    has_docstring_attributes: bool = False  # Only `docstring_pattern` finds these.
    has_only_c_comments: bool = False  # Every comment is `//` or a `/* */` that does not nest.
    supports_partial_parse: bool = False  # Truncating a string or comment always causes a syntax error.

    # Matches a string that the grammar parses as a block comment. Group 1 is the delimiter's first byte.
    false_comment_pattern: bytes | None = None
    is_false_comment_pattern_exact: bool = False  # If False, a match must also be between quotes on its line.
    has_unreliable_tree: bool = False  # The grammar misparses strings without reporting an error.
    unsafe_bytes: bytes | None = None  # A file that contains these can crash the grammar, so the lexer reads it.
    # Limits that keep the grammar's scanner from overflowing a buffer.
    max_indent_depth: int | None = None
    max_indent_count: int | None = None


TYPESCRIPT = Language(
    "typescript",
    "tree_sitter_typescript:language_typescript",
    (".ts", ".mts", ".cts"),
    interpreters=("deno", "tsx", "bun"),
    evaluator_module="javascript",
    line_comment_prefixes=(b"//",),
    block_comment_delimiters=C_BLOCK_DELIMITERS,
    literal_patterns=literals.JAVASCRIPT,
    strict_pattern=literals.STRICT_JAVASCRIPT,
    has_only_c_comments=True,
    supports_partial_parse=True,
)
CSS = Language(
    "css",
    "tree_sitter_css:language",
    (".css",),
    block_comment_delimiters=C_BLOCK_DELIMITERS,
    literal_patterns=literals.CSS,
    comment_node_types=("comment", "js_comment"),
    has_only_c_comments=True,
    false_comment_pattern=rb"""["'][ \t]*+(/)\*""",
)
SHELL = Language(
    "shell",
    "tree_sitter_bash:language",
    (".sh", ".bash", ".ksh", ".bats"),
    file_names=(".bashrc", ".bash_profile", ".profile", ".envrc"),
    interpreters=("sh", "bash", "dash", "ash", "ksh", "bats"),
    line_comment_prefixes=(b"#",),
    literal_patterns=literals.SHELL,
    heredoc_pattern=literals.SHELL_HEREDOC,
    has_unreliable_tree=True,
)
LANGUAGES = (
    Language(
        "javascript",
        "tree_sitter_javascript:language",
        (".js", ".mjs", ".cjs", ".jsx"),
        interpreters=("node",),
        evaluator_module="javascript",
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.JAVASCRIPT,
        strict_pattern=literals.STRICT_JAVASCRIPT,
        has_only_c_comments=True,
        supports_partial_parse=True,
    ),
    TYPESCRIPT,
    TYPESCRIPT._replace(grammar_entry_point="tree_sitter_typescript:language_tsx", suffixes=(".tsx",), interpreters=()),
    Language(
        "python",
        "tree_sitter_python:language",
        (".py", ".pyi", ".pyw"),
        interpreters=("python", "pypy", "uv"),
        evaluator_module="python",
        line_comment_prefixes=(b"#",),
        literal_patterns=literals.PYTHON,
        docstring_pattern=literals.PYTHON_DOCSTRING,
        has_docstrings=True,
        supports_partial_parse=True,
        max_indent_count=200,
    ),
    Language(
        "go",
        "tree_sitter_go:language",
        (".go",),
        evaluator_module="go",
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.GO,
        has_only_c_comments=True,
    ),
    Language(
        "rust",
        "tree_sitter_rust:language",
        (".rs",),
        evaluator_module="rust",
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.RUST,
        has_nested_comments=True,
        comment_node_types=LINE_AND_BLOCK_COMMENT_TYPES,
    ),
    Language(
        "java",
        "tree_sitter_java:language",
        (".java",),
        evaluator_module="java",
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.JAVA,
        comment_node_types=LINE_AND_BLOCK_COMMENT_TYPES,
        has_only_c_comments=True,
        false_comment_pattern=rb'(?:[=(,]|return)\s*+"""\s*+(/)\*',
        is_false_comment_pattern_exact=True,
    ),
    Language(
        "kotlin",
        "tree_sitter_kotlin:language",
        (".kt", ".kts"),
        evaluator_module="kotlin",
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.KOTLIN,
        has_nested_comments=True,
        comment_node_types=LINE_AND_BLOCK_COMMENT_TYPES,
    ),
    Language(
        "c",
        "tree_sitter_c:language",
        (".c",),
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
    ),
    Language(
        "cpp",
        "tree_sitter_cpp:language",
        (".cpp", ".cc", ".cxx", ".c++", ".h", ".hpp", ".hh", ".hxx", ".inl"),
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.CPP,
    ),
    Language(
        "csharp",
        "tree_sitter_c_sharp:language",
        (".cs", ".csx"),
        evaluator_module="csharp",
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.CSHARP,
        comment_node_types=("comment", "documentation_comment"),
        has_only_c_comments=True,
    ),
    Language(
        "ruby",
        "tree_sitter_ruby:language",
        (".rb", ".rake", ".gemspec", ".podspec", ".ru"),
        file_names=("gemfile", "rakefile", "podfile", "vagrantfile"),
        interpreters=("ruby",),
        evaluator_module="ruby",
        line_comment_prefixes=(b"#",),
        block_comment_delimiters=((b"=begin", b"\n=end"),),
        literal_patterns=literals.RUBY,
        heredoc_pattern=literals.RUBY_HEREDOC,
    ),
    Language(
        "php",
        "tree_sitter_php:language_php",
        (".php", ".phtml"),
        interpreters=("php",),
        evaluator_module="php",
        line_comment_prefixes=(b"//", b"#"),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.PHP,
        heredoc_pattern=literals.PHP_HEREDOC,
        embedded_code_pattern=literals.PHP_EMBEDDED_CODE,
        embedded_code_suffix=".html",
        line_comment_end_pattern=rb"\n|\?>",
    ),
    Language(
        "swift",
        "tree_sitter_swift:language",
        (".swift",),
        evaluator_module="swift",
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.SWIFT,
        has_nested_comments=True,
        comment_node_types=("comment", "multiline_comment"),
    ),
    Language(
        "scala",
        "tree_sitter_scala:language",
        (".scala", ".sc", ".sbt"),
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.KOTLIN,
        has_nested_comments=True,
        comment_node_types=("comment", "block_comment"),
    ),
    Language(
        "lua",
        "tree_sitter_lua:language",
        (".lua",),
        interpreters=("lua", "luajit"),
        line_comment_prefixes=(b"--",),
        block_comment_delimiters=((b"--[[", b"]]"), (b"--[=[", b"]=]"), (b"--[==[", b"]==]")),
        literal_patterns=literals.LUA,
        false_comment_pattern=rb"""["'][ \t]*+(-)-\[""",
    ),
    SHELL,
    SHELL._replace(
        name="zsh",
        grammar_entry_point="tree_sitter_zsh:language",
        suffixes=(".zsh", ".zsh-theme"),
        file_names=(".zshrc", ".zshenv", ".zprofile", ".zlogin", ".zlogout"),
        interpreters=("zsh",),
        unsafe_bytes=b"<<",  # The scanner corrupts its state if a heredoc is open at 256 unclosed brackets.
    ),
    Language(
        "yaml",
        "tree_sitter_yaml:language",
        (".yaml", ".yml"),
        line_comment_prefixes=(b"#",),
        literal_patterns=literals.YAML,
        max_indent_depth=128,  # The overflow occurs at about twice this depth.
    ),
    Language(
        "toml",
        "tree_sitter_toml:language",
        (".toml",),
        file_names=("pipfile",),
        line_comment_prefixes=(b"#",),
        literal_patterns=literals.TOML,
    ),
    Language(
        "sql",
        None,
        (".sql",),
        line_comment_prefixes=(b"--", b"#"),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.SQL,
        has_nested_comments=True,
        comment_node_types=(),  # The grammar supports too few dialects.
    ),
    CSS,
    CSS._replace(
        name="scss",
        suffixes=(".scss", ".less"),
        line_comment_prefixes=(b"//",),
        has_unreliable_tree=True,
    ),
    Language(
        "html",
        None,
        (".html", ".htm", ".vue", ".svelte"),
        block_comment_delimiters=((b"<!--", b"-->"),),
        literal_patterns=literals.HTML,
        embedded_code_pattern=literals.HTML_EMBEDDED_CODE,
        comment_node_types=(),  # The grammar takes quadratic time if optional end tags are omitted.
    ),
    Language(
        "dockerfile",
        "tree_sitter_containerfile:language",
        (".dockerfile", ".containerfile"),
        file_names=("dockerfile", "containerfile"),
        line_comment_prefixes=(b"#",),
        literal_patterns=literals.DOCKERFILE,
        heredoc_pattern=literals.SHELL_HEREDOC,
        embedded_code_pattern=literals.DOCKERFILE_EMBEDDED_CODE,
        embedded_code_suffix=".sh",
        has_unreliable_tree=True,
    ),
    Language(
        "hcl",
        "tree_sitter_hcl:language",
        (".tf", ".tfvars", ".hcl", ".tofu"),
        line_comment_prefixes=(b"#", b"//"),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.HCL,
        heredoc_pattern=literals.RUBY_HEREDOC,
    ),
    Language(
        "dart",
        "tree_sitter_dart:language",
        (".dart",),
        interpreters=("dart",),
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.DART,
        has_nested_comments=True,
        comment_node_types=("comment", "documentation_comment"),
    ),
    Language(
        "objective-c",
        "tree_sitter_objc:language",
        (".m", ".mm"),
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.CPP,
    ),
    Language(
        "elixir",
        "tree_sitter_elixir:language",
        (".ex", ".exs"),
        interpreters=("elixir",),
        line_comment_prefixes=(b"#",),
        literal_patterns=literals.ELIXIR,
        docstring_pattern=literals.ELIXIR_DOCSTRING,
        has_docstring_attributes=True,
    ),
    Language(
        "powershell",
        "tree_sitter_powershell:language",
        (".ps1", ".psm1", ".psd1"),
        interpreters=("pwsh",),
        line_comment_prefixes=(b"#",),
        block_comment_delimiters=((b"<#", b"#>"),),
        literal_patterns=literals.POWERSHELL,
        has_unreliable_tree=True,
    ),
    Language(
        "groovy",
        None,
        (".groovy", ".gradle", ".gvy"),
        file_names=("jenkinsfile",),
        interpreters=("groovy",),
        line_comment_prefixes=(b"//",),
        block_comment_delimiters=C_BLOCK_DELIMITERS,
        literal_patterns=literals.GROOVY,
        comment_node_types=(),
    ),
    Language(
        "make",
        None,
        (".mk", ".mak", ".make"),
        file_names=("makefile", "gnumakefile"),
        interpreters=("make",),
        line_comment_prefixes=(b"#",),
        literal_patterns=literals.MAKE,
        comment_node_types=(),
    ),
    Language(
        "cmake",
        None,
        (".cmake",),
        file_names=("cmakelists.txt",),
        line_comment_prefixes=(b"#",),
        block_comment_delimiters=((b"#[[", b"]]"), (b"#[=[", b"]=]"), (b"#[==[", b"]==]")),
        literal_patterns=literals.CMAKE,
        comment_node_types=(),
    ),
)
LANGUAGE_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
LANGUAGE_BY_FILE_NAME = {name: language for language in LANGUAGES for name in language.file_names}
LANGUAGE_BY_INTERPRETER = {name: language for language in LANGUAGES for name in language.interpreters}


def get_suffix(path: str) -> str:
    """Return the file extension of `path` in lower case, with its dot."""
    return os.path.splitext(path)[1].lower()


def detect_language_from_path(path: str) -> Language | None:
    """Return the language that the suffix or file name of `path` indicates, ignoring letter case and a final `.in`."""
    name = path.rpartition(os.sep)[2].lower().removesuffix(".in")
    if (variant := FILE_NAME_VARIANT.match(name)) and not name.endswith((".md", ".txt", "ignore")):
        return LANGUAGE_BY_SUFFIX.get(get_suffix(name), LANGUAGE_BY_FILE_NAME[variant[1]])
    return LANGUAGE_BY_SUFFIX.get(name[name.rfind(".") :]) or LANGUAGE_BY_FILE_NAME.get(name)


def detect_language_from_shebang(content: bytes) -> Language | None:
    """Return the language of the first known interpreter in the `#!` line of `content`."""
    if not content.startswith(b"#!"):
        return None
    shebang = content[:MAX_SHEBANG_BYTES].partition(b"\n")[0].decode(errors="replace")
    for program in re.findall(r"(?<![^\s/!])([a-z]+)[\d.]*(?!\S)", shebang):
        if program in LANGUAGE_BY_INTERPRETER:
            return LANGUAGE_BY_INTERPRETER[program]
    return None
