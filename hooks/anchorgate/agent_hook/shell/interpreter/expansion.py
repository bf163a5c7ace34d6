"""Word expansion: tildes, variables, substitutions and field splitting."""

import re
from collections.abc import Callable, Iterable

from anchorgate.agent_hook.shell.interpreter.state import ShellState
from anchorgate.agent_hook.shell.interpreter.unknown_value import is_known
from anchorgate.agent_hook.shell.parser.nodes import (
    Array,
    OpaqueExpansion,
    Script,
    Substitution,
    Text,
    Variable,
    Word,
    WordPart,
)

ASSIGNMENT_PATTERN = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)(\[.*\])?(\+?)=")


class WordExpander:
    """Expands words in `state`. The callback `run_script` interprets the script of a substitution."""

    def __init__(self, state: ShellState, run_script: Callable[[Script, ShellState], object]) -> None:
        self._state = state
        self._run_script = run_script

    def expand_text(self, word: Word) -> str:
        """Expand `word` without field splitting, as in an assignment, a redirect or a heredoc."""
        return "".join(" ".join(self._expand_part(part)) for part in _expand_tilde(word))

    def expand_fields(self, words: Iterable[Word]) -> list[str]:
        """Expand `words` with field splitting, as in the arguments of a command."""
        return [field for word in words for field in self._expand_word(word)]

    def apply_assignment(self, word: Word) -> str:
        """Apply `word`, for which `is_assignment` is true, and return the variable name."""
        first_part, *value_parts = word
        assert isinstance(first_part, Text)
        match = ASSIGNMENT_PATTERN.match(first_part.text)
        assert match is not None
        name, subscript, append_operator = match.groups()
        old_items = []
        if append_operator:
            old_items = self._state.get_items(name)
        if value_parts and isinstance(value_parts[0], Array):
            items = old_items + self.expand_fields(value_parts[0].items)
        else:
            value = self.expand_text((Text(first_part.text[match.end() :], is_quoted=False), *value_parts))
            old_first_item, *other_items = old_items or [""]
            items = [old_first_item + value, *other_items]
        if subscript:
            items = [self._state.file_system.create_unique_unknown(f"${name} is assigned by index")]
        self._state.variables[name] = items
        return name

    def apply_declaration(self, words: list[Word]) -> None:
        """Apply a declaration command such as `export` or `local`, whose `words` are not split into fields."""
        names = []
        for word in words:
            if is_assignment(word):
                names.append(self.apply_assignment(word))
            else:
                names.append(self.expand_text(word))
        if names[0] == "export" or "-x" in names:
            self._state.exported_names.update(names)

    def _expand_word(self, word: Word) -> list[str]:
        fields: list[list[str]] = [[]]  # Each field is a list of segments to concatenate.
        for part in _expand_tilde(word):
            items = self._expand_part(part)
            if not items and all(other_part in (part, Text("")) for other_part in word):
                return []  # For example, "$@" without positional parameters.
            should_split = isinstance(part, Variable | Substitution) and not part.is_quoted
            if should_split:
                items = self._split_fields(" ".join(items))
            for index, item in enumerate(items):
                if index > 0:
                    fields.append([])
                if item or not should_split:
                    fields[-1].append(item)
        return ["".join(segments) for segments in fields if segments]

    def _split_fields(self, text: str) -> list[str]:
        separators = self._state.get_field_separators()
        if not separators or not is_known(separators):
            return [text]
        return re.split(f"[{re.escape(separators)}]+", text)

    def _expand_part(self, part: WordPart) -> list[str]:
        file_system = self._state.file_system
        match part:
            case Text(text):
                return [file_system.count_toward_limit(text)]
            case Variable():
                return self._expand_variable(part)
            case Substitution():
                return [self._expand_substitution(part)]
            case OpaqueExpansion(source, substitutions):
                self.expand_text(substitutions)  # Only for their side effects.
                return [file_system.create_unique_unknown(f"{source} is evaluated at run time")]
            case Array(words):
                return self.expand_fields(words)

    def _expand_variable(self, variable: Variable) -> list[str]:
        if variable.expands_all_items:
            items = self._state.get_items(variable.name)
        else:
            items = [self._state.get_value(variable.name)]
        if variable.default is not None and not any(items):
            return [self.expand_text(variable.default)]
        self._state.file_system.count_toward_limit(" ".join(items))
        return items

    def _expand_substitution(self, substitution: Substitution) -> str:
        subshell = self._state.create_subshell()
        pipe_path = self._state.file_system.create_pipe()
        subshell.streams["1"] = pipe_path
        self._run_script(substitution.script, subshell)
        if substitution.is_file:
            return pipe_path
        return self._state.file_system.read(pipe_path).replace("\0", "").rstrip("\n")


def _expand_tilde(word: Word) -> Word:
    match word:
        case (Text(text, is_quoted=False), *other_parts) if text.startswith("~/") or (text == "~" and not other_parts):
            return (Variable("HOME", is_quoted=True), Text(text.removeprefix("~")), *other_parts)
    return word


def is_assignment(word: Word) -> bool:
    first_part = word[0]
    if not isinstance(first_part, Text) or first_part.is_quoted:
        return False
    return bool(ASSIGNMENT_PATTERN.match(first_part.text))
