"""Translates a PowerShell command line to Bash, so that one interpreter serves both shells.

It covers quoting, here-strings, line continuations, paths, variables and a few cmdlets. Any other value is unknown.

It does not use tree-sitter-powershell. Version 0.26.4 reports a syntax error for 3 of the valid commands in
`test_powershell.py` (two with `-F -`, and `$PWD\\b.md`), and for other common arguments of native programs:
`--body=text`, `--label a,b` and `--`. The hook would block each of those calls, even with a valid body.
"""

import re
import shlex
from collections import deque
from typing import NamedTuple

from anchorgate.agent_hook.shell.interpreter.unknown_value import create_unknown
from anchorgate.agent_hook.shell.parser.nodes import ComplexityLimitError

MAX_TOKEN_COUNT = 200_000
STRING = r"""@'\n.*?(?:(?<=\n)'@|\Z)|@"\n.*?(?:(?<=\n)"@|\Z)|'(?:[^']|'')*+'|"(?:[^"`]|`.|"")*+\""""
TOKEN = (
    rf"(?s)(?P<space>[ \t]+|`\n|<#.*?(?:#>|\Z)|#[^\n]*)|(?P<string>{STRING})|(?P<separator>[;\n])"
    r"|(?P<operator>&&|\|\|?)|(?P<redirect>[12*]?>(?:&[12]|>)?)|(?P<assignment>\$[\w:]+[ \t]*\+?=)"
    r"|(?P<subexpression>[$@]?\()|(?P<block>@?\{)|(?P<close>[)}])"
    r"""|(?P<word>&|(?:\{[\w:]+\}|`[^\n]|(?!\$\()[^\s'"`;|&(){}>])++)|(?P<invalid>.)"""
)
INTERPOLATION = (
    r'(?s)`(?P<escaped>.)|(?P<quote>"")|\$\((?P<script>[^()]*)\)|(?P<expression>\$\()'
    r"|\$(?P<brace>\{)?(?i:env:)?(?P<variable>[A-Za-z_][A-Za-z0-9_]*)(?(brace)\})"
)
ESCAPED_CHARACTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "a": "\a", "f": "\f", "v": "\v", "e": "\x1b", "0": ""}
PATH = r"""(?:\.{1,2}\\|[A-Za-z]:\\|\$[\w:]+\\)[^\n"']*|[^\n"']*\.\w{1,8}|[\w.\\-]*"""
UNKNOWN_WORD = shlex.quote(create_unknown("it depends on a PowerShell expression"))

BASH_COMMANDS = {
    "&": "command",
    **dict.fromkeys(("set-location", "sl", "chdir"), "cd"),
    "push-location": "pushd",
    "pop-location": "popd",
    "get-location": "pwd",
    **dict.fromkeys(("get-content", "gc", "cat", "type"), "cat"),
    **dict.fromkeys(("set-content", "out-file"), "tee"),
    **dict.fromkeys(("if", "elseif", "else", "for", "while", "do", "until", "function", "select"), "test"),
}
# The cmdlet parameters that have no equivalent and do not affect the text.
OMITTED_PARAMETERS = r"(?i) -(?:(?:literal|file)?path|raw|nonewline|force|(?:encoding|erroraction) \S+)(?= |$)"

MULTILINE_STRING_START = r"""<<-?[ \t]*['"\\]?\w|(?<![^\s=(])@['"]\r?\n"""
# Syntax that a Bash command does not have outside quotes: a cmdlet, an assignment, a continuation or a Windows path.
POWERSHELL_SYNTAX = (
    r"(?im)(?:^|[;|(&{])[ \t]*+(?:\$[\w:]++[ \t]*+=(?!=)|"
    r"(?:[gs]et-(?:location|content)|push-location|out-(?:file|null|string)|write-(?:host|output))(?![\w.-]))"
    r"|[ \t]`\r?$|[\s=](?:\.{1,2}|[a-z]:)\\\w|\w\\[\w-]++\.\w"
)


class Token(NamedTuple):
    kind: str  # The name of a group in `TOKEN`.
    text: str


def is_powershell(command_line: str, *, is_default: bool) -> bool:
    """Return whether `command_line` is PowerShell. Most agents use one tool name for every shell."""
    if multiline_string := re.search(MULTILINE_STRING_START, command_line):
        return multiline_string[0].startswith("@")
    unquoted_text = re.sub(r"""(?s)'[^']*'?|"(?:[^"\\]|\\.)*+"?|(?<!\S)#[^\n]*""", "''", command_line)
    return is_default or bool(re.search(POWERSHELL_SYNTAX, unquoted_text))


def translate_to_bash(command_line: str) -> str:
    """Return the Bash equivalent of `command_line`. Raises `ComplexityLimitError` if it is not valid PowerShell."""
    tokens: deque[Token] = deque()
    for match in re.finditer(TOKEN, command_line.replace("\r\n", "\n")):
        if match.lastgroup == "invalid" or len(tokens) > MAX_TOKEN_COUNT:
            raise ComplexityLimitError("it has a syntax error, or too many PowerShell tokens")
        tokens.append(Token(str(match.lastgroup), match[0]))
    scripts = []
    while tokens:
        scripts.append(_translate_script(tokens))
    return "; ".join(scripts)


def _consume(tokens: deque[Token], *kinds: str) -> str:
    """Remove the first of `tokens` and return its text if it has one of `kinds`, else return ""."""
    if tokens and tokens[0].kind in kinds:
        return tokens.popleft().text
    return ""


def _translate_script(tokens: deque[Token]) -> str:
    """Consume `tokens` up to and including the next unmatched closing bracket."""
    statements = []
    while tokens and not _consume(tokens, "close"):
        if not _consume(tokens, "space", "separator"):
            statements.append(_translate_statement(tokens))
    return "; ".join(statements) or ":"


def _translate_statement(tokens: deque[Token]) -> str:
    if assignment := _consume(tokens, "assignment"):
        name, operator = re.findall(r"(\w*)\s*(\+?=)", assignment)[0]
        return f'{name.upper()}{operator}"$( {_translate_statement(tokens)} )"'
    parts = [_translate_command(tokens)]
    while operator := _consume(tokens, "operator"):
        parts += [operator, _translate_command(tokens)]
    return " ".join(parts)


def _translate_command(tokens: deque[Token]) -> str:
    while _consume(tokens, "space", "separator"):
        pass
    if not tokens:
        return ":"
    is_expression = tokens[0].kind != "word" or tokens[0].text.startswith("$")
    blocks: list[str] = []
    redirects: list[str] = []
    words = []
    while tokens and tokens[0].kind not in ("separator", "operator", "close"):
        if redirect := _consume(tokens, "redirect"):
            _consume(tokens, "space")
            redirects.append(redirect.replace("*", "&") + _translate_word(tokens, blocks))
        elif not _consume(tokens, "space"):
            words.append(_translate_word(tokens, blocks))
    if is_expression and len(words) == 1:
        words.insert(0, r"printf '%s\n'")
    is_piped = bool(tokens) and tokens[0].text == "|"
    command = " ".join([_translate_cmdlet(words or [":"], is_piped=is_piped), *redirects])
    # A script block may not run, so its effects are conditional.
    return "; ".join([command, *(f"if false; then {block}; fi" for block in blocks)])


def _translate_cmdlet(words: list[str], *, is_piped: bool) -> str:
    name, *arguments = words
    bash_command = BASH_COMMANDS.get(name.strip("'").lower())
    if bash_command is None:
        return " ".join(words)
    if bash_command == "cat" and not is_piped and "-raw" not in map(str.lower, arguments):
        return f"echo {shlex.quote(create_unknown('`Get-Content` returns a list of lines unless -Raw is set'))}"
    command = " ".join([bash_command, *arguments])
    if bash_command in ("command", "test"):
        return command
    return re.sub(OMITTED_PARAMETERS, "", command)


def _translate_word(tokens: deque[Token], blocks: list[str]) -> str:
    """Consume the adjacent tokens that form one argument. Script blocks are appended to `blocks`."""
    parts: list[str] = []
    while tokens and tokens[0].kind in ("word", "assignment", "string", "subexpression", "block"):
        kind, text = tokens.popleft()
        if kind == "block":
            blocks.append(_translate_script(tokens))
            parts.append(UNKNOWN_WORD)
        elif kind == "subexpression":
            if parts and text == "(":  # A method call, which can modify the files in its arguments.
                tokens.extendleft([Token("space", " "), Token("word", "method")])
            parts.append(f'"$( {_translate_script(tokens)} )"')
        elif kind == "string":
            parts.append(_translate_string(text))
        elif re.match(r"@\w+$|\$\w+[.\[]", text) or (parts and text.startswith((".", "["))):
            parts.append(UNKNOWN_WORD)  # Splatting, a member or an index.
        else:
            parts.append(_interpolate(re.sub("^~(?=/|$)", "$HOME", text.replace("\\", "/"))))
    return "".join(parts)


def _translate_string(text: str) -> str:
    if text.startswith("@'"):
        return shlex.quote(text[3:-3])
    if text.startswith('@"'):
        return _interpolate(text[3:-3].replace('"', '""').replace('`""', '`"'))
    content = text[1:-1]
    if re.fullmatch(PATH, content):
        content = content.replace("\\", "/")
    if text.startswith("'"):
        return shlex.quote(content.replace("''", "'"))
    return _interpolate(content)


def _interpolate(text: str) -> str:
    """Return the Bash word for `text`, the content of a double-quoted string."""
    parts = []
    literal_parts = []
    end = 0
    for match in re.finditer(INTERPOLATION, text):
        literal_parts.append(text[end : match.start()])
        end = match.end()
        if character := match["escaped"] or match["quote"]:
            literal_parts.append(ESCAPED_CHARACTERS.get(character, character[0]))
            continue
        parts += [shlex.quote("".join(literal_parts)), _translate_expansion(match)]
        literal_parts.clear()
    return "".join([*parts, shlex.quote("".join([*literal_parts, text[end:]]))])


def _translate_expansion(match: re.Match[str]) -> str:
    if match["variable"]:
        return f'"${{{match["variable"].upper()}}}"'  # Variable names are case-insensitive.
    if match["script"]:
        return f'"$( {translate_to_bash(match["script"])} )"'
    return UNKNOWN_WORD
