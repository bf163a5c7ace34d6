"""Regular expressions for the literals of each language, and for other text in which no comment starts.

They are compiled with `re.DOTALL`, on first use. A literal whose opening and closing delimiters differ also matches
up to the end of the file, so that the lexer can detect that it is unterminated and stop searching for its end.
"""

ESCAPE = rb"\\."
URL_SCHEME = rb"https?://"
CONTRACTION = rb"'(?<=[a-z]{2}')(?:s|t|re|ll|ve|d|m)\s"
CHARACTER = rb"'(?:[^'\\\n]|\\.[^'\n]{0,8})'"
DOUBLE_QUOTED = rb'"(?:[^"\\\n]++|\\.)*+"'
SINGLE_QUOTED = rb"'(?:[^'\\\n]++|\\.)*+'"
# After a stray quote, the code between two strings looks like a string, but text directly follows its closing quote.
MULTILINE_DOUBLE_QUOTED = rb'"(?:[^"\\]++|\\.)*+"(?![\w$])'
MULTILINE_SINGLE_QUOTED = rb"'(?:[^'\\]++|\\.)*+'(?![\w$])"
RAW_SINGLE_QUOTED = rb"'[^'\n]*+'|'[^']*+'(?![\w$])"
TRIPLE_DOUBLE_QUOTED = rb'"""(?:[^"\\]++|\\.|"(?!""))*+"""'
TRIPLE_SINGLE_QUOTED = TRIPLE_DOUBLE_QUOTED.replace(b'"', b"'")
RAW_TRIPLE_QUOTED = rb'""".*?"{3,}'
INTERPOLATION = rb"[$#]\{(?:[^{}]++|\{[^{}]*+\})*+\}"
INTERPOLATED_STRING = rb'"(?:[^"\\\n$#]++|\\.|%b|[$#])*+"' % INTERPOLATION
TEMPLATE_STRING = rb"`(?:[^`\\$]++|\\.|%b|\$)*+`" % INTERPOLATION
LONG_BRACKET = rb"\[(?P<level>=*+)\[.*?(?:\](?P=level)\]|\Z)"
SLASH_REGEX = (
    rb"/(?:(?<=[(,=:\[!&|?{;~]/)|(?<=[(,=:&|?>~] /)|(?<=return /))(?![/*])"
    rb"(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,100}+\]){1,500}+/"
)
HASH_INSIDE_WORD = rb"#(?<=[^\s;]#)"
COMMAND_SUBSTITUTION = rb"""\$\((?:[^()"'\\\n]++|\\.|%b|'[^'\n]*+'|\([^()\n]*+\))*+\)""" % DOUBLE_QUOTED

QUOTED_STRINGS = (DOUBLE_QUOTED, SINGLE_QUOTED, ESCAPE)
C_FAMILY = (DOUBLE_QUOTED, CHARACTER, URL_SCHEME, ESCAPE)
TRIPLE_QUOTED_STRINGS = (TRIPLE_DOUBLE_QUOTED, TRIPLE_SINGLE_QUOTED)
MULTILINE_STRINGS = (*QUOTED_STRINGS, MULTILINE_DOUBLE_QUOTED, MULTILINE_SINGLE_QUOTED)

CMAKE = (DOUBLE_QUOTED, MULTILINE_DOUBLE_QUOTED, LONG_BRACKET, ESCAPE)
CPP = (rb'R"(?P<tag>\w{0,16})\(.*?(?:\)(?P=tag)"|\Z)', *C_FAMILY)
CSHARP = (RAW_TRIPLE_QUOTED, rb'@\$?"(?:[^"]++|"")*+"', *C_FAMILY)
CSS = (rb"""url\([^()"'\n]*+\)""", URL_SCHEME, *QUOTED_STRINGS)
DART = (*TRIPLE_QUOTED_STRINGS, rb"""\br(?:'(?!'')[^'\n]*+'|"(?!"")[^"\n]*+")""", INTERPOLATED_STRING, *QUOTED_STRINGS)
DOCKERFILE = (HASH_INSIDE_WORD, CONTRACTION, *QUOTED_STRINGS)
ELIXIR = (
    *TRIPLE_QUOTED_STRINGS,
    rb"~[a-zA-Z](?P<bar>[|/])(?:[^\\\n]|\\.){0,500}?(?P=bar)",
    rb"\?(?<!\w\?)[#\"']",
    INTERPOLATED_STRING,
    *QUOTED_STRINGS,
)
GO = (rb"`[^`]*+`", *C_FAMILY)
GROOVY = (*TRIPLE_QUOTED_STRINGS, rb"\$/(?<!\S\$/).*?(?:/\$|\Z)", INTERPOLATED_STRING, SLASH_REGEX, *QUOTED_STRINGS)
HCL = (INTERPOLATED_STRING, ESCAPE)
HTML = (
    rb"<!---?>",
    rb"(?i:<(?P<element>textarea|title)[\s>].*?(?:</(?P=element)|\Z))",
    rb"""<[A-Za-z](?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+""",
)
JAVA = (TRIPLE_DOUBLE_QUOTED, *C_FAMILY)
JAVASCRIPT = (TEMPLATE_STRING, SLASH_REGEX, CONTRACTION, URL_SCHEME, *QUOTED_STRINGS)
KOTLIN = (RAW_TRIPLE_QUOTED, INTERPOLATED_STRING, rb"`[^`\n]*+`", *C_FAMILY)
LUA = (LONG_BRACKET, *QUOTED_STRINGS)
MAKE = (rb"#(?<=[$/{&#]#)", CONTRACTION, *QUOTED_STRINGS)
PHP = (rb"#\[", URL_SCHEME, *MULTILINE_STRINGS)
POWERSHELL = (
    rb"""@(?P<quote>["'])[ \t]*\n.*?(?:(?<=\n)(?P=quote)@|\Z)""",
    rb'"(?:[^"`$\n]++|`.|%b|\$)*+"|"(?:[^"`]++|`.)*+"(?![\w$])' % COMMAND_SUBSTITUTION,
    RAW_SINGLE_QUOTED,
    rb"`.|#(?<=[\w/-]#)",
)
PYTHON = (
    # A string that is an operand, and therefore not a docstring.
    rb"[(\[,\\]\s*+[rRuU]?(?:%b|%b)" % TRIPLE_QUOTED_STRINGS,
    *TRIPLE_QUOTED_STRINGS,
    *QUOTED_STRINGS,
)
RUBY = (INTERPOLATED_STRING, SLASH_REGEX, rb"%[qQwWir]?(?:\([^()]*+\)|\[[^\[\]]*+\]|\{[^{}]*+\})", *MULTILINE_STRINGS)
RUST = (rb'\b[bc]?r(?P<hashes>#*+)".*?(?:"(?P=hashes)|\Z)', *C_FAMILY, MULTILINE_DOUBLE_QUOTED)
SHELL = (
    rb'"(?:[^"\\$\n]++|\\.|%b|\$)*+"' % COMMAND_SUBSTITUTION,
    MULTILINE_DOUBLE_QUOTED,
    rb"\$" + SINGLE_QUOTED,
    RAW_SINGLE_QUOTED,
    rb"\$\{[^{}\n]*+\}",
    HASH_INSIDE_WORD,
    ESCAPE,
)
SQL = (
    # A backslash escapes a quote only in some dialects, so the text after the quote decides.
    rb"'[^'\n]*+(?<=\\)'(?=[ \t]*+(?:[,);|+\n]|--)| [A-Z]{2})",
    rb"(?:'(?<!\w')|\b[BENXbenx]')(?:[^'\\]++|\\.|'')*+'(?!\w)",
    DOUBLE_QUOTED,
    rb"`[^`\n]*+`",
    # Dollar quotes around several lines enclose the body of a function, whose comments count.
    rb"\$(?P<tag>\w*+)\$[^$\n]*+\$(?P=tag)\$",
    rb"#(?<=[^\n]#)(?! )",
    ESCAPE,
)
SWIFT = (rb'(?<!#)(?P<hashes>#++)".*?(?:"(?P=hashes)|\Z)', TRIPLE_DOUBLE_QUOTED, *C_FAMILY)
TOML = (TRIPLE_DOUBLE_QUOTED, rb"'''.*?'''", DOUBLE_QUOTED, rb"'[^'\n]*+'", ESCAPE)
YAML = (
    rb"[|>](?<=[:-] .)[-+\d]*+[ \t]*+\n++(?P<indent> ++)[^\n]*+(?:\n++(?P=indent)[^\n]*+)*+",
    rb"""(?<![^\s\[{,:])(?:%b|'(?:[^'\n]++|'')*+')""" % DOUBLE_QUOTED,
    rb"(?<=: )(?:%b|%b)" % (MULTILINE_DOUBLE_QUOTED, RAW_SINGLE_QUOTED),
    rb"#(?<=\S#)|\\\"",
)

# The group `terminator` is the word that ends the heredoc.
SHELL_HEREDOC = rb"""<<(?<!<<<)-?[ \t]*+["'\\]?(?P<terminator>[\w.-]++)["']?"""
RUBY_HEREDOC = rb"""<<[-~]?["'`]?(?P<terminator>[A-Za-z_]\w*+)["'`]?"""
PHP_HEREDOC = rb"""<<<[ \t]*+["']?(?P<terminator>\w++)["']?"""

PYTHON_DOCSTRING = rb"(?<![^\n])[ \t]*+[rRuU]?(?:%b|%b)" % TRIPLE_QUOTED_STRINGS
ELIXIR_DOCSTRING = rb"@(?:module|type)?doc (?:~[sS])?(?:%b|%b|%b)" % (*TRIPLE_QUOTED_STRINGS, DOUBLE_QUOTED)

# The group `code` is text in another language, and `start_tag` names that language.
HTML_EMBEDDED_CODE = (
    rb"""(?i:(?P<start_tag><(?P<name>script|style)(?=[\s>])(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>)"""
    rb"(?P<code>.*?)(?:</(?P=name)|\Z))"
)
PHP_EMBEDDED_CODE = rb"(?:\A|\?>)(?P<code>.*?)(?:<\?|\Z)"
DOCKERFILE_EMBEDDED_CODE = (
    rb"""RUN(?:\s++(?:--\S++|\\))*+\s++<<-?["']?(?P<word>\w++)["']?(?: (?:ba)?sh)?\n"""
    rb"(?P<code>.*?)(?:\n\t*+(?P=word)\b|\Z)"
)

# A slash may divide or open a regular expression. The difference matters only if a quote, a tag or a comment
# delimiter follows before the next slash on the line.
UNAMBIGUOUS_SLASH = rb"""/(?![/*])(?:(?<=[\w)\]] /) |(?![^/\n]*+/)|(?=[^/\n'"`<]*+/[^/*]))"""
# An operator or a list of type arguments, and not a JSX tag.
UNAMBIGUOUS_LESS_THAN = rb"<(?:[ =<\d]|(?<=\w<)(?<!return<))"
# Its interpolations have no comment, regular expression, tag or nested template.
FLAT_TEMPLATE_STRING = rb"""`(?:[^`\\$]++|\\.|\$(?!\{)|\$\{(?:[^{}/'"`<]++|%b|%b| [/<] )*+\})*+`""" % (
    DOUBLE_QUOTED,
    SINGLE_QUOTED,
)
STRICT_JAVASCRIPT = rb"(?:\A#![^\n]*+)?(?:%b)*+(?P<comment>//[^\n]*+|/\*.*?\*/)?" % b"|".join(
    (
        rb"""[^/'"`<]++""",
        SINGLE_QUOTED,
        DOUBLE_QUOTED,
        FLAT_TEMPLATE_STRING,
        SLASH_REGEX + rb"(?![/*])",
        UNAMBIGUOUS_SLASH,
        UNAMBIGUOUS_LESS_THAN,
    )
)
