"""A pytest plugin for a machine that has every tool: there, a test that skips has failed."""

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _convert_skip_to_failure((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _convert_skip_to_failure((yield))


def _convert_skip_to_failure(report):
    if report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"no test may skip here. {report.longrepr[2]}"
    return report
