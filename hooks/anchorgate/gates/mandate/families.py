"""Membership of logins in model families."""

from collections.abc import Mapping

from anchorgate.core.logins import BOT_SUFFIX, normalize_login


class FamilyIndex:
    """The configured families, relative to one pull request author. A login may be in several families."""

    def __init__(self, logins_by_family: Mapping[str, list[str]], author: str) -> None:
        self._author_key = _to_key(author)
        self.author_families = [
            family for family, logins in logins_by_family.items() if self._author_key in map(_to_key, logins)
        ]
        self._author_family_keys = {self._author_key}
        for family in self.author_families:
            self._author_family_keys.update(map(_to_key, logins_by_family[family]))
        self._other_logins_by_key = {
            _to_key(login): normalize_login(login)
            for logins in logins_by_family.values()
            for login in logins
            if self.is_outside_author_family(login)
        }

    @property
    def other_family_logins(self) -> list[str]:
        """The configured logins that share no family with the author, normalized."""
        return list(self._other_logins_by_key.values())

    def is_author(self, login: str) -> bool:
        return _to_key(login) == self._author_key

    def is_outside_author_family(self, login: str) -> bool:
        """Return whether `login` shares no family with the author. It may be in no family at all."""
        return _to_key(login) not in self._author_family_keys

    def is_in_other_family(self, login: str) -> bool:
        """Return whether `login` is in a configured family and shares none with the author."""
        return _to_key(login) in self._other_logins_by_key


def _to_key(login: str) -> str:
    """Ignore case and `[bot]`, which GitHub's web UI omits. An unmatched app would be treated as a person."""
    return normalize_login(login).lower().removesuffix(BOT_SUFFIX)
