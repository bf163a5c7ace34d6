"""Estimates which files an external program, which is not simulated, can modify."""

import re

from anchorgate.agent_hook.shell.interpreter.state import ShellState
from anchorgate.agent_hook.shell.interpreter.unknown_value import replace_unknown_markers
from anchorgate.agent_hook.shell.interpreter.virtual_files import ExternalCall

# These programs neither modify the files in their arguments nor execute their arguments.
READ_ONLY_PROGRAMS = {
    *("anchorgate", "gh", "cat", "head", "tail", "wc", "grep", "egrep", "rg", "ag", "diff", "cmp", "jq", "cut", "tr"),
    *("nl", "ls", "stat", "file", "du", "less", "bat", "realpath", "dirname", "basename", "shasum", "sha256sum"),
    *("pushd", "popd", "man", "tldr", "help", "which", "type", "whereis", "alias", "pgrep"),
    *("glab", "test-path", "write-host", "write-output", "select-string", "get-item", "get-childitem"),
}
# These programs are read-only unless the start of an argument matches the pattern.
WRITE_ARGUMENT_PATTERNS = {
    "sed": "-[a-zA-Z]*i|--in-place",
    "awk": "inplace|(?s:.*)>",
    "git": "(checkout|restore|mv|apply)$|--output",
}
SCRIPT_RUNNER_PATTERN = re.compile(r"python[\d.]*|node|ruby|perl|(ba|z)?sh|uv|make|just|p?npm|yarn|bun")
GENERATOR_KEYWORDS = {"body", "gen", "generate", "render"}
CHECKER_KEYWORDS = {"test", "check", "lint", "validate"}


def is_read_only(program: str, arguments: list[str]) -> bool:
    if program in WRITE_ARGUMENT_PATTERNS:
        return not any(re.match(WRITE_ARGUMENT_PATTERNS[program], argument) for argument in arguments)
    return program.lower() in READ_ONLY_PROGRAMS or "anchorgate" in arguments[:3]


def build_external_call(program: str, argv: list[str], state: ShellState) -> ExternalCall:
    """Return the call of `program` with `argv`, which includes the command name.

    The call can modify any file that is named in its arguments, in its standard input, or in a script or an exported
    variable to which those refer.
    """
    arguments = argv[1:]
    script_paths = [state.resolve_path(word) for word in argv if "." in word and " " not in word]
    input_texts = [state.file_system.get_written_text(path) for path in (state.streams["0"], *script_paths)]
    text = " ".join([*arguments, *input_texts])
    variable_values = [state.get_value(name) for name in state.exported_names.intersection(re.findall(r"\w+", text))]
    globs = [state.resolve_path(argument) for argument in arguments if "*" in argument]
    if _is_generator(program, arguments):
        globs = ["*"]
    return ExternalCall(replace_unknown_markers(program), " ".join([text, *variable_values]), globs)


def _is_generator(program: str, arguments: list[str]) -> bool:
    """Return whether the call's name implies an output file, as in `./gen.sh`, `python render.py` or `make pr-body`."""
    names = [program]
    if SCRIPT_RUNNER_PATTERN.fullmatch(program):
        names += [argument.rpartition("/")[2] for argument in arguments[:2] if not re.match(r"-|.*\s", argument)]
    keywords = set(re.findall("[a-z]+", " ".join(names).lower()))
    return bool(keywords & GENERATOR_KEYWORDS) and not keywords & CHECKER_KEYWORDS
