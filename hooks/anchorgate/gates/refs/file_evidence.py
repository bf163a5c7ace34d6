"""Evidence from the rest of a file, for a candidate that its own line does not decide."""

import re
from functools import cached_property

CITED_KEY = (
    rb"(?i:\b(?:browse/|issue/|(?:fix(?:es|ed in)?|closes|resolves|bug|issue|jira|ticket):? ))([A-Z][A-Z0-9]{1,9})-\d"
)
TAGGED_KEY = rb"(?:\(|\b(?i:see|since|until|after|before) )([A-Z][A-Z0-9]{1,9})-\d+(?:[).,:]|\s[^a-z])"
MODEL_IDENTIFIER = rb"(?<![A-Za-z0-9])[A-Za-z]{2,10}[0-9]{2,6}(?![0-9])"


class FileEvidence:
    def __init__(self, content: bytes) -> None:
        self._content = content

    @cached_property
    def short_numbers(self) -> set[int]:
        """The numbers from 1 to 99 that follow a `#`."""
        return {int(match[1]) for match in re.finditer(rb"#([1-9][0-9]?)\b", self._content)}

    @cached_property
    def cited_keys(self) -> set[str]:
        """The tracker keys that occur in a tracker's URL or after a word such as "fixes"."""
        return {match[1].decode() for match in re.finditer(CITED_KEY, self._content)}

    @cached_property
    def tagged_keys(self) -> set[str]:
        """The keys that occur in parentheses or after a word such as "see", as the name of a part can too."""
        return {match[1].decode() for match in re.finditer(TAGGED_KEY, self._content)}

    @cached_property
    def model_identifiers(self) -> set[str]:
        """The names of the form `MPU9150` that occur alone or in an identifier, in upper case."""
        return {match[0].decode().upper() for match in re.finditer(MODEL_IDENTIFIER, self._content)}
