"""Runs the file gates. Every entry point calls this, so one policy gives one result."""

import os
from collections.abc import Sequence

from anchorgate.config.severity import apply_severities
from anchorgate.core.report import Report
from anchorgate.files.scope import Scope
from anchorgate.gates.base import FILE_GATE_NAMES, RunContext, load_file_gate
from anchorgate.project.monorepo import split_projects

NO_SPEC_NOTE = (
    "no OpenAPI spec was checked; a spec is a YAML or JSON file with a top-level `openapi` or `swagger` version"
)


def run_file_gates(context: RunContext, gate_names: Sequence[str] = FILE_GATE_NAMES) -> Report:
    """Run each gate on each project in `context`. An error in one gate or project does not stop the others."""
    report = Report()
    report.scope = context.scope.description
    include_unchanged = _can_affect_other_projects(context.scope, gate_names)
    for config, scope in split_projects(context.config, context.scope, report, include_unchanged=include_unchanged):
        project_context = context if config is context.config else context.create_context(config, scope)
        report.merge(_check_project(project_context, gate_names))
    if "openapi" in gate_names and context.scope.mode == "all" and not report.checked["specs"] and not report.errors:
        report.notes.append(NO_SPEC_NOTE)
    return report


def _check_project(context: RunContext, gate_names: Sequence[str]) -> Report:
    report = Report()
    for gate_name in gate_names:
        with report.catch_errors():
            report.merge(load_file_gate(gate_name).check_files(context))
    report.findings = apply_severities(report.findings, context.config)
    return report


def _can_affect_other_projects(scope: Scope, gate_names: Sequence[str]) -> bool:
    """Return False if the run checks only the files in `scope`. Specs and bindings can reach across projects."""
    if scope.mode == "named":
        return any(map(os.path.isdir, scope.files))
    return list(gate_names) != ["refs"]
