"""Fingerprints, by which GitHub and GitLab match the findings of two runs."""

from collections import Counter
from hashlib import blake2b

from anchorgate.core.findings import DataLocation, Location
from anchorgate.reporters.escaping import format_repository_path


class FingerprintGenerator:
    """Generates distinct fingerprints for the findings of one report, which must be passed in file order."""

    def __init__(self) -> None:
        self._occurrence_counts: Counter[str] = Counter()

    def generate_fingerprint(self, rule_id: str, location: Location, excerpt: str | None = None) -> str:
        """Hash the rule, the path, and the JSON pointer or `excerpt`.

        The line and the message are omitted, so that neither an unrelated edit nor an upgrade changes the result.
        """
        pointer = location.pointer if isinstance(location, DataLocation) else None
        key = ascii((rule_id, format_repository_path(location.path), pointer, (excerpt or "").split()))
        self._occurrence_counts[key] += 1
        return blake2b(f"{key}{self._occurrence_counts[key]}".encode(), digest_size=16).hexdigest()
