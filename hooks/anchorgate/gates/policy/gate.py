"""Collects the weakenings that each gate finds between a base revision and the head."""

from collections.abc import Iterator

from anchorgate.config.model import Config
from anchorgate.core.findings import Location
from anchorgate.core.report import Report
from anchorgate.core.rules import GATE_TITLES
from anchorgate.files.scope import Scope
from anchorgate.gates.base import FILE_GATE_NAMES, RunContext, Weakening, load_file_gate, load_gate_config
from anchorgate.gates.policy.rules import WEAKENED_POLICY


def check_policy_changes(base_config: Config, head: RunContext) -> Report:
    """Report each weakening. `base_config` was loaded from the revision that `head.scope` is compared with."""
    base = RunContext(base_config, Scope(base_config.snapshot, []))
    weakenings = list(_find_config_weakenings(base_config, head.config))
    for gate_name in FILE_GATE_NAMES:
        weakenings += load_file_gate(gate_name).find_file_weakenings(base, head)
    report = Report()
    for path, description in weakenings:
        report.findings.append(WEAKENED_POLICY.create_finding(f"this change {description}", Location(path)))
    return report


def _find_config_weakenings(old: Config, new: Config) -> Iterator[Weakening]:
    if old.tables == new.tables:
        return
    for gate_name in GATE_TITLES:
        for description in load_gate_config(gate_name).find_weakenings(old, new):
            yield Weakening(new.path or old.path or new.root, description)
