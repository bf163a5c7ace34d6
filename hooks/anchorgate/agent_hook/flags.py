"""Parses command-line flags by the rules of `gh` and `glab`."""

from collections import deque
from collections.abc import Collection, Mapping

from anchorgate.agent_hook.shell.interpreter.unknown_value import create_unknown, is_fully_unknown

FALSE_VALUES = ("0", "f", "F", "false", "False", "FALSE")


class ParsedFlags:
    """The flags (`entries`, as long name and value) and the `operands` in `arguments`.

    `short_flags` maps each letter to its long name. `value_flags` lists the long names that take a value.
    """

    def __init__(self, arguments: list[str], short_flags: Mapping[str, str], value_flags: Collection[str]) -> None:
        self.entries: list[tuple[str, str]] = []
        self.operands: list[str] = []
        self._short_flags = short_flags
        self._value_flags = value_flags
        self._remaining_arguments = deque(arguments)
        while self._remaining_arguments:
            argument = self._remaining_arguments.popleft()
            if argument == "--":
                self.operands += self._remaining_arguments
                break
            if argument.startswith("--"):
                self._parse_long_flag(argument.removeprefix("--"))
            elif argument.startswith("-") and argument != "-":
                self._parse_short_flags(argument.removeprefix("-"))
            else:
                self.operands.append(argument)

    def get_all(self, name: str) -> list[str]:
        return [value for entry_name, value in self.entries if entry_name == name]

    def get_last(self, name: str) -> str | None:
        return next(reversed(self.get_all(name)), None)

    def is_enabled(self, name: str) -> bool:
        return self.get_last(name) not in (None, *FALSE_VALUES)

    def find_unknown_operand(self, *, accepts_number: bool) -> str | None:
        """Return the last unknown operand, which could expand to a flag that sets the body.

        If `accepts_number`, a single operand next to other flags is assumed to be the PR number.
        """
        if accepts_number and len(self.operands) == 1 and self.entries:
            return None
        return next(filter(is_fully_unknown, reversed(self.operands)), None)

    def _parse_long_flag(self, text: str) -> None:
        name, equals_sign, value = text.partition("=")
        if equals_sign:
            self.entries.append((name, value))
        elif name in self._value_flags:
            self.entries.append((name, self._consume_value()))
        else:
            self.entries.append((name, "true"))

    def _parse_short_flags(self, letters: str) -> None:
        """Parse a group such as `dF=body.md`, up to the first letter that is unknown or takes a value."""
        for value_offset, letter in enumerate(letters, start=1):
            name = self._short_flags.get(letter)
            if name is None:
                return
            if name not in self._value_flags and not letters.startswith("=", value_offset):
                self.entries.append((name, "true"))
                continue
            if attached_value := letters[value_offset:]:
                self.entries.append((name, attached_value.removeprefix("=")))
            else:
                self.entries.append((name, self._consume_value()))
            return

    def _consume_value(self) -> str:
        if not self._remaining_arguments:
            return create_unknown("the last flag has no value")
        return self._remaining_arguments.popleft()
