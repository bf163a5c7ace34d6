"""Applies `[rules]` and `[[overrides]]` to findings."""

from collections.abc import Iterable

from anchorgate.config.model import Config, ConfiguredSeverity, Override
from anchorgate.core.findings import DataLocation, Finding, Location
from anchorgate.files.globs import match_patterns
from anchorgate.parsers.data.pointers import Pointer, is_at_or_below


def apply_severities(findings: Iterable[Finding], config: Config) -> list[Finding]:
    """Return `findings` at their configured severities, without those whose rule is `off`."""
    configured_findings = []
    for finding in findings:
        severity = get_location_severity(finding.rule, finding.location, config)
        if severity == "off":
            continue
        if severity and not finding.is_accepted:
            finding = finding._replace(severity=severity)
        configured_findings.append(finding)
    return configured_findings


def get_location_severity(rule_id: str, location: Location, config: Config) -> ConfiguredSeverity | None:
    """Return the configured severity of a rule at `location`, or None for its default."""
    if isinstance(location, DataLocation):
        return get_severity(rule_id, location.path, location.pointer, config=config)
    return get_severity(rule_id, location.path, config=config)


def get_severity(rule_id: str, path: str, pointer: Pointer = (), *, config: Config) -> ConfiguredSeverity | None:
    """Return the configured severity of a rule at `pointer` in `path`, or None. The last matching override wins."""
    for override in reversed(config.severities.overrides):
        if rule_id in override.rules and _is_in_scope(override, path, pointer, config.root):
            return override.rules[rule_id]
    return config.severities.rules.get(rule_id)


def _is_in_scope(override: Override, path: str, pointer: Pointer, root: str) -> bool:
    if override.pointers and not any(is_at_or_below(pointer, ancestor) for ancestor in override.pointers):
        return False
    return match_patterns(path, override.paths, root)
