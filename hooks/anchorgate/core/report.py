"""The result of a gate or of a whole run."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from anchorgate.core.errors import CannotCheck, InvalidPolicyError
from anchorgate.core.findings import BodyCheckResult, Finding


class Report:
    """Findings, errors and counts. Each gate returns its own report, and the caller merges them."""

    def __init__(self, *count_keys: str) -> None:
        """`count_keys` are the keys of `checked` that are displayed even if their count stays 0."""
        self.findings: list[Finding] = []
        self.bodies: list[BodyCheckResult] = []
        self.errors: list[CannotCheck] = []
        self.notes: list[str] = []
        self.checked: Counter[str] = Counter(dict.fromkeys(count_keys, 0))
        self.skipped: Counter[str] = Counter()
        self.fixed_enum_count = 0
        self.scope: str | None = None

    def merge(self, other: "Report") -> None:
        """Add the contents of `other` to this report."""
        self.findings += other.findings
        self.bodies += other.bodies
        self.notes += other.notes
        self.checked.update(other.checked)
        self.skipped.update(other.skipped)
        self.fixed_enum_count += other.fixed_enum_count
        self.scope = other.scope or self.scope
        for error in other.errors:
            self.add_error(error)

    def add_error(self, error: CannotCheck) -> None:
        """Record `error` once, even if several gates fail on the same file."""
        if all(str(known_error) != str(error) for known_error in self.errors):
            self.errors.append(error)

    @contextmanager
    def catch_errors(self) -> Iterator[None]:
        """Record a `CannotCheck` that the block raises, so that the remaining checks still run."""
        try:
            yield
        except CannotCheck as error:
            self.add_error(error)

    def reveal_errors(self) -> None:
        """Replace each redacted error with its details. Only for commands that a config's maintainer runs."""
        for index, error in enumerate(self.errors):
            if isinstance(error, InvalidPolicyError):
                self.errors[index] = error.details

    def get_sorted_findings(self) -> list[Finding]:
        """Return the findings by path and position, without duplicates."""
        return sorted(dict.fromkeys(self.findings), key=_get_sort_key)

    @property
    def exit_code(self) -> int:
        if self.errors:
            return 2
        if self.fixed_enum_count > 0 or any(finding.severity == "error" for finding in self.findings):
            return 1
        return 0


def _get_sort_key(finding: Finding) -> tuple[str, int, int]:
    path, line, column = finding.location
    return path, line or 0, column or 0
